// Chooses where this worker computes, and opens backends there. Safe from any thread.
#pragma once

#include <pthread.h>

#include "base/pool.h"
#include "cuda/module.h"

// Fill in the first four fields and zero the rest.
typedef struct {
    pthread_mutex_t lock;
    grnn_device setting; // from the command line
    grnn_cuda_settings cuda;
    grnn_pool *pool;

    // Settled by the first task that could use a GPU.
    int gpus;
    const grnn_cuda_module *module; // once the GPU has passed its check
    grnn_error refusal;             // or why it is not used
} worker_device;

// Turns a task's wish into the CPU or CUDA. Asking for CUDA never gives the CPU: it fails. So does
// auto while a GPU is there but has no memory left.
grnn_status worker_device_resolve(worker_device *device, grnn_device *wanted, grnn_error *error);

// A new backend on a resolved device.
grnn_status worker_device_open(worker_device *device, grnn_device where, grnn_backend **backend,
                               grnn_error *error);

// Why auto resolved as it did.
const char *worker_device_reason(const worker_device *device);

// Whether a GPU has passed its check, so that a failure of the device since is a fault.
bool worker_device_is_in_use(worker_device *device);
