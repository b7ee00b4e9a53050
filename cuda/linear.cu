// Linear layers: cuBLAS for the dense products, and kernels for biases, ReLU and inputs of bits.
#include "kernel.cuh"

constexpr int SUM_THREADS = 512;
constexpr int BIAS_COLUMNS = 8; // one 32-byte sector a row

// A row-major matrix as it lies in memory, and whether a product takes it transposed.
struct factor {
    const float *values;
    int columns;
    cublasOperation_t operation;
};

// product [rows, columns] = a b + keep * product. cuBLAS is column-major, so it sees every matrix
// transposed, and is asked for b' a'.
static void multiply(cuda_context *gpu, factor a, factor b, int64_t depth, float keep,
                     float *product, int64_t rows, int columns) {
    float one = 1;
    if (enter(gpu))
        check(gpu,
              cublasSgemm(gpu->blas, b.operation, a.operation, columns, (int)rows, (int)depth, &one,
                          b.values, b.columns, a.values, a.columns, &keep, product, columns));
}

static __global__ void bias_kernel(grnn_linear_op op) {
    const float *bias = op.weights + grnn_bias_offset(op.layer);
    for (int64_t i = grid_index(); i < op.rows * op.layer.outputs; i += grid_threads()) {
        float y = op.y[i] + bias[i % op.layer.outputs];
        op.y[i] = op.relu ? relu(y) : y;
    }
}

// A warp a row.
static __global__ void bits_kernel(grnn_linear_op op) {
    for (int64_t row = grid_index() / WARP; row < op.rows; row += grid_threads() / WARP)
        for (int first = 0; first < op.layer.outputs; first += WARP) {
            int output = first + lane_index();
            float y = apply_to_bits(op.weights, op.layer,
                                    op.bits + row * grnn_bit_words(op.layer.inputs), output);
            if (output < op.layer.outputs)
                op.y[row * op.layer.outputs + output] = op.relu ? relu(y) : y;
        }
}

void cuda_linear(grnn_backend *backend, const grnn_linear_op *op) {
    cuda_context *gpu = context_of(backend);
    int inputs = op->layer.inputs, outputs = op->layer.outputs;
    if (op->rows == 0)
        return;
    if (!op->x)
        return launch(gpu, bits_kernel, flat_shape(gpu, op->rows * WARP), *op);
    multiply(gpu, {op->x, inputs, CUBLAS_OP_N},
             {op->weights + op->layer.offset, outputs, CUBLAS_OP_N}, inputs, 0, op->y, op->rows,
             outputs);
    launch(gpu, bias_kernel, flat_shape(gpu, op->rows * outputs), *op);
}

static __global__ void relu_backward_kernel(grnn_linear_op op) {
    for (int64_t i = grid_index(); i < op.rows * op.layer.outputs; i += grid_threads())
        if (!(op.y[i] > 0))
            op.y_gradient[i] = 0;
}

// Thread t has a part of column t % COLUMNS. Adds the first `count` columns to `totals`.
template <int COLUMNS> DEVICE void add_columns(float part, float *totals, int count) {
    float *parts = shared_memory<float>();
    parts[thread_index()] = part;
    __syncthreads();
    if (thread_index() >= COLUMNS || thread_index() >= count)
        return;
    float sum = 0;
    for (int i = thread_index(); i < SUM_THREADS; i += COLUMNS)
        sum += parts[i];
    totals[thread_index()] += sum;
}

static __global__ void __launch_bounds__(SUM_THREADS) bias_backward_kernel(grnn_linear_op op) {
    int outputs = op.layer.outputs, first = (int)blockIdx.x * BIAS_COLUMNS;
    int column = first + thread_index() % BIAS_COLUMNS;
    int64_t rows = column < outputs ? op.rows : 0;
    float sum = 0;
#pragma unroll 8
    for (int64_t row = thread_index() / BIAS_COLUMNS; row < rows; row += SUM_THREADS / BIAS_COLUMNS)
        sum += op.y_gradient[row * outputs + column];
    add_columns<BIAS_COLUMNS>(sum, op.gradients + grnn_bias_offset(op.layer) + first,
                              outputs - first);
}

// A block sums 32 outputs over the rows that have one input's bit. A warp tests 32 rows at once.
static __global__ void __launch_bounds__(SUM_THREADS) bits_backward_kernel(grnn_linear_op op) {
    int inputs = op.layer.inputs, outputs = op.layer.outputs;
    int input = (int)blockIdx.x % inputs, first = (int)blockIdx.x / inputs * WARP;
    int column = first + lane_index();
    float sum = 0;
    for (int64_t start = warp_index() * WARP; start < op.rows; start += SUM_THREADS) {
        int64_t row = start + lane_index();
        bool is_set = row < op.rows && grnn_bit_get(op.bits + row * grnn_bit_words(inputs), input);
        for (uint32_t rest = __ballot_sync(ALL_LANES, is_set); rest; rest &= rest - 1)
            if (column < outputs)
                sum += op.y_gradient[(start + __ffs((int)rest) - 1) * outputs + column];
    }
    add_columns<WARP>(sum, op.gradients + op.layer.offset + (int64_t)input * outputs + first,
                      outputs - first);
}

void cuda_linear_backward(grnn_backend *backend, const grnn_linear_op *op) {
    cuda_context *gpu = context_of(backend);
    int inputs = op->layer.inputs, outputs = op->layer.outputs;
    size_t shared_bytes = SUM_THREADS * sizeof(float);
    if (op->rows == 0)
        return;
    if (op->relu)
        launch(gpu, relu_backward_kernel, flat_shape(gpu, op->rows * outputs), *op);
    launch(gpu, bias_backward_kernel,
           {GRNN_CEIL_DIV(outputs, BIAS_COLUMNS), SUM_THREADS, shared_bytes}, *op);
    factor y_gradient = {op->y_gradient, outputs, CUBLAS_OP_N};
    if (op->x)
        multiply(gpu, {op->x, inputs, CUBLAS_OP_T}, y_gradient, op->rows, 1,
                 op->gradients + op->layer.offset, inputs, outputs);
    else
        launch(gpu, bits_backward_kernel,
               {(int64_t)inputs * GRNN_CEIL_DIV(outputs, WARP), SUM_THREADS, shared_bytes}, *op);
    if (op->x_gradient)
        multiply(gpu, y_gradient, {op->weights + op->layer.offset, outputs, CUBLAS_OP_T}, outputs,
                 1, op->x_gradient, op->rows, inputs);
}
