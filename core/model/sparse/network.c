// The networks, as training and sampling both run them.
#include <stdlib.h>

#include "base/memory.h"
#include "model/sparse/sparse.h"

enum { MEMORY = 48, TRUNK = 96, HIDDEN = 64 };

void grnn_sparse_lay_out(grnn_sparse *sparse, grnn_layout *layout) {
    sparse->gru = grnn_layout_add_gru(layout, "gru", 1, GRNN_CONTEXT_FEATURES, MEMORY);
    sparse->context = grnn_layout_add(layout, "trunk.context", GRNN_CONTEXT_FEATURES, TRUNK);
    sparse->memory = grnn_layout_add(layout, "trunk.memory", MEMORY, TRUNK);
    sparse->count_hidden = grnn_layout_add(layout, "count.hidden", TRUNK, HIDDEN);
    int32_t label_scores = sparse->has_labels ? GRNN_LABEL_SETS * GRNN_LABELS : 0;
    sparse->count =
        grnn_layout_add(layout, "count.score", HIDDEN, sparse->header.bins + label_scores);
    sparse->row_context = grnn_layout_add(layout, "row.context", TRUNK, HIDDEN);
    sparse->row_input = grnn_layout_add(layout, "row.input", GRNN_ROW_FEATURES, HIDDEN);
    sparse->row_hidden = grnn_layout_add(layout, "row.hidden", HIDDEN, HIDDEN);
    sparse->row_score = grnn_layout_add(layout, "row.score", HIDDEN, 1);
}

grnn_tensor grnn_sparse_remember(const grnn_sparse *sparse, grnn_tape *tape,
                                 const grnn_sparse_batch *batch, float *state) {
    if (sparse->header.ablation == GRNN_WITHOUT_GRU)
        return (grnn_tensor){0};
    grnn_tensor x = grnn_constant(tape, batch->summaries, batch->steps, GRNN_CONTEXT_FEATURES);
    return grnn_run_gru(tape, &sparse->gru, x,
                        grnn_sequences_of(tape, batch->step_starts, batch->sequences), &state);
}

grnn_sparse_heads grnn_sparse_consider(const grnn_sparse *sparse, grnn_tape *tape,
                                       const grnn_sparse_batch *batch, grnn_tensor states) {
    bool remembers = sparse->header.ablation != GRNN_WITHOUT_GRU;
    grnn_tensor trunk = grnn_constant(tape, batch->contexts, batch->choices, GRNN_CONTEXT_FEATURES);
    trunk = grnn_linear(tape, sparse->context, trunk, remembers ? GRNN_IDENTITY : GRNN_RELU);
    if (remembers)
        grnn_spread_relu(tape, trunk, grnn_linear(tape, sparse->memory, states, GRNN_IDENTITY),
                         grnn_sequences_of(tape, batch->choice_starts, batch->states));
    grnn_tensor hidden = grnn_linear(tape, sparse->count_hidden, trunk, GRNN_RELU);
    grnn_sparse_heads heads;
    heads.count_scores = grnn_linear(tape, sparse->count, hidden, GRNN_IDENTITY);
    heads.row_context = grnn_linear(tape, sparse->row_context, trunk, GRNN_IDENTITY);
    return heads;
}

grnn_tensor grnn_sparse_score(const grnn_sparse *sparse, grnn_tape *tape, const float *rows,
                              int64_t row_count, grnn_sequences choices, grnn_tensor row_context) {
    grnn_tensor x = grnn_constant(tape, rows, row_count, GRNN_ROW_FEATURES);
    x = grnn_linear(tape, sparse->row_input, x, GRNN_IDENTITY); // [rows, HIDDEN]
    grnn_spread_relu(tape, x, row_context, choices);
    x = grnn_linear(tape, sparse->row_hidden, x, GRNN_RELU);
    return grnn_linear(tape, sparse->row_score, x, GRNN_IDENTITY);
}

grnn_status grnn_sparse_batch_create(grnn_sparse_batch *batch, int32_t sequences, int64_t steps,
                                     int64_t choices, int64_t rows, grnn_error *error) {
    *batch = (grnn_sparse_batch){.sequences = sequences};
    GRNN_ALLOCATE(batch->step_starts, sequences + 1, error);
    GRNN_ALLOCATE(batch->summaries, steps * GRNN_CONTEXT_FEATURES, error);
    GRNN_ALLOCATE(batch->choice_starts, steps + 1, error);
    GRNN_ALLOCATE(batch->contexts, choices * GRNN_CONTEXT_FEATURES, error);
    GRNN_ALLOCATE(batch->row_starts, choices + 1, error);
    GRNN_ALLOCATE(batch->rows, rows * GRNN_ROW_FEATURES, error);
    return GRNN_OK;
}

void grnn_sparse_batch_free(grnn_sparse_batch *batch) {
    free(batch->step_starts);
    free(batch->summaries);
    free(batch->choice_starts);
    free(batch->contexts);
    free(batch->row_starts);
    free(batch->rows);
    *batch = (grnn_sparse_batch){0};
}

void grnn_sparse_batch_add_rows(grnn_sparse_batch *batch, const grnn_row *rows, int32_t count) {
    int64_t first = batch->row_starts[batch->scored];
    float *restrict to = batch->rows + first * GRNN_ROW_FEATURES;
    const uint8_t *restrict from = (const uint8_t *)rows;
    for (int64_t i = 0; i < count * GRNN_ROW_FEATURES; i++)
        to[i] = (float)from[i] * GRNN_FEATURE_UNIT;
    batch->row_starts[++batch->scored] = (int32_t)first + count;
}
