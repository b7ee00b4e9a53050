// The layers of the two dense architectures, their forward pass and their part of a model file.
#include <stdlib.h>

#include "base/memory.h"
#include "model/dense/dense.h"
#include "model/smooth.h"

enum { EMBEDDING = 64, NODE_LAYERS = 4, NODE_WIDTH = 128, HEAD = 64, BIT_EMBEDDING = 8 };

static void lay_out(grnn_model *model) {
    grnn_dense *dense = model->details;
    grnn_layout *layout = &model->layout;
    grnn_row_network *network = &dense->network;
    network->embedding = grnn_layout_add(layout, "node.embedding", dense->window, EMBEDDING);
    network->gru = grnn_layout_add_gru(layout, "node.gru", NODE_LAYERS, EMBEDDING, NODE_WIDTH);
    network->head = grnn_layout_add(layout, "node.head", NODE_WIDTH, HEAD);
    if (grnn_architectures[model->architecture] == &grnn_graphrnn_s) {
        network->output = grnn_layout_add(layout, "node.output", HEAD, dense->window);
        return;
    }
    network->output = grnn_layout_add(layout, "node.output", HEAD, GRNN_DECODER_WIDTH);
    dense->bit_embedding = grnn_layout_add(layout, "edge.embedding", 1, BIT_EMBEDDING);
    network->decoder = grnn_layout_add_decoder(layout, "edge", BIT_EMBEDDING);
}

grnn_tensor grnn_dense_bit_gates(const grnn_dense *dense, grnn_tape *tape) {
    grnn_tensor bits = grnn_constant(tape, (const float[]){0, 1}, 2, 1);
    grnn_tensor embedded = grnn_linear(tape, dense->bit_embedding, bits, GRNN_RELU);
    return grnn_linear(tape, dense->network.decoder.gru.input[0], embedded, GRNN_IDENTITY);
}

void grnn_dense_forward(const grnn_dense *dense, grnn_tape *tape, const grnn_dense_segment *segment,
                        float *const states[]) {
    const grnn_row_network *network = &dense->network;
    grnn_arena *arena = tape->arena;
    int64_t rows = segment->rows, words = rows * grnn_bit_words(dense->window);
    const uint32_t *inputs = grnn_arena_upload(arena, segment->inputs, words, sizeof(uint32_t));
    grnn_sequences sequences = grnn_sequences_of(tape, segment->starts, segment->sequences);
    grnn_bit_targets targets = {.rows = rows, .width = dense->window, .scale = segment->scale};
    targets.bits = grnn_arena_upload(arena, segment->targets, words, sizeof(uint32_t));
    targets.lengths = grnn_arena_upload(arena, segment->lengths, rows, sizeof(int32_t));

    grnn_tensor x = grnn_linear_of_bits(tape, network->embedding, inputs, rows, GRNN_RELU);
    x = grnn_run_gru(tape, &network->gru, x, sequences, states); // [rows, NODE_WIDTH]
    x = grnn_linear(tape, network->head, x, GRNN_RELU);          // [rows, HEAD]
    x = grnn_linear(tape, network->output, x, GRNN_IDENTITY);    // [rows, 16 or window]
    if (network->decoder.gru.layers)
        grnn_add_decoder_loss(tape, &network->decoder, grnn_dense_bit_gates(dense, tape), x,
                              targets);
    else
        grnn_add_bit_loss(tape, x, targets);
}

static grnn_status fit(grnn_model *model, const grnn_fit_request *request, grnn_error *error) {
    grnn_dense *dense;
    GRNN_ALLOCATE(dense, 1, error);
    model->details = dense;
    GRNN_TRY(grnn_dense_survey(dense, request, error));
    dense->window = request->window ? request->window : dense->reach;
    if (dense->window > GRNN_MAX_WINDOW)
        return GRNN_FAIL(error, GRNN_TOO_LARGE,
                         "these graphs need a window of %d nodes, and the limit is %d",
                         dense->window, GRNN_MAX_WINDOW);
    lay_out(model);
    return GRNN_OK;
}

static void write_details(const grnn_model *model, grnn_record_writer *writer) {
    const grnn_dense *dense = model->details;
    grnn_record_write(writer, &dense->window, 1, sizeof dense->window);
}

static grnn_status read_details(grnn_model *model, grnn_record_reader *reader, grnn_error *error) {
    grnn_dense *dense;
    GRNN_ALLOCATE(dense, 1, error);
    model->details = dense;
    GRNN_TRY(grnn_record_read(reader, &dense->window, 1, sizeof dense->window, error));
    if (dense->window < 1 || dense->window > GRNN_MAX_WINDOW)
        return GRNN_FAIL_DAMAGED(error, reader, "its window is impossible");
    lay_out(model);
    return GRNN_OK;
}

static void free_details(void *details) {
    grnn_dense *dense = details;
    free(dense->known_keys);
    free(dense);
}

static void describe(const grnn_model *model, json_t *description) {
    const grnn_dense *dense = model->details;
    json_object_set_new(description, "window", json_integer(dense->window));
}

// The two differ only in lay_out.
#define DENSE_ARCHITECTURE                                                                         \
    {                                                                                              \
        .has_window = true, .learner = &grnn_dense_learner, .fit = fit, .read = read_details,      \
        .write = write_details, .free_details = free_details, .describe = describe,                \
        .measure_loss = grnn_dense_measure_loss, .smooth = grnn_smooth_sizes,                      \
        .sample = grnn_dense_sample,                                                               \
    }

const grnn_architecture grnn_graphrnn = DENSE_ARCHITECTURE;
const grnn_architecture grnn_graphrnn_s = DENSE_ARCHITECTURE;
