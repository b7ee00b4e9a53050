// How a context fails.
#include "context.h"

static bool fail(cuda_context *gpu, bool is_out_of_memory, const char *reason) {
    cudaGetLastError(); // or cuBLAS would take it for the outcome of its next launch
    if (gpu->failure.status == GRNN_OK)
        grnn_error_set(&gpu->failure, is_out_of_memory ? GRNN_NO_MEMORY : GRNN_DEVICE, "", 0,
                       "GPU %d failed: %s", gpu->settings.gpu, reason);
    return false;
}

bool check(cuda_context *gpu, cudaError_t status) {
    return status == cudaSuccess ||
           fail(gpu, status == cudaErrorMemoryAllocation, cudaGetErrorString(status));
}

bool check(cuda_context *gpu, cublasStatus_t status) {
    return status == CUBLAS_STATUS_SUCCESS ||
           fail(gpu, status == CUBLAS_STATUS_ALLOC_FAILED, cublasGetStatusString(status));
}

bool enter(cuda_context *gpu) {
    return gpu->failure.status == GRNN_OK && check(gpu, cudaSetDevice(gpu->settings.gpu));
}

grnn_status take_failure(cuda_context *gpu, grnn_error *error) {
    grnn_status status = gpu->failure.status;
    if (status != GRNN_OK)
        *error = gpu->failure;
    if (status == GRNN_NO_MEMORY)
        gpu->failure.status = GRNN_OK;
    return status;
}
