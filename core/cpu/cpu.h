// The CPU backend.
#pragma once

#include "base/pool.h"
#include "compute/backend.h"

// The inner loops, compiled for one instruction set.
typedef struct grnn_cpu_kernels grnn_cpu_kernels;

// The sets that this processor can run, fastest first; NULL past the last, which is portable code.
const grnn_cpu_kernels *grnn_cpu_kernels_at(int rank);

// The backend borrows `pool`, and calls BLAS from its threads: make BLAS single-threaded first.
grnn_status grnn_cpu_open(grnn_backend **backend, const grnn_cpu_kernels *kernels, grnn_pool *pool,
                          grnn_error *error);
