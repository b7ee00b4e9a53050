// The network that chooses each coarse edge's type. A GRU steps through the edges, each of which
// also sees the last eight types, and a small network scores the types that the edge may have.
#pragma once

#include "model/architecture.h"
#include "model/compound/type_choice.h"

// The GRU starts afresh after this many choices, in training and in sampling alike.
enum { GRNN_REFINER_STEPS = 8 };

// The details of the refiner's own grnn_model.
typedef struct {
    int32_t levels;
    int64_t coarse_bytes; // that the method holds in training, for the estimate
    grnn_layer context;
    grnn_gru gru;
    grnn_layer row_context, row_input, row_hidden, row_score;
} grnn_refiner;

void grnn_refiner_lay_out(grnn_refiner *refiner, grnn_layout *layout);

// Sequences of choices, on the host.
typedef struct {
    int32_t sequences, choices, rows;
    int32_t *choice_starts; // [sequences + 1], which the caller sets
    int32_t *row_starts;    // [choices + 1]
    float *contexts;        // [choices, GRNN_EDGE_FEATURES]
    float *features;        // [rows, GRNN_TYPE_FEATURES]
    float *offsets;         // [rows]
} grnn_type_batch;

// The batch starts as if it were full, for an arena to measure.
grnn_status grnn_type_batch_create(grnn_type_batch *batch, int32_t sequences, int32_t choices,
                                   grnn_error *error);
void grnn_type_batch_free(grnn_type_batch *batch);
void grnn_type_batch_add(grnn_type_batch *batch, const grnn_type_choice *choice);

// Steps the GRU from `state` [sequences, width], and returns the scores [rows, 1]. `choices` gets
// the rows' bounds on the device.
grnn_tensor grnn_refiner_score(const grnn_refiner *refiner, grnn_tape *tape,
                               const grnn_type_batch *batch, float *state, grnn_sequences *choices);

// Draws all the types of started refinements, in lockstep. `backend` is this thread's own.
grnn_status grnn_refiner_draw(const grnn_refiner *refiner, grnn_backend *backend,
                              const float *weights, grnn_refinement *refinements,
                              const uint64_t *keys, int32_t count, grnn_error *error);

// Learns from the original graphs, whose matchings it draws anew in every round.
extern const grnn_learner grnn_refiner_learner;
