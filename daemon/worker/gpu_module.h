// Finds and loads the CUDA module.
#pragma once

#include "cuda/module.h"

// The module of this installation, lib/graphrnn/graphrnn-cuda.so beside the worker's own bin
// folder, which stays loaded. Fails as GRNN_DEVICE with the reason.
grnn_status worker_load_gpu_module(const grnn_cuda_module **module, grnn_error *error);
