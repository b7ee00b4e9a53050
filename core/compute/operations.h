// The arguments of each operation. Every pointer is to device memory, and matrices are row-major
// and dense. `weights` and `gradients` are the network's whole buffers. A field named *_gradient,
// `gradients` and `loss` are added to, unless its comment says otherwise. `workspace` is scratch of
// the size that the backend asked for, aligned to GRNN_ALIGNMENT; it holds nothing between calls.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "compute/layers.h"

enum { GRNN_ALIGNMENT = 256 };

// y = x W + b, then ReLU if asked. The input is `x` or, where that is NULL, the packed `bits`.
typedef struct {
    grnn_layer layer;
    const float *weights;
    int64_t rows;
    bool relu;
    const float *x;       // [rows, inputs]
    const uint32_t *bits; // [rows, words]
    float *y;             // [rows, outputs]; backward reads it only for ReLU
    // Backward only.
    float *y_gradient; // given; ReLU masks it in place
    float *x_gradient; // may be NULL
    float *gradients;
} grnn_linear_op;

// One GRU layer over sequences whose input products are done. Sequence s is rows starts[s] to
// starts[s + 1], and may be empty. No gradient reaches the initial state.
typedef struct {
    grnn_layer hidden; // width -> 3 * width
    const float *weights;
    int32_t sequences;
    int64_t rows;
    const int32_t *starts; // [sequences + 1]
    const float *initial;  // [sequences, width]
    float *final;          // [sequences, width], apart from `initial`; forward only
    // [rows, 3 * width]. Forward turns the input products into the gates, and backward turns those
    // into the input products' gradient.
    float *gates;
    float *recalled; // [rows, width], from forward to backward
    float *output;   // [rows, width]
    // Backward only. The last two are overwritten: the hidden product's input and its gradient.
    const float *output_gradient;
    float *previous;        // [rows, width]
    float *hidden_gradient; // [rows, 3 * width]
    void *workspace;
} grnn_recurrence_op;

// values = ReLU(values + source), in place, where row s of `source` serves rows starts[s] to
// starts[s + 1] of `values`. Those runs may be empty, and together they are all the rows.
typedef struct {
    int32_t segments, columns;
    const int32_t *starts; // [segments + 1]
    float *values;         // [starts[segments], columns]
    const float *source;   // [segments, columns]
    // Backward only.
    float *gradient; // of the result; masked in place, it becomes that of the first `values`
    float *source_gradient;
} grnn_spread_op;

// Choice c is a softmax over scores starts[c] to starts[c + 1], at least one.
typedef struct {
    int32_t count;
    const int32_t *starts; // [count + 1]
    const float *offsets;  // one for each score, added to it
    const int32_t *chosen; // [count], from the choice's start
    const float *weights;  // [count]; at zero, nothing else of the choice is read
    float scale;           // multiplies the loss and its gradient
} grnn_choice_targets;

// The weighted cross-entropy of choices, with its gradient.
typedef struct {
    grnn_choice_targets targets;
    const float *scores;
    float *scores_gradient; // may be NULL
    double *loss;
    void *workspace;
} grnn_softmax_loss_op;

// What a loss over rows of bits predicts: the first lengths[r] bits of row r.
typedef struct {
    int64_t rows;
    int32_t width;          // bits a row; lengths run from 1 to this
    const uint32_t *bits;   // [rows, words]
    const int32_t *lengths; // [rows]
    float scale;            // multiplies the loss and its gradients
} grnn_bit_targets;

// The cross-entropy of independent bits, with its gradient.
typedef struct {
    grnn_bit_targets targets;
    const float *logits; // [rows, width]
    float *logits_gradient;
    double *loss;
    void *workspace;
} grnn_bit_loss_op;

// The cross-entropy of bits under a decoder, with every gradient. Rows are independent, so a
// backend runs them forward and backward a tile at a time and keeps no activations.
typedef struct {
    grnn_bit_targets targets;
    grnn_decoder decoder;
    const float *weights;
    const float *bit_gates; // [2, 3 * GRNN_DECODER_WIDTH]
    const float *start;     // [rows, GRNN_DECODER_WIDTH]
    float *bit_gates_gradient, *start_gradient, *gradients;
    double *loss;
    void *workspace;
} grnn_decoder_loss_op;

// Draws rows `first_row` to `first_row + rows` of many graphs. Row r has min(r + 1, width) bits,
// where width is the embedding's inputs. A graph's rows depend only on the weights and its key.
typedef struct {
    grnn_row_network network;
    const float *weights;
    const float *bit_gates; // with a decoder
    int32_t graphs, first_row, rows;
    const uint64_t *keys;    // [graphs]
    const int32_t *row_ends; // [graphs]: each graph's count of rows; descending, above first_row
    float *state;            // [graphs, gru.layers, gru.width], carried from call to call
    uint32_t *last_row;      // [graphs, words], likewise
    uint32_t *bits;          // [graphs, rows, words]; rows past a graph's end are not written
    void *workspace;
} grnn_sample_rows_op;

#define GRNN_ADAM_BETA1 0.9f
#define GRNN_ADAM_BETA2 0.999f

// One step of Adam over `count` weights, which clears the gradients.
typedef struct {
    int64_t count;
    float *weights, *gradients, *means, *squares;
    float step_size;    // the learning rate over 1 - beta1^step
    float square_scale; // 1 / (1 - beta2^step)
    float decay;        // the share that every weight loses
} grnn_adam_op;
