// Linear layers over many rows, as BLAS calls on shards whose bounds follow from the shapes alone.
#include <cblas.h>
#include <string.h>

#include "base/memory.h"
#include "cpu/internal.h"

enum {
    SHARD_ROWS = 256,
    SHARD_COLUMNS = 192
};

typedef struct {
    const grnn_cpu *cpu;
    const grnn_linear_op *op;
    int64_t weight_shards;
} linear_job;

static int shard_size(int64_t total, int64_t first, int most) {
    return (int)GRNN_MIN(total - first, most);
}

void grnn_cpu_embed(const grnn_cpu *cpu, const float *weights, grnn_layer layer,
                    const uint32_t *bits, float *y) {
    memcpy(y, weights + grnn_bias_offset(layer), layer.outputs * sizeof *y);
    for (int64_t word = 0; word < grnn_bit_words(layer.inputs); word++)
        for (uint32_t rest = bits[word]; rest; rest &= rest - 1) {
            int64_t input = 32 * word + __builtin_ctz(rest);
            cpu->kernels->add_rows(y, weights + layer.offset + input * layer.outputs, 1,
                                   layer.outputs);
        }
}

static void forward_shard(void *context, int64_t shard, int slot) {
    (void)slot;
    const linear_job *job = context;
    const grnn_linear_op *op = job->op;
    int inputs = op->layer.inputs, outputs = op->layer.outputs;
    int64_t first = shard * SHARD_ROWS, rows = shard_size(op->rows, first, SHARD_ROWS);
    float *y = op->y + first * outputs;
    if (op->x) {
        for (int64_t row = 0; row < rows; row++)
            memcpy(y + row * outputs, op->weights + grnn_bias_offset(op->layer),
                   outputs * sizeof *y);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, outputs, inputs, 1,
                    op->x + first * inputs, inputs, op->weights + op->layer.offset, outputs, 1, y,
                    outputs);
    } else {
        for (int64_t row = 0; row < rows; row++)
            grnn_cpu_embed(job->cpu, op->weights, op->layer,
                           op->bits + (first + row) * grnn_bit_words(inputs), y + row * outputs);
    }
    if (op->relu)
        job->cpu->kernels->relu(y, rows * outputs);
}

void grnn_cpu_linear(grnn_backend *backend, const grnn_linear_op *op) {
    linear_job job = {(grnn_cpu *)backend, op, 0};
    grnn_cpu_parallel(job.cpu, GRNN_CEIL_DIV(op->rows, SHARD_ROWS), forward_shard, &job);
}

// Columns of W's gradient or, for an input of bits, the 32 rows that one word selects.
static void add_weight_gradient(const linear_job *job, int64_t shard) {
    const grnn_linear_op *op = job->op;
    int inputs = op->layer.inputs, outputs = op->layer.outputs;
    float *gradient = op->gradients + op->layer.offset;
    if (op->x) {
        int64_t first = shard * SHARD_COLUMNS;
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, inputs,
                    shard_size(outputs, first, SHARD_COLUMNS), (int)op->rows, 1, op->x, inputs,
                    op->y_gradient + first, outputs, 1, gradient + first, outputs);
        return;
    }
    for (int64_t row = 0; row < op->rows; row++)
        for (uint32_t rest = op->bits[row * job->weight_shards + shard]; rest; rest &= rest - 1)
            job->cpu->kernels->add_rows(gradient + (32 * shard + __builtin_ctz(rest)) * outputs,
                                        op->y_gradient + row * outputs, 1, outputs);
}

static void add_input_gradient(const grnn_linear_op *op, int64_t shard) {
    int inputs = op->layer.inputs, outputs = op->layer.outputs;
    int64_t first = shard * SHARD_ROWS;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, shard_size(op->rows, first, SHARD_ROWS),
                inputs, outputs, 1, op->y_gradient + first * outputs, outputs,
                op->weights + op->layer.offset, outputs, 1, op->x_gradient + first * inputs,
                inputs);
}

// The long shards come first, so that the threads end together.
static void backward_shard(void *context, int64_t shard, int slot) {
    (void)slot;
    const linear_job *job = context;
    const grnn_linear_op *op = job->op;
    if (shard < job->weight_shards)
        add_weight_gradient(job, shard);
    else if (shard == job->weight_shards)
        job->cpu->kernels->add_rows(op->gradients + grnn_bias_offset(op->layer), op->y_gradient,
                                    op->rows, op->layer.outputs);
    else
        add_input_gradient(op, shard - job->weight_shards - 1);
}

void grnn_cpu_linear_backward(grnn_backend *backend, const grnn_linear_op *op) {
    linear_job job = {(grnn_cpu *)backend, op,
                      op->x ? GRNN_CEIL_DIV(op->layer.outputs, SHARD_COLUMNS)
                            : grnn_bit_words(op->layer.inputs)};
    if (op->relu)
        job.cpu->kernels->relu_backward(op->y_gradient, op->y, op->rows * op->layer.outputs);
    int64_t input_shards = op->x_gradient ? GRNN_CEIL_DIV(op->rows, SHARD_ROWS) : 0;
    grnn_cpu_parallel(job.cpu, job.weight_shards + 1 + input_shards, backward_shard, &job);
}
