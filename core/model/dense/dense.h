// The paper's GraphRNN and GraphRNN-S. A graph in breadth-first order is a sequence of rows: row r
// holds node r + 1's links to the `window` nodes before it, nearest first. With labels, a
// row starts with its node's label, in bits, and the first node has a row too.
#pragma once

#include "graph/breadth_first.h"
#include "model/architecture.h"

typedef struct {
    int32_t window;
    uint8_t *is_connected;     // [profiles]
    int32_t label_bits, width; // a row has these and the window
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

// Gives each of `count` sequences the GRU's state after the helper chain through its overlap: a
// path, outside the loss. Layer l of sequence s goes to states[l] + s * stride. `overlaps` is NULL
// on a measuring arena.
void grnn_dense_follow_chains(const grnn_dense *dense, grnn_arena *arena, const float *weights,
                              const int32_t *overlaps, int32_t count, float *const states[],
                              int64_t stride);

// rows.c. The nodes of a span that have a row.
grnn_stretch grnn_dense_rowed(const grnn_dense *dense, grnn_span span, int64_t nodes);

// The bits of a node's row. Later spans start anywhere in their graphs, so for a batch of them to
// be drawn in step, all their rows are whole.
static inline int32_t grnn_dense_row_length(const grnn_dense *dense, grnn_span span, int32_t node) {
    return span.index || node > dense->window ? dense->width : dense->label_bits + node;
}

// Both write the row that comes before node `first`'s, and return the overlap: how many of the
// nodes before `first` are on the queue of the search, so that it and later nodes may link to them.
// One advances a started order that far; the other reads a draft that ends there.
int32_t grnn_dense_enter_order(const grnn_dense *dense, grnn_order *order, int32_t first,
                               uint32_t *row);
int32_t grnn_dense_enter_draft(const grnn_dense *dense, const grnn_draft *draft, int32_t first,
                               uint32_t *row);

// Places the order's next node and writes its row. Returns the links in it.
int32_t grnn_dense_write_row(const grnn_dense *dense, grnn_order *order, uint32_t *row);

// Adds the draft's next node, but no link to a node before `earliest`.
grnn_status grnn_dense_read_row(const grnn_dense *dense, grnn_draft *draft, int32_t node,
                                int32_t earliest, const uint32_t *row, grnn_error *error);

// The decoder's first input product for a 0 and for a 1.
grnn_tensor grnn_dense_bit_gates(const grnn_dense *dense, grnn_tape *tape);

// Sets `reach`, `known_keys` and `is_connected` from many random orders of every graph.
grnn_status grnn_dense_survey(grnn_dense *dense, const grnn_fit_request *request,
                              grnn_error *error);

extern const grnn_learner grnn_dense_learner;

grnn_status grnn_dense_sample(const grnn_sampling *sampling, grnn_error *error);

grnn_status grnn_dense_measure_loss(const grnn_loss_request *request, double *loss,
                                    grnn_error *error);
