#include "reference.h"

#include <math.h>
#include <stddef.h>

void reference_affine(const double *weights, grnn_layer layer, const double *x, double *y) {
    for (int64_t j = 0; j < layer.outputs; j++)
        y[j] = weights[grnn_bias_offset(layer) + j];
    for (int64_t i = 0; i < layer.inputs; i++)
        for (int64_t j = 0; j < layer.outputs; j++)
            y[j] += x[i] * weights[layer.offset + i * layer.outputs + j];
}

void reference_affine_backward(const double *weights, grnn_layer layer, const double *x,
                               const double *y_gradient, double *gradients, double *x_gradient) {
    for (int64_t j = 0; gradients && j < layer.outputs; j++)
        gradients[grnn_bias_offset(layer) + j] += y_gradient[j];
    for (int64_t i = 0; i < layer.inputs; i++)
        for (int64_t j = 0; j < layer.outputs; j++) {
            if (gradients)
                gradients[layer.offset + i * layer.outputs + j] += x[i] * y_gradient[j];
            if (x_gradient)
                x_gradient[i] += weights[layer.offset + i * layer.outputs + j] * y_gradient[j];
        }
}

void reference_relu(double *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[i] = fmax(values[i], 0);
}

double reference_sigmoid(double x) {
    return 1 / (1 + exp(-x));
}

void reference_step(const double *weights, grnn_layer hidden, const double *input, double *state,
                    reference_cell *cell) {
    reference_affine(weights, hidden, state, cell->hidden);
    for (int r = 0, z = hidden.inputs, n = 2 * z; r < hidden.inputs; r++, z++, n++) {
        cell->gates[r] = reference_sigmoid(input[r] + cell->hidden[r]);
        cell->gates[z] = reference_sigmoid(input[z] + cell->hidden[z]);
        cell->gates[n] = tanh(input[n] + cell->gates[r] * cell->hidden[n]);
        cell->previous[r] = state[r];
        state[r] = cell->output[r] =
            (1 - cell->gates[z]) * cell->gates[n] + cell->gates[z] * state[r];
    }
}

void reference_step_backward(const double *weights, grnn_layer hidden, const reference_cell *cell,
                             double *state_gradient, double *input_gradient,
                             double *hidden_gradient) {
    const double *gate = cell->gates;
    for (int r = 0, z = hidden.inputs, n = 2 * z; r < hidden.inputs; r++, z++, n++) {
        input_gradient[n] = state_gradient[r] * (1 - gate[z]) * (1 - gate[n] * gate[n]);
        input_gradient[z] =
            state_gradient[r] * (cell->previous[r] - gate[n]) * gate[z] * (1 - gate[z]);
        input_gradient[r] = input_gradient[n] * cell->hidden[n] * gate[r] * (1 - gate[r]);
        hidden_gradient[r] = input_gradient[r];
        hidden_gradient[z] = input_gradient[z];
        hidden_gradient[n] = input_gradient[n] * gate[r];
        state_gradient[r] *= gate[z];
    }
    reference_affine_backward(weights, hidden, cell->previous, hidden_gradient, NULL,
                              state_gradient);
}

void reference_decode(const double *weights, const grnn_decoder *decoder, const double *bit_gates,
                      int last_bit, double *states, reference_decoder_step *step) {
    for (int layer = 0; layer < GRNN_DECODER_LAYERS; layer++) {
        double input[3 * GRNN_DECODER_WIDTH] = {0};
        if (layer > 0)
            reference_affine(weights, decoder->gru.input[layer], step->cells[layer - 1].output,
                             input);
        reference_step(weights, decoder->gru.hidden[layer],
                       layer ? input : bit_gates + last_bit * 3 * GRNN_DECODER_WIDTH,
                       states + layer * GRNN_DECODER_WIDTH, &step->cells[layer]);
    }
    reference_affine(weights, decoder->head, step->cells[GRNN_DECODER_LAYERS - 1].output,
                     step->head);
    reference_relu(step->head, GRNN_DECODER_HEAD);
    reference_affine(weights, decoder->logit, step->head, &step->logit);
}
