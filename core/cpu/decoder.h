// One step of a decoder over a tile of rows, as both training and sampling take it.
#pragma once

#include "cpu/internal.h"

enum {
    LAYERS = GRNN_DECODER_LAYERS,
    WIDTH = GRNN_DECODER_WIDTH,
    GATES = 3 * WIDTH,
    MOST_TILE_ROWS = 32,
    // Floats a row that one step leaves for the backward pass.
    STEP_FLOATS = LAYERS * (GATES + 2 * WIDTH) + GRNN_MOST_LANES,
    PACKED_DECODER_FLOATS = 2 * LAYERS * (WIDTH + 1) * GATES + (WIDTH + 1) * GRNN_MOST_LANES,
};

typedef struct {
    // The first layer's input is a one-hot pair, and its weights are the bit gates.
    grnn_packed input[LAYERS], hidden[LAYERS], head;
    const float *logit; // GRNN_DECODER_HEAD weights, then the bias
} grnn_packed_decoder;

grnn_packed_decoder grnn_pack_decoder(const grnn_cpu *cpu, const grnn_decoder *decoder,
                                      const float *weights, const float *bit_gates, float **space);

typedef struct {
    float *gates[LAYERS], *recalled[LAYERS], *state[LAYERS]; // as in grnn_cell
    float *head;                                             // [rows, head.columns], after ReLU
} grnn_decoder_step;

// Lays a step of up to `rows` rows out over rows * STEP_FLOATS floats.
static inline grnn_decoder_step grnn_decoder_step_at(float *memory, int64_t rows) {
    grnn_decoder_step step;
    for (int layer = 0; layer < LAYERS; layer++, memory += rows * (GATES + 2 * WIDTH)) {
        step.gates[layer] = memory;
        step.recalled[layer] = memory + rows * GATES;
        step.state[layer] = memory + rows * (GATES + WIDTH);
    }
    step.head = memory;
    return step;
}

// Steps from the states of `before` to `step`, which may be the same, on `one_hot` [rows, 2].
void grnn_decoder_advance(const grnn_cpu *cpu, const grnn_packed_decoder *decoder, int32_t rows,
                          const float *one_hot, const grnn_decoder_step *before,
                          const grnn_decoder_step *step, float *logits);

static inline void grnn_set_one_hot(float *one_hot, int64_t row, bool bit) {
    one_hot[2 * row] = bit ? 0 : 1;
    one_hot[2 * row + 1] = bit ? 1 : 0;
}
