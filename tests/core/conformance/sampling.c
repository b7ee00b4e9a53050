// Follows each drawn row with the reference network, and checks every bit against its draw.
#include "reference.h"
#include "rig.h"

enum { WIDEST = GRNN_GRU_MAX_WIDTH, MOST_BITS = 100, ROWS_A_CALL = 11 };

typedef struct {
    const grnn_row_network *network;
    const double *weights, *bit_gates;
    uint64_t key;
    double last_row[MOST_BITS], states[GRNN_GRU_MAX_LAYERS][WIDEST];
} follower;

static void follow_node_level(follower *f, double *outputs) {
    const grnn_row_network *network = f->network;
    double x[WIDEST], input[3 * WIDEST];
    reference_affine(f->weights, network->embedding, f->last_row, x);
    reference_relu(x, network->embedding.outputs);
    for (int layer = 0; layer < network->gru.layers; layer++) {
        reference_cell cell;
        reference_affine(f->weights, network->gru.input[layer], layer ? f->states[layer - 1] : x,
                         input);
        reference_step(f->weights, network->gru.hidden[layer], input, f->states[layer], &cell);
    }
    reference_affine(f->weights, network->head, f->states[network->gru.layers - 1], x);
    reference_relu(x, network->head.outputs);
    reference_affine(f->weights, network->output, x, outputs);
}

static void follow_row(const rig *r, follower *f, int32_t row, const uint32_t *bits) {
    const grnn_decoder *decoder = &f->network->decoder;
    int32_t width = f->network->embedding.inputs;
    double outputs[MOST_BITS] = {0}; // with a decoder, its states
    follow_node_level(f, outputs);
    for (int32_t slot = 0; slot < 32 * grnn_bit_words(width); slot++) {
        double chance = 0;
        if (slot <= row && slot < width) {
            reference_decoder_step step = {.logit = outputs[slot]};
            if (decoder->gru.layers)
                reference_decode(f->weights, decoder, f->bit_gates,
                                 slot == 0 || grnn_bit_get(bits, slot - 1), outputs, &step);
            chance = reference_sigmoid(step.logit);
        }
        double draw = (double)grnn_random_at(f->key, (uint64_t)row * 0x100000000 + slot) * 0x1p-64;
        CHECK_THAT(grnn_bit_get(bits, slot) == (draw < chance) ||
                       (chance > 0 && fabs(draw - chance) < 1e-5),
                   "%s on %s: bit %d of row %d, at a chance of %g and a draw of %g", r->case_name,
                   r->backend->name, slot, row, chance, draw);
        if (slot < width)
            f->last_row[slot] = grnn_bit_get(bits, slot);
    }
}

static grnn_row_network lay_out(grnn_layout *layout, int32_t width, int32_t layers, int32_t units,
                                bool decodes) {
    grnn_row_network network = {.embedding = grnn_layout_add(layout, "embedding", width, 64)};
    network.gru = grnn_layout_add_gru(layout, "gru", layers, 64, units);
    network.head = grnn_layout_add(layout, "head", units, 64);
    network.output = grnn_layout_add(layout, "output", 64, decodes ? GRNN_DECODER_WIDTH : width);
    if (decodes)
        network.decoder = grnn_layout_add_decoder(layout, "decoder", 3);
    return network;
}

// Long runs of zeros, as a trained model draws, are a path of their own on a GPU.
static void make_ones_rare(rig *r, rig_array weights, const grnn_decoder *decoder) {
    int64_t at = grnn_bias_offset(decoder->logit);
    float bias = -3;
    weights.want[at] = bias;
    r->backend->table->upload(r->backend, (float *)weights.device + at, &bias, sizeof bias);
}

static void check_one(rig *r, int32_t graphs, int32_t rows, int32_t width, int32_t layers,
                      int32_t units, bool decodes) {
    RIG_CASE(r, "sampling %d graphs of %d x %d, decoder %d", graphs, rows, width, decodes);
    grnn_layout layout = {0};
    grnn_sample_rows_op op = {lay_out(&layout, width, layers, units, decodes), .graphs = graphs,
                              .rows = ROWS_A_CALL};
    rig_array weights = rig_weights(r, &layout),
              bit_gates = rig_floats(r, "bit_gates", 6 * GRNN_DECODER_WIDTH, 2);
    if (decodes && width > 64)
        make_ones_rare(r, weights, &op.network.decoder);
    int64_t words = grnn_bit_words(width), bytes = graphs * ROWS_A_CALL * words * 4;
    GRNN_AUTO_FREE follower *followers = checked_calloc(graphs, sizeof *followers);
    GRNN_AUTO_FREE uint64_t *keys = checked_calloc(graphs, sizeof *keys);
    GRNN_AUTO_FREE int32_t *ends = checked_calloc(graphs, sizeof *ends);
    GRNN_AUTO_FREE uint32_t *bits = checked_calloc(bytes, 1);
    GRNN_AUTO_FREE float *zeros = checked_calloc(graphs * layers * units, sizeof *zeros);
    for (int32_t i = 0; i < graphs; i++) {
        keys[i] = grnn_random_next(&r->random);
        ends[i] = rows - i * rows / graphs;
        followers[i] = (follower){&op.network, weights.want, bit_gates.want, .key = keys[i]};
        for (int32_t slot = 0; slot < width; slot++)
            followers[i].last_row[slot] = 1;
        grnn_bits_fill(bits + i * words, width);
    }
    op.weights = weights.device;
    op.bit_gates = decodes ? bit_gates.device : NULL;
    op.keys = rig_bytes(r, "keys", keys, graphs * 8);
    op.row_ends = rig_bytes(r, "row_ends", ends, graphs * 4);
    op.state = rig_bytes(r, "state", zeros, graphs * layers * units * 4);
    op.last_row = rig_bytes(r, "last_row", bits, graphs * words * 4);
    op.bits = rig_bytes(r, "bits", NULL, bytes);
    op.workspace =
        rig_bytes(r, "workspace", NULL, r->backend->table->sample_rows_workspace(r->backend, &op));

    for (; op.first_row < rows; op.first_row += op.rows) {
        while (ends[op.graphs - 1] <= op.first_row)
            op.graphs--;
        r->backend->table->sample_rows(r->backend, &op);
        rig_download(r, bits, op.bits, bytes);
        for (int32_t i = 0; i < op.graphs; i++)
            for (int32_t row = op.first_row; row < GRNN_MIN(op.first_row + op.rows, ends[i]);
                 row++) {
                const uint32_t *drawn = bits + (i * op.rows + row - op.first_row) * words;
                follow_row(r, &followers[i], row, drawn);
                r->hash = grnn_random_at(r->hash, drawn[0]);
            }
    }
    rig_finish(r);
}

void check_sample_rows(rig *r) {
    check_one(r, 1, 1, 1, 4, 128, true);
    check_one(r, 3, 13, 5, 4, 128, true);
    check_one(r, 2, 37, 35, 1, 32, true);
    check_one(r, 37, 4, 3, 2, 48, true);
    check_one(r, 2, 110, 97, 1, 16, true);
    check_one(r, 5, 75, 70, 2, 16, false);
}
