// What the shim's files share. The environment sets the scene:
//   GRNN_EMULATED_GPUS   a list such as "t4,h100", or "none"; by default "small"
//   GRNN_EMULATED_FAULT  a path; when a file appears there, the next kernel removes it and faults
//   GRNN_EMULATED_SKIP   N: the process's Nth kernel or matrix product silently does nothing
#pragma once

#include <mutex>

#include "cuda_runtime.h"

struct shim_gpu {
    const char *key;
    cudaDeviceProp properties;
    size_t total_bytes;
    bool has_pools;
    size_t used_bytes = 0;
};

// Aborts unless the code under test has kept a rule.
void shim_require(bool is_kept, const char *rule);

// One thread at a time is inside the shim.
using shim_guard = std::lock_guard<std::recursive_mutex>;
extern std::recursive_mutex shim_lock;

// The calling thread's. A thread that has not chosen one breaks a rule.
shim_gpu *shim_current_gpu();

// Work waits in its stream until the host waits for it, so a missing wait gives a wrong result.
cudaError_t shim_queue(cudaStream_t stream, std::function<void()> work);
// The same for a kernel or a product, which is where faults are injected.
cudaError_t shim_queue_computation(cudaStream_t stream, const std::function<void()> &work);
void shim_finish_streams();

// Device memory can be touched only while a stream of its own GPU runs.
void shim_expose_memory(const shim_gpu *gpu, bool is_exposed);
void shim_require_on_device(const void *memory, size_t bytes);
