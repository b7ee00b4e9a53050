// The host's side of the backend: a context, and how work is put on its stream.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>

extern "C" {
#include "base/clock.h"
#include "base/memory.h"
#include "module.h"
}

struct cuda_context {
    grnn_backend base;
    grnn_cuda_settings settings;
    int multiprocessors;
    int most_shared_bytes; // of one block
    cudaStream_t stream;
    cudaEvent_t finished;
    cudaMemPool_t pool; // NULL on a device without pools
    cublasHandle_t blas;
    void *blas_workspace;

    // Transfers pass through pinned memory. Uploads fill one half while the device reads the other.
    char *staging;
    int staging_half;
    int64_t staged_bytes;
    cudaEvent_t half_read[2];

    bool is_fork;
    cuda_context *next_idle;

    grnn_error failure; // the first; no work is queued after it
};

inline cuda_context *context_of(grnn_backend *backend) {
    return reinterpret_cast<cuda_context *>(backend);
}

// Each notes a failure in the context, and returns whether the call succeeded.
bool check(cuda_context *gpu, cudaError_t status);
bool check(cuda_context *gpu, cublasStatus_t status);

// Makes the context's GPU this thread's. False once the context has failed.
bool enter(cuda_context *gpu);

// Reports the context's failure, if any. A fault stays; a lack of memory is reported once.
grnn_status take_failure(cuda_context *gpu, grnn_error *error);

struct launch_shape {
    int64_t blocks; // none is allowed, and does nothing
    int threads;
    size_t shared_bytes = 0; // above 48 KB, the same in every launch of a kernel on one GPU
};

template <typename... Parameters, typename... Arguments>
void launch(cuda_context *gpu, void (*kernel)(Parameters...), launch_shape shape,
            Arguments... arguments) {
    if (shape.blocks == 0 || !enter(gpu))
        return;
    if (shape.shared_bytes > 48 << 10 &&
        !check(gpu, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         (int)shape.shared_bytes)))
        return;
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3((unsigned)shape.blocks);
    config.blockDim = dim3(shape.threads);
    config.dynamicSmemBytes = shape.shared_bytes;
    config.stream = gpu->stream;
    check(gpu, cudaLaunchKernelEx(&config, kernel, arguments...));
}

constexpr int FLAT_THREADS = 256;

// For a kernel that strides its grid over `items`.
inline launch_shape flat_shape(const cuda_context *gpu, int64_t items) {
    return {GRNN_MIN(GRNN_CEIL_DIV(items, FLAT_THREADS), 8 * gpu->multiprocessors), FLAT_THREADS};
}
