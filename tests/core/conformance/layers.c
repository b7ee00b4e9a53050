// Linear layers, the recurrence and Adam.
#include "reference.h"
#include "rig.h"

// The first layer makes sure that no operation assumes an offset of zero.
static grnn_layer lay_out(grnn_layout *layout, int32_t inputs, int32_t outputs) {
    *layout = (grnn_layout){0};
    grnn_layout_add(layout, "other", 3, 5);
    return grnn_layout_add(layout, "layer", inputs, outputs);
}

typedef enum { FROM_TENSOR, FROM_CONSTANT, FROM_BITS } input_kind;

static void check_one_linear(rig *r, int64_t rows, int32_t inputs, int32_t outputs, bool relu,
                             input_kind kind) {
    RIG_CASE(r, "linear %jd x %d x %d, relu %d, input %d", rows, inputs, outputs, relu, kind);
    grnn_layout layout;
    grnn_layer layer = lay_out(&layout, inputs, outputs);
    rig_array weights = rig_weights(r, &layout),
              gradients = rig_floats(r, "gradients", layout.floats, 1);
    rig_array x = rig_floats(r, "x", rows * inputs, 1), y = rig_floats(r, "y", rows * outputs, NAN);
    rig_array x_gradient = rig_floats(r, "x_gradient", rows * inputs, 1);
    rig_array y_gradient = rig_floats(r, "y_gradient", rows * outputs, 1);
    grnn_linear_op op = {layer,
                         weights.device,
                         rows,
                         relu,
                         .y = y.device,
                         .y_gradient = y_gradient.device,
                         .gradients = gradients.device};
    op.x = kind == FROM_BITS ? NULL : x.device;
    op.x_gradient = kind == FROM_TENSOR ? x_gradient.device : NULL;
    GRNN_AUTO_FREE uint32_t *bits = rig_random_bits(r, rows, inputs);
    int64_t words = grnn_bit_words(inputs);
    if (kind == FROM_BITS)
        op.bits = rig_bytes(r, "bits", bits, rows * words * 4);
    r->backend->table->linear(r->backend, &op);
    r->backend->table->linear_backward(r->backend, &op);

    GRNN_AUTO_FREE double *input = checked_calloc(inputs, sizeof(double));
    for (int64_t row = 0; row < rows; row++) {
        for (int32_t i = 0; i < inputs; i++)
            input[i] = op.x ? x.want[row * inputs + i] : grnn_bit_get(bits + row * words, i);
        double *output = y.want + row * outputs, *gradient = y_gradient.want + row * outputs;
        reference_affine(weights.want, layer, input, output);
        for (int32_t j = 0; relu && j < outputs; j++)
            if (output[j] <= 0)
                output[j] = gradient[j] = 0;
        reference_affine_backward(weights.want, layer, input, gradient, gradients.want,
                                  op.x_gradient ? x_gradient.want + row * inputs : NULL);
    }
    rig_finish(r);
}

void check_linear(rig *r) {
    check_one_linear(r, 2, 1, 8, true, FROM_CONSTANT);
    check_one_linear(r, 1, 7, 1, false, FROM_TENSOR);
    check_one_linear(r, 37, 19, 51, true, FROM_TENSOR);
    check_one_linear(r, 301, 33, 211, false, FROM_TENSOR);
    check_one_linear(r, 333, 48, 64, true, FROM_TENSOR);
    check_one_linear(r, 3, 64, 96, false, FROM_CONSTANT);
    check_one_linear(r, 270, 64, 1, false, FROM_TENSOR);
    check_one_linear(r, 1, 1, 64, false, FROM_BITS);
    check_one_linear(r, 9, 32, 5, false, FROM_BITS);
    check_one_linear(r, 3, 1100, 7, false, FROM_BITS);
    check_one_linear(r, 600, 3, 35, true, FROM_BITS);
    check_one_linear(r, 263, 77, 64, true, FROM_BITS);
}

static void check_one_recurrence(rig *r, int32_t width, int32_t sequences, int32_t longest) {
    RIG_CASE(r, "recurrence of width %d over %d sequences", width, sequences);
    GRNN_AUTO_FREE int32_t *starts = checked_calloc(sequences + 1, sizeof(int32_t));
    for (int32_t i = 0; i < sequences; i++) { // the second is empty and the last is longest
        int32_t length =
            i == sequences - 1 ? longest : (int32_t)grnn_random_below(&r->random, longest);
        starts[i + 1] = starts[i] + (i == 1 ? 0 : length);
    }
    int64_t rows = starts[sequences], units = rows * width;
    grnn_layout layout;
    grnn_layer hidden = lay_out(&layout, width, 3 * width);
    rig_array weights = rig_weights(r, &layout), gates = rig_floats(r, "gates", 3 * units, 3);
    rig_array initial = rig_floats(r, "initial", sequences * width, 1);
    rig_array final = rig_floats(r, "final", sequences * width, NAN);
    rig_array output = rig_floats(r, "output", units, NAN),
              previous = rig_floats(r, "previous", units, NAN);
    rig_array output_gradient = rig_floats(r, "output_gradient", units, 1);
    rig_array hidden_gradient = rig_floats(r, "hidden_gradient", 3 * units, NAN);
    grnn_recurrence_op op = {hidden,
                             weights.device,
                             sequences,
                             rows,
                             .starts = rig_bytes(r, "starts", starts, (sequences + 1) * 4),
                             .initial = initial.device,
                             .final = final.device,
                             .gates = gates.device,
                             .recalled = rig_bytes(r, "recalled", NULL, units * 4),
                             .output = output.device};
    int64_t workspace = r->backend->table->recurrence_workspace(r->backend, &op);
    op.workspace = rig_bytes(r, "workspace", NULL, workspace);
    r->backend->table->recurrence(r->backend, &op);
    op.workspace = rig_bytes(r, "backward workspace", NULL, workspace);
    op.output_gradient = output_gradient.device;
    op.previous = previous.device;
    op.hidden_gradient = hidden_gradient.device;
    r->backend->table->recurrence_backward(r->backend, &op);

    GRNN_AUTO_FREE reference_cell *cells = checked_calloc(rows, sizeof *cells);
    memcpy(final.want, initial.want, sizeof(double) * sequences * width);
    for (int64_t i = 0; i < sequences; i++) {
        for (int64_t row = starts[i]; row < starts[i + 1]; row++) {
            reference_step(weights.want, hidden, gates.want + 3 * row * width,
                           final.want + i * width, &cells[row]);
            memcpy(output.want + row * width, cells[row].output, width * sizeof(double));
            memcpy(previous.want + row * width, cells[row].previous, width * sizeof(double));
        }
        double gradient[GRNN_GRU_MAX_WIDTH] = {0};
        for (int64_t row = starts[i + 1] - 1; row >= starts[i]; row--) {
            for (int32_t j = 0; j < width; j++)
                gradient[j] += output_gradient.want[row * width + j];
            reference_step_backward(weights.want, hidden, &cells[row], gradient,
                                    gates.want + 3 * row * width,
                                    hidden_gradient.want + 3 * row * width);
        }
    }
    rig_finish(r);
}

void check_recurrence(rig *r) {
    check_one_recurrence(r, 16, 1, 1);
    check_one_recurrence(r, 32, 53, 6);
    check_one_recurrence(r, 48, 3, 9);
    check_one_recurrence(r, 64, 7, 5);
    check_one_recurrence(r, 64, 41, 4);
    check_one_recurrence(r, 112, 3, 3);
    check_one_recurrence(r, 128, 9, 13);
}

void check_adam(rig *r) {
    enum { COUNT = 40003 };
    RIG_CASE(r, "adam");
    rig_array weights = rig_floats(r, "weights", COUNT, 0.01),
              means = rig_floats(r, "means", COUNT, 1);
    rig_array squares = rig_floats(r, "squares", COUNT, 0);
    for (int step = 0; step < 2; step++) {
        rig_array gradients = rig_floats(r, "gradients", COUNT, 1);
        grnn_adam_op op = {COUNT,        weights.device, gradients.device,
                           means.device, squares.device, 0.03f,
                           500,          0.25f};
        r->backend->table->adam(r->backend, &op);
        for (int i = 0; i < COUNT; i++) {
            means.want[i] = 0.9 * means.want[i] + 0.1 * gradients.want[i];
            squares.want[i] = 0.999 * squares.want[i] + 0.001 * pow(gradients.want[i], 2);
            weights.want[i] -= 0.25 * weights.want[i] +
                               0.03 * means.want[i] / (sqrt(500 * squares.want[i]) + 1e-8);
            gradients.want[i] = 0;
        }
    }
    rig_finish(r);
}
