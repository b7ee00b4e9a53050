#include "gpu_module.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Only the tests build a worker for the emulated module, so no setting can lead to it.
#ifndef WORKER_EMULATES
#define WORKER_EMULATES false
#endif

static bool find_module(char path[PATH_MAX]) {
    char program[PATH_MAX] = {0};
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
           snprintf(path, PATH_MAX, "%s/../lib/graphrnn/graphrnn-cuda.so", dirname(program)) <
               PATH_MAX &&
           access(path, F_OK) == 0;
}

// The reason reaches clients, so it names files without their folders.
static const char *last_loading_error(void) {
    const char *text = dlerror(), *slash = strrchr(text, '/');
    return slash ? slash + 1 : text;
}

grnn_status worker_load_gpu_module(const grnn_cuda_module **module, grnn_error *error) {
    char path[PATH_MAX];
    if (!find_module(path))
        return GRNN_FAIL(error, GRNN_DEVICE, "this build has no CUDA module");
    // Asked first, since loading cuBLAS is slow and takes much memory.
    if (!WORKER_EMULATES && !dlopen("libcuda.so.1", RTLD_LAZY))
        return GRNN_FAIL(error, GRNN_DEVICE, "there is no NVIDIA driver: %s", last_loading_error());
    void *library = dlopen(path, RTLD_NOW);
    const grnn_cuda_module *found = library ? dlsym(library, GRNN_CUDA_SYMBOL) : NULL;
    if (!found)
        return GRNN_FAIL(error, GRNN_DEVICE, "the CUDA module cannot be loaded: %s",
                         last_loading_error());
    if (strcmp(found->interface, GRNN_CUDA_INTERFACE) != 0)
        return GRNN_FAIL(error, GRNN_DEVICE, "the CUDA module is from another version");
    if (found->is_emulated && !WORKER_EMULATES)
        return GRNN_FAIL(error, GRNN_DEVICE, "the CUDA module is the tests' emulated one");
    *module = found;
    return GRNN_OK;
}
