// The two losses over rows of bits.
#include "reference.h"
#include "rig.h"

enum { LAYERS = GRNN_DECODER_LAYERS, WIDTH = GRNN_DECODER_WIDTH, GATES = 3 * WIDTH };

typedef struct {
    grnn_bit_targets device;
    uint32_t *bits;
    int32_t *lengths;
    double *device_loss, loss;
} problem;

static problem make_problem(rig *r, int64_t rows, int32_t width) {
    problem p = {.bits = rig_random_bits(r, rows, width), .loss = 0.5};
    p.lengths = checked_calloc(rows, sizeof(int32_t));
    for (int64_t row = 0; row < rows; row++)
        p.lengths[row] = row % 3 == 0 ? width : 1 + (int32_t)grnn_random_below(&r->random, width);
    p.device = (grnn_bit_targets){rows, width,
                                  rig_bytes(r, "bits", p.bits, rows * grnn_bit_words(width) * 4),
                                  rig_bytes(r, "lengths", p.lengths, rows * 4), 0.37f};
    p.device_loss = rig_bytes(r, "loss", &p.loss, sizeof p.loss);
    return p;
}

static int bit_of(const problem *p, int64_t row, int32_t slot) {
    return slot < 0 || grnn_bit_get(p->bits + row * grnn_bit_words(p->device.width), slot);
}

// Adds one bit's loss, and returns its derivative.
static double judge(problem *p, int64_t row, int32_t slot, double logit) {
    int bit = bit_of(p, row, slot);
    p->loss -= p->device.scale * log(reference_sigmoid(bit ? logit : -logit));
    return p->device.scale * (reference_sigmoid(logit) - bit);
}

static void finish_problem(rig *r, problem *p) {
    rig_check_loss(r, p->device_loss, p->loss);
    free(p->bits);
    free(p->lengths);
    rig_finish(r);
}

static void check_bit_loss(rig *r, int64_t rows, int32_t width, double spread) {
    RIG_CASE(r, "bit loss %jd x %d", rows, width);
    problem p = make_problem(r, rows, width);
    rig_array logits = rig_floats(r, "logits", rows * width, spread);
    rig_array gradient = rig_floats(r, "logits_gradient", rows * width, 1);
    grnn_bit_loss_op op = {p.device, logits.device, gradient.device, .loss = p.device_loss};
    op.workspace =
        rig_bytes(r, "workspace", NULL, r->backend->table->bit_loss_workspace(r->backend, &op));
    r->backend->table->bit_loss(r->backend, &op);
    for (int64_t row = 0; row < rows; row++)
        for (int32_t slot = 0; slot < p.lengths[row]; slot++)
            gradient.want[row * width + slot] +=
                judge(&p, row, slot, logits.want[row * width + slot]);
    finish_problem(r, &p);
}

typedef struct {
    const grnn_decoder *decoder;
    const double *weights;
    double *gradients, *bit_gates_gradient;
    double states[LAYERS][WIDTH]; // their gradients
} way_back;

static void step_back(way_back *back, const reference_decoder_step *step, int last_bit,
                      double slope) {
    const grnn_decoder *decoder = back->decoder;
    double head[GRNN_DECODER_HEAD] = {0}, input[GATES], hidden[GATES];
    reference_affine_backward(back->weights, decoder->logit, step->head, &slope, back->gradients,
                              head);
    for (int i = 0; i < GRNN_DECODER_HEAD; i++)
        head[i] *= step->head[i] > 0;
    reference_affine_backward(back->weights, decoder->head, step->cells[LAYERS - 1].output, head,
                              back->gradients, back->states[LAYERS - 1]);
    for (int layer = LAYERS - 1; layer >= 0; layer--) {
        const reference_cell *cell = &step->cells[layer];
        reference_step_backward(back->weights, decoder->gru.hidden[layer], cell,
                                back->states[layer], input, hidden);
        reference_affine_backward(back->weights, decoder->gru.hidden[layer], cell->previous, hidden,
                                  back->gradients, NULL);
        if (layer > 0)
            reference_affine_backward(back->weights, decoder->gru.input[layer],
                                      step->cells[layer - 1].output, input, back->gradients,
                                      back->states[layer - 1]);
    }
    for (int i = 0; i < GATES; i++)
        back->bit_gates_gradient[last_bit * GATES + i] += input[i];
}

static void check_decoder_loss(rig *r, int64_t rows, int32_t width) {
    RIG_CASE(r, "decoder loss %jd x %d", rows, width);
    problem p = make_problem(r, rows, width);
    grnn_layout layout = {0};
    grnn_decoder decoder = grnn_layout_add_decoder(&layout, "decoder", 3);
    rig_array weights = rig_weights(r, &layout),
              gradients = rig_floats(r, "gradients", layout.floats, 0.01);
    rig_array bit_gates = rig_floats(r, "bit_gates", 2 * GATES, 2),
              start = rig_floats(r, "start", rows * WIDTH, 2);
    rig_array bit_gates_gradient = rig_floats(r, "bit_gates_gradient", 2 * GATES, 0.01);
    rig_array start_gradient = rig_floats(r, "start_gradient", rows * WIDTH, 0.01);
    grnn_decoder_loss_op op = {p.device,
                               decoder,
                               weights.device,
                               bit_gates.device,
                               start.device,
                               bit_gates_gradient.device,
                               start_gradient.device,
                               gradients.device,
                               .loss = p.device_loss};
    op.workspace =
        rig_bytes(r, "workspace", NULL, r->backend->table->decoder_loss_workspace(r->backend, &op));
    r->backend->table->decoder_loss(r->backend, &op);

    GRNN_AUTO_FREE reference_decoder_step *steps = checked_calloc(width, sizeof *steps);
    for (int64_t row = 0; row < rows; row++) {
        double states[LAYERS * WIDTH] = {0};
        memcpy(states, start.want + row * WIDTH, WIDTH * sizeof(double));
        for (int32_t slot = 0; slot < p.lengths[row]; slot++)
            reference_decode(weights.want, &decoder, bit_gates.want, bit_of(&p, row, slot - 1),
                             states, &steps[slot]);
        way_back back = {&decoder, weights.want, gradients.want, bit_gates_gradient.want, {{0}}};
        for (int32_t slot = p.lengths[row] - 1; slot >= 0; slot--)
            step_back(&back, &steps[slot], bit_of(&p, row, slot - 1),
                      judge(&p, row, slot, steps[slot].logit));
        for (int i = 0; i < WIDTH; i++)
            start_gradient.want[row * WIDTH + i] += back.states[0][i];
    }
    finish_problem(r, &p);
}

void check_losses(rig *r) {
    check_bit_loss(r, 1, 1, 1);
    check_bit_loss(r, 131, 45, 5);
    check_bit_loss(r, 5, 300, 200); // logits far past where a float's exponential overflows
    check_decoder_loss(r, 1, 1);
    check_decoder_loss(r, 43, 35);
    check_decoder_loss(r, 3, 260);
    check_decoder_loss(r, 1100, 2);
}
