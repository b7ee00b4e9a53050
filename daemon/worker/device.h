// Chooses where this worker computes, and opens backends there. Safe from any thread.
#pragma once

#include "base/pool.h"
#include "compute/backend.h"

typedef struct {
    grnn_device setting; // from the command line
    int gpu;
    grnn_pool *pool;
    int gpus; // found, once a device has been resolved
} worker_device;

// Turns a task's wish into the CPU or CUDA. Asking for CUDA never gives the CPU: it fails.
grnn_status worker_device_resolve(worker_device *device, grnn_device *wanted, grnn_error *error);

// A new backend on a resolved device.
grnn_status worker_device_open(worker_device *device, grnn_device where, grnn_backend **backend,
                               grnn_error *error);

// Why auto resolved as it did.
const char *worker_device_reason(const worker_device *device);
