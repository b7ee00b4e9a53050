#include "device.h"

#include "cpu/cpu.h"

grnn_status worker_device_resolve(worker_device *device, grnn_device *wanted, grnn_error *error) {
    if (*wanted == GRNN_DEVICE_AUTO)
        *wanted = device->setting;
    if (*wanted == GRNN_DEVICE_CUDA)
        return GRNN_FAIL(error, GRNN_DEVICE, "this build has no CUDA backend");
    *wanted = GRNN_DEVICE_CPU;
    return GRNN_OK;
}

grnn_status worker_device_open(worker_device *device, grnn_device where, grnn_backend **backend,
                               grnn_error *error) {
    (void)where;
    return grnn_cpu_open(backend, grnn_cpu_kernels_at(0), device->pool, error);
}

const char *worker_device_reason(const worker_device *device) {
    return device->setting == GRNN_DEVICE_CPU ? "the CPU was asked for"
                                              : "this build has no CUDA backend";
}
