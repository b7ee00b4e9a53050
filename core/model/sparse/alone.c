#include "model/sparse/alone.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

enum { STRAND_ARRIVALS = 4 };

grnn_status grnn_alone_measure(grnn_alone *alone, const grnn_graph *graph, grnn_error *error) {
    *alone = (grnn_alone){.graph = graph};
    grnn_collection one = {.graphs = (grnn_graph *)graph, .count = 1};
    return grnn_sparse_measure(&alone->sparse, &(grnn_fit_request){.graphs = &one}, error);
}

void grnn_alone_free(grnn_alone *alone) {
    free(alone->sparse.components);
    free(alone->sparse.runs);
    free(alone->sparse.members);
}

// Keeps evenly spaced strands, each with the same chance.
static grnn_status plan_strands(grnn_round *round, grnn_random *random, grnn_error *error) {
    const grnn_sparse *sparse = round->sparse;
    double kept = fmin(1, (double)GRNN_ALONE_ARRIVALS / fmax(round->graphs->graphs->nodes, 1));
    double owed = grnn_random_unit(random);
    for (int64_t i = 0; i < sparse->header.component_count; i++) {
        int32_t nodes = sparse->components[i].nodes;
        for (int64_t first = 0; first < nodes && nodes >= GRNN_FEWEST_WALKED;
             first += STRAND_ARRIVALS) {
            if ((owed += kept) < 1)
                continue;
            owed--;
            GRNN_RESERVE(round->strands, round->strand_capacity, round->strand_count + 1, error);
            round->strands[round->strand_count++] =
                (grnn_strand){.component = i,
                              .first = (int32_t)first,
                              .length = (int32_t)GRNN_MIN(STRAND_ARRIVALS, nodes - first)};
        }
    }
    return GRNN_OK;
}

grnn_status grnn_alone_add_gradient(grnn_alone *alone, grnn_sparse_stage *stage, grnn_tape *tape,
                                    uint64_t key, grnn_error *error) {
    alone->sparse.header.ablation = stage->sparse->header.ablation;
    alone->sparse.header.bins = stage->sparse->header.bins;
    grnn_collection one = {.graphs = (grnn_graph *)alone->graph, .count = 1};
    GRNN_AUTO(grnn_round) round = {.sparse = &alone->sparse, .graphs = &one, .updates = 1};
    grnn_random random = {key, 0};
    GRNN_TRY(plan_strands(&round, &random, error));
    GRNN_ALLOCATE(round.segments, 1, error);
    GRNN_ALLOCATE(round.recordings, 1, error);
    grnn_recording *walk = &round.recordings[round.recording_count++];
    *walk = (grnn_recording){.strands = round.strand_count, .key = grnn_random_next(&random)};
    GRNN_TRY(grnn_record_walks(&round, 0, error));

    int64_t low = tape->arena->low, steps = GRNN_ALONE_SHAPE.steps;
    for (int64_t first = 0; first < walk->arrival_count; first += steps) {
        *round.segments =
            (grnn_segment){.recording = walk,
                           .first = first,
                           .length = (int32_t)GRNN_MIN(steps, walk->arrival_count - first)};
        float *state = grnn_arena_take(tape->arena, stage->sparse->gru.width, sizeof(float));
        grnn_sparse_stage_fill(stage, &round, 0, tape->arena, state);
        grnn_sparse_add_loss(stage, tape, state, 1 / (float)walk->arrival_count);
        grnn_tape_backward(tape);
        grnn_tape_rewind(tape, low);
    }
    return GRNN_OK;
}
