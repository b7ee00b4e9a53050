// The paper's GraphRNN and GraphRNN-S. A graph in breadth-first order is a sequence of rows: row r
// holds node r + 1's links to the `window` nodes before it, nearest first.
#pragma once

#include "model/architecture.h"

typedef struct {
    int32_t window;
    grnn_row_network network;
    grnn_layer bit_embedding; // feeds the decoder, where there is one

    // Training only, and not stored.
    int32_t reach; // orders that reach further back are redrawn; a window this wide loses none
    uint64_t *known_keys; // for each graph, the key of an order within that reach
} grnn_dense;

// The next rows of several graphs, on the host.
typedef struct {
    int32_t sequences;
    int64_t rows;
    int32_t *starts;  // [sequences + 1]
    uint32_t *inputs; // [rows, words]: the row before each target
    uint32_t *targets;
    int32_t *lengths; // [rows]
    float scale;
} grnn_dense_segment;

// Adds a segment's loss. `states` are the GRU's, as for grnn_run_gru.
void grnn_dense_forward(const grnn_dense *dense, grnn_tape *tape, const grnn_dense_segment *segment,
                        float *const states[]);

// The decoder's first input product for a 0 and for a 1.
grnn_tensor grnn_dense_bit_gates(const grnn_dense *dense, grnn_tape *tape);

// Sets `reach` and `known_keys` from many random orders of every graph.
grnn_status grnn_dense_survey(grnn_dense *dense, const grnn_fit_request *request,
                              grnn_error *error);

extern const grnn_learner grnn_dense_learner;

grnn_status grnn_dense_sample(const grnn_sampling *sampling, grnn_error *error);

grnn_status grnn_dense_measure_loss(const grnn_loss_request *request, double *loss,
                                    grnn_error *error);
