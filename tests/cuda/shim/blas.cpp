#include <cblas.h>

#include "cublas_v2.h"
#include "shim.h"

struct shim_blas {
    cudaStream_t stream = nullptr;
    bool has_workspace = false;
};

const char *cublasGetStatusString(cublasStatus_t) {
    return cudaGetErrorString(cudaGetLastError());
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    *handle = new shim_blas;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    delete handle;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) {
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    *handle = {stream, false};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes) {
    shim_require_on_device(workspace, bytes);
    handle->has_workspace = true;
    return CUBLAS_STATUS_SUCCESS;
}

static void require_matrix(const float *values, cublasOperation_t operation, int rows, int columns,
                           int stride) {
    if (operation == CUBLAS_OP_T)
        std::swap(rows, columns);
    shim_require(rows > 0 && columns > 0 && stride >= rows, "a matrix has a possible shape");
    shim_require_on_device(values, ((size_t)(columns - 1) * stride + rows) * sizeof(float));
}

static CBLAS_TRANSPOSE translate(cublasOperation_t operation) {
    return operation == CUBLAS_OP_T ? CblasTrans : CblasNoTrans;
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t a_operation,
                           cublasOperation_t b_operation, int rows, int columns, int depth,
                           const float *alpha, const float *a, int a_stride, const float *b,
                           int b_stride, const float *beta, float *c, int c_stride) {
    shim_require(handle->has_workspace, "cuBLAS gets its workspace after its stream");
    require_matrix(a, a_operation, rows, depth, a_stride);
    require_matrix(b, b_operation, depth, columns, b_stride);
    require_matrix(c, CUBLAS_OP_N, rows, columns, c_stride);
    cudaError_t status = shim_queue_computation(handle->stream, [=, scale = *alpha, keep = *beta] {
        cblas_sgemm(CblasColMajor, translate(a_operation), translate(b_operation), rows, columns,
                    depth, scale, a, a_stride, b, b_stride, keep, c, c_stride);
    });
    return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
