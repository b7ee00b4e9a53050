#include "compute/adam.h"

#include <math.h>

grnn_adam grnn_adam_start(grnn_arena *arena, const float *weights, int64_t floats) {
    grnn_adam adam = {.floats = floats};
    adam.weights = grnn_arena_upload(arena, weights, floats, sizeof(float));
    adam.gradients = grnn_arena_zeros(arena, floats, sizeof(float));
    adam.means = grnn_arena_zeros(arena, floats, sizeof(float));
    adam.squares = grnn_arena_zeros(arena, floats, sizeof(float));
    return adam;
}

void grnn_adam_step(grnn_adam *adam, grnn_arena *arena, double learning_rate, double weight_decay) {
    double steps = (double)++adam->steps;
    grnn_adam_op op = {.count = adam->floats,
                       .decay = (float)(learning_rate * weight_decay),
                       .weights = adam->weights,
                       .gradients = adam->gradients,
                       .means = adam->means,
                       .squares = adam->squares,
                       .step_size = (float)(learning_rate / (1 - pow(GRNN_ADAM_BETA1, steps))),
                       .square_scale = (float)(1 / (1 - pow(GRNN_ADAM_BETA2, steps)))};
    GRNN_RUN(arena, adam, &op);
}
