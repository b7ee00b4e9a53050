#include "model/compound/refiner.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/softmax.h"

enum { EMBEDDING = 48, MEMORY = 32, HIDDEN = 32 };

void grnn_refiner_lay_out(grnn_refiner *refiner, grnn_layout *layout) {
    refiner->context = grnn_layout_add(layout, "type.context", GRNN_EDGE_FEATURES, EMBEDDING);
    refiner->gru = grnn_layout_add_gru(layout, "type.gru", 1, EMBEDDING, MEMORY);
    refiner->row_context = grnn_layout_add(layout, "type.memory", MEMORY, HIDDEN);
    refiner->row_input = grnn_layout_add(layout, "type.input", GRNN_TYPE_FEATURES, HIDDEN);
    refiner->row_hidden = grnn_layout_add(layout, "type.hidden", HIDDEN, HIDDEN);
    refiner->row_score = grnn_layout_add(layout, "type.score", HIDDEN, 1);
}

grnn_status grnn_type_batch_create(grnn_type_batch *batch, int32_t sequences, int32_t choices,
                                   grnn_error *error) {
    *batch = (grnn_type_batch){sequences, choices, .rows = choices * (GRNN_TYPES - 1)};
    GRNN_ALLOCATE(batch->choice_starts, sequences + 1, error);
    GRNN_ALLOCATE(batch->row_starts, choices + 1, error);
    GRNN_ALLOCATE(batch->contexts, (int64_t)choices * GRNN_EDGE_FEATURES, error);
    GRNN_ALLOCATE(batch->features, (int64_t)batch->rows * GRNN_TYPE_FEATURES, error);
    GRNN_ALLOCATE(batch->offsets, batch->rows, error);
    return GRNN_OK;
}

void grnn_type_batch_free(grnn_type_batch *batch) {
    free(batch->choice_starts);
    free(batch->row_starts);
    free(batch->contexts);
    free(batch->features);
    free(batch->offsets);
}

static void widen(float *restrict features, const int8_t *restrict bytes, int count) {
    for (int i = 0; i < count; i++)
        features[i] = (float)bytes[i] * GRNN_TYPE_FEATURE_UNIT;
}

void grnn_type_batch_add(grnn_type_batch *batch, const grnn_type_choice *choice) {
    widen(batch->contexts + (int64_t)batch->choices * GRNN_EDGE_FEATURES, choice->context,
          GRNN_EDGE_FEATURES);
    for (int32_t i = 0; i < choice->rows; i++, batch->rows++) {
        widen(batch->features + (int64_t)batch->rows * GRNN_TYPE_FEATURES, choice->features[i],
              GRNN_TYPE_FEATURES);
        batch->offsets[batch->rows] = choice->offsets[i];
    }
    batch->row_starts[++batch->choices] = batch->rows;
}

grnn_tensor grnn_refiner_score(const grnn_refiner *refiner, grnn_tape *tape,
                               const grnn_type_batch *batch, float *state,
                               grnn_sequences *choices) {
    grnn_tensor edges = grnn_constant(tape, batch->contexts, batch->choices, GRNN_EDGE_FEATURES);
    edges = grnn_linear(tape, refiner->context, edges, GRNN_RELU);
    edges = grnn_run_gru(tape, &refiner->gru, edges,
                         grnn_sequences_of(tape, batch->choice_starts, batch->sequences), &state);
    edges = grnn_linear(tape, refiner->row_context, edges, GRNN_IDENTITY); // [choices, HIDDEN]
    *choices = grnn_sequences_of(tape, batch->row_starts, batch->choices);
    grnn_tensor x = grnn_constant(tape, batch->features, batch->rows, GRNN_TYPE_FEATURES);
    x = grnn_linear(tape, refiner->row_input, x, GRNN_IDENTITY); // [rows, HIDDEN]
    grnn_spread_relu(tape, x, edges, *choices);
    x = grnn_linear(tape, refiner->row_hidden, x, GRNN_RELU);
    return grnn_linear(tape, refiner->row_score, x, GRNN_IDENTITY);
}

typedef struct {
    grnn_type_batch batch;
    grnn_type_choice *choices; // [sequences]
    float *scores;             // [rows]
    grnn_arena arena;
} lockstep;

static void lockstep_free(lockstep *run) {
    grnn_type_batch_free(&run->batch);
    free(run->choices);
    free(run->scores);
    grnn_arena_free(&run->arena);
}

// The arena has room for the GRU's state and one turn.
static grnn_status lockstep_create(lockstep *run, const grnn_refiner *refiner, int32_t count,
                                   grnn_error *error) {
    GRNN_TRY(grnn_type_batch_create(&run->batch, count, count, error));
    GRNN_ALLOCATE(run->choices, count, error);
    GRNN_ALLOCATE(run->scores, run->batch.rows, error);
    grnn_tape tape;
    float *state = grnn_arena_take(&run->arena, (int64_t)count * MEMORY, sizeof(float));
    grnn_tape_start(&tape, &run->arena, NULL, NULL, NULL);
    grnn_refiner_score(refiner, &tape, &run->batch, state, &(grnn_sequences){0}); // only measures
    return grnn_arena_open(&run->arena, run->arena.backend, run->arena.peak, error);
}

// Whether any refinement has a choice left.
static bool stage_choices(lockstep *run, grnn_refinement *refinements) {
    grnn_type_batch *batch = &run->batch;
    batch->choices = batch->rows = 0;
    for (int32_t i = 0; i < batch->sequences; batch->choice_starts[++i] = batch->choices)
        if (grnn_refinement_advance(&refinements[i])) {
            grnn_type_choice_make(&run->choices[i], &refinements[i]);
            grnn_type_choice_steer(&run->choices[i], &refinements[i]);
            grnn_type_batch_add(batch, &run->choices[i]);
        }
    return batch->choices > 0;
}

grnn_status grnn_refiner_draw(const grnn_refiner *refiner, grnn_backend *backend,
                              const float *weights, grnn_refinement *refinements,
                              const uint64_t *keys, int32_t count, grnn_error *error) {
    GRNN_AUTO(lockstep) run = {.arena = {.backend = backend}};
    GRNN_TRY(lockstep_create(&run, refiner, count, error));
    const grnn_type_batch *batch = &run.batch;
    float *state = grnn_arena_take(&run.arena, (int64_t)count * MEMORY, sizeof(float));
    for (int64_t turn = 0, low = run.arena.low; stage_choices(&run, refinements); turn++) {
        if (turn % GRNN_REFINER_STEPS == 0)
            GRNN_RUN(&run.arena, clear, state, count * (MEMORY * (int64_t)sizeof(float)));
        grnn_tape tape;
        grnn_tape_start(&tape, &run.arena, weights, NULL, NULL);
        grnn_tensor scores = grnn_refiner_score(refiner, &tape, batch, state, &(grnn_sequences){0});
        GRNN_TRY(grnn_tensor_download(backend, scores, run.scores, error));
        grnn_tape_rewind(&tape, low);
        for (int32_t i = 0; i < count; i++) {
            if (batch->choice_starts[i] == batch->choice_starts[i + 1])
                continue;
            const grnn_type_choice *choice = &run.choices[i];
            int32_t row =
                grnn_draw_softmax(run.scores + batch->row_starts[batch->choice_starts[i]],
                                  choice->offsets, choice->rows, &(grnn_random){keys[i], turn});
            grnn_refinement_decide(&refinements[i], choice->types[row]);
        }
    }
    return GRNN_OK;
}
