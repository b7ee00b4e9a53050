// Training needs each graph's exact profile. A finished model keeps only blurred ones.
#pragma once

#include "model/model.h"

// Call it once, when nothing is left to train. The noise comes from the seed and from every edge of
// the training `graphs`, so it repeats, yet one who knows the seed cannot take it off again.
grnn_status grnn_model_smooth(grnn_model *model, const grnn_collection *graphs, uint64_t seed,
                              grnn_error *error);

// Fills `spreads` [profiles] with how far each size may stray: about as far as the sizes around it
// lie apart, and by 5% at most. So a size stays only if it is common, small, or the only one.
grnn_status grnn_size_spreads_find(int32_t *spreads, const grnn_model *model, grnn_error *error);

static inline int64_t grnn_size_stray(int64_t nodes, int64_t spread, grnn_random *random) {
    return nodes - spread + grnn_random_below(random, 2 * spread + 1);
}

// A whole number from 0 to `most` whose mean is `count`. None, `most` and the step from none to
// some are structure, and are kept.
int64_t grnn_count_blur(double count, int64_t most, grnn_random *random);

// The `smooth` of an architecture that stores nothing else of each graph.
grnn_status grnn_smooth_sizes(grnn_model *model, const bool *is_common, grnn_random *random,
                              grnn_error *error);
