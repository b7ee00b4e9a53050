// The CPU backend under every instruction set that this processor has.
#include <cblas.h>

#include "check.h"
#include "conformance/conformance.h"
#include "cpu/cpu.h"

// AVX-512's tile shapes in portable code, so that every machine tests them.
extern const grnn_cpu_kernels grnn_kernels_wide;

static uint64_t run(const grnn_cpu_kernels *kernels, int threads) {
    grnn_pool *pool;
    grnn_backend *backend;
    CHECK_OK(grnn_pool_create(&pool, threads, &failure));
    CHECK_OK(grnn_cpu_open(&backend, kernels, pool, &failure));
    uint64_t hash = conformance_run(backend);
    printf("conforms: %s\n", backend->name);
    backend->table->close(backend);
    grnn_pool_destroy(pool);
    return hash;
}

int main(void) {
    openblas_set_num_threads(1);
    for (int rank = 0; grnn_cpu_kernels_at(rank); rank++)
        CHECK(run(grnn_cpu_kernels_at(rank), 1) == run(grnn_cpu_kernels_at(rank), 3));
    run(&grnn_kernels_wide, 2);
}
