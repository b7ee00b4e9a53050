// A model is a forward function over the calls below. The tape runs each on the backend at once,
// remembers it, and later runs the backward passes in reverse. All memory comes from one arena, so
// nothing here allocates or fails.
#pragma once

#include "compute/arena.h"

// Valid until the tape is rewound. A constant has no gradient.
typedef struct {
    float *values, *gradient; // [rows, columns]
    int64_t rows;
    int32_t columns;
} grnn_tensor;

// Sequence s is rows starts[s] to starts[s + 1] of a tensor.
typedef struct {
    int32_t count;
    const int32_t *starts; // [count + 1], on the device
} grnn_sequences;

typedef struct grnn_tape grnn_tape;

typedef struct grnn_tape_entry {
    void (*backward)(grnn_tape *tape, struct grnn_tape_entry *entry);
    union {
        grnn_linear_op linear;
        grnn_recurrence_op recurrence;
    };
} grnn_tape_entry;

enum {
    GRNN_TAPE_ENTRIES = 64
};

// Fill in the first four fields and zero the rest. Without `gradients` the tape only runs forward,
// and takes no loss.
struct grnn_tape {
    grnn_arena *arena;
    const float *weights;
    float *gradients;
    double *loss;

    int64_t cleared_bytes; // gradients fill the arena's high end, and are cleared in one call
    int count;
    grnn_tape_entry entries[GRNN_TAPE_ENTRIES];
};

// A constant, from the host's [rows, columns].
grnn_tensor grnn_constant(grnn_tape *tape, const float *host, int64_t rows, int32_t columns);

typedef enum {
    GRNN_IDENTITY,
    GRNN_RELU
} grnn_activation;

grnn_tensor grnn_linear(grnn_tape *tape, grnn_layer layer, grnn_tensor x,
                        grnn_activation activation);

// The same on rows of packed bits on the device, in time that follows the bits that are set.
grnn_tensor grnn_linear_of_bits(grnn_tape *tape, grnn_layer layer, const uint32_t *bits,
                                int64_t rows, grnn_activation activation);

// Returns the top layer's outputs. Each layer starts from its [sequences, width] of `states`, and
// leaves its last state there. Gradients stop at the start, which is what truncates a sequence.
grnn_tensor grnn_run_gru(grnn_tape *tape, const grnn_gru *gru, grnn_tensor x,
                         grnn_sequences sequences, float *const states[]);

// Each adds to the tape's loss.
void grnn_add_bit_loss(grnn_tape *tape, grnn_tensor logits, grnn_bit_targets targets);
void grnn_add_decoder_loss(grnn_tape *tape, const grnn_decoder *decoder, grnn_tensor bit_gates,
                           grnn_tensor start, grnn_bit_targets targets);

// Adds the gradient of the losses so far to `gradients`.
void grnn_tape_backward(grnn_tape *tape);

// Forgets every call, and returns the arena to `low` bytes.
void grnn_tape_rewind(grnn_tape *tape, int64_t low);
