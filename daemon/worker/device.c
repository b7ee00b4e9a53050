#include "device.h"

#include <stdio.h>

#include "cpu/cpu.h"
#include "gpu_module.h"
#include "self_check.h"

static grnn_status check_gpu(worker_device *device, const grnn_cuda_module *module,
                             grnn_error *error) {
    grnn_backend *cpu, *gpu;
    GRNN_TRY(worker_device_open(device, GRNN_DEVICE_CPU, &cpu, error));
    // The check's few megabytes may come from the sampler's room, so that a job too large is told
    // its size.
    grnn_status status =
        module->open(&gpu, &(grnn_cuda_settings){device->cuda.gpu, .is_sampler = true}, error);
    if (status == GRNN_OK) {
        status = worker_self_check(gpu, cpu, error);
        gpu->table->close(gpu);
    }
    cpu->table->close(cpu);
    if (status != GRNN_DEVICE)
        return status;
    grnn_error_set(error, status, "", 0, "GPU %d is refused, as it failed its self-check: %s",
                   device->cuda.gpu, error->message);
    fprintf(stderr, "graphrnn-worker: %s\n", error->message);
    return status;
}

static grnn_status find_gpu(worker_device *device, grnn_error *error) {
    const grnn_cuda_module *module;
    GRNN_TRY(worker_load_gpu_module(&module, error));
    GRNN_TRY(module->count_gpus(&device->gpus, error));
    if (device->cuda.gpu >= device->gpus)
        return GRNN_FAIL(error, GRNN_DEVICE, "there is no GPU %d: this host has %d, from 0",
                         device->cuda.gpu, device->gpus);
    GRNN_TRY(check_gpu(device, module, error));
    device->module = module;
    return GRNN_OK;
}

// A lack of memory may pass, so only GRNN_DEVICE is final.
static grnn_status settle_gpu(worker_device *device, grnn_error *error) {
    pthread_mutex_lock(&device->lock);
    if (!device->module && device->refusal.status != GRNN_DEVICE)
        find_gpu(device, &device->refusal);
    grnn_status status = device->module ? GRNN_OK : (*error = device->refusal).status;
    pthread_mutex_unlock(&device->lock);
    return status;
}

grnn_status worker_device_resolve(worker_device *device, grnn_device *wanted, grnn_error *error) {
    if (*wanted == GRNN_DEVICE_AUTO)
        *wanted = device->setting;
    if (*wanted == GRNN_DEVICE_CPU)
        return GRNN_OK;
    grnn_status status = settle_gpu(device, error);
    bool takes_cpu = status == GRNN_DEVICE && *wanted == GRNN_DEVICE_AUTO;
    *wanted = takes_cpu ? GRNN_DEVICE_CPU : GRNN_DEVICE_CUDA;
    return takes_cpu ? GRNN_OK : status;
}

grnn_status worker_device_open(worker_device *device, grnn_device where, grnn_backend **backend,
                               grnn_error *error) {
    if (where == GRNN_DEVICE_CUDA)
        return device->module->open(backend, &device->cuda, error);
    return grnn_cpu_open(backend, grnn_cpu_kernels_at(0), device->pool, error);
}

const char *worker_device_reason(const worker_device *device) {
    if (device->setting == GRNN_DEVICE_CPU)
        return "the CPU was asked for";
    if (!device->module)
        return device->refusal.message;
    return device->module->is_emulated ? "an emulated GPU passed its self-check"
                                       : "a GPU was found, and passed its self-check";
}

bool worker_device_is_in_use(worker_device *device) {
    pthread_mutex_lock(&device->lock);
    bool is_in_use = device->module != NULL;
    pthread_mutex_unlock(&device->lock);
    return is_in_use;
}
