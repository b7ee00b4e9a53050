// A network's weights in training, with their gradients and Adam's moments.
#pragma once

#include "compute/arena.h"

typedef struct {
    int64_t floats;
    int64_t steps;
    float *weights, *gradients, *means, *squares; // [floats] each, on the device
} grnn_adam;

// Takes the buffers from `arena`, and starts them from the host's `weights`.
grnn_adam grnn_adam_start(grnn_arena *arena, const float *weights, int64_t floats);

// Applies the gradients, and clears them. The decay is apart from them, as in AdamW.
void grnn_adam_step(grnn_adam *adam, grnn_arena *arena, double learning_rate, double weight_decay);
