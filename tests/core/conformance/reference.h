// The operations' mathematics in double precision, a row at a time. It shares no formula with the
// backends.
#pragma once

#include "compute/layers.h"

// y = x W + b
void reference_affine(const double *weights, grnn_layer layer, const double *x, double *y);
// Adds to `gradients` and to `x_gradient`; either may be NULL.
void reference_affine_backward(const double *weights, grnn_layer layer, const double *x,
                               const double *y_gradient, double *gradients, double *x_gradient);
void reference_relu(double *values, int64_t count);
double reference_sigmoid(double x);

typedef struct {
    double previous[GRNN_GRU_MAX_WIDTH], output[GRNN_GRU_MAX_WIDTH];
    double gates[3 * GRNN_GRU_MAX_WIDTH], hidden[3 * GRNN_GRU_MAX_WIDTH];
} reference_cell;

// One GRU step from its input products; `state` moves on.
void reference_step(const double *weights, grnn_layer hidden, const double *input, double *state,
                    reference_cell *cell);
// `state_gradient` moves back a step, and the two products' gradients are written.
void reference_step_backward(const double *weights, grnn_layer hidden, const reference_cell *cell,
                             double *state_gradient, double *input_gradient,
                             double *hidden_gradient);

typedef struct {
    reference_cell cells[GRNN_DECODER_LAYERS];
    double head[GRNN_DECODER_HEAD], logit;
} reference_decoder_step;

// `states` is [layers, width].
void reference_decode(const double *weights, const grnn_decoder *decoder, const double *bit_gates,
                      int last_bit, double *states, reference_decoder_step *step);
