#include "graph/holdout.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

grnn_status grnn_holdout_split(grnn_holdout *holdout, int32_t graphs, double share, uint64_t seed,
                               grnn_error *error) {
    int32_t spared = GRNN_MIN((int32_t)lround(share * graphs), graphs - 2);
    if (spared < 2)
        spared = 0;
    *holdout = (grnn_holdout){.training_count = graphs - spared, .held_out_count = spared};
    GRNN_ALLOCATE(holdout->training, graphs, error);
    holdout->held_out = holdout->training + holdout->training_count;
    grnn_random random = grnn_random_stream(seed, GRNN_STREAM_HOLDOUT, 0);
    grnn_random_permutation(&random, holdout->training, graphs);
    return GRNN_OK;
}

void grnn_holdout_free(grnn_holdout *holdout) {
    free(holdout->training);
    *holdout = (grnn_holdout){0};
}
