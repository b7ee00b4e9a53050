#include "model/waves.h"

#include <stdatomic.h>

#include "base/memory.h"

// On the CPU a wave is one graph, which stays in the cache. A GPU needs many to be busy, within the
// memory that training leaves to a request. A lane runs waves one after another, and large drafts
// get fewer lanes, so that memory does not grow with the cores.
enum { MOST_GPU_WAVE = 64, MOST_GPU_LANES = 8, GPU_BYTES = 256 << 20, CPU_BYTES = 1 << 30 };

typedef struct {
    const grnn_sampling *sampling;
    grnn_wave_filler *fill;
    int64_t size;
    _Atomic int64_t next, nodes, edges;
} wave_job;

grnn_profile grnn_wave_size(const grnn_sampling *wave) {
    grnn_profile size = {0};
    for (const grnn_draft *draft = wave->drafts; draft < wave->drafts + wave->count; draft++)
        size = (grnn_profile){size.nodes + draft->nodes, size.edges + draft->edges.count};
    return size;
}

static grnn_status run_wave(wave_job *job, int64_t first, grnn_error *error) {
    grnn_sampling wave = *job->sampling;
    wave.drafts += first;
    wave.count = GRNN_MIN(job->size, wave.count - first);
    GRNN_TRY(wave.backend->table->fork(wave.backend, &wave.backend, error));
    grnn_status status = job->fill(&wave, error);
    wave.backend->table->close(wave.backend);
    GRNN_TRY(status);
    grnn_progress_add(wave.progress, (double)wave.count / (double)job->sampling->count);
    grnn_profile size = grnn_wave_size(&wave);
    int64_t nodes = atomic_fetch_add(&job->nodes, size.nodes) + size.nodes;
    int64_t edges = atomic_fetch_add(&job->edges, size.edges) + size.edges;
    return GRNN_MAX(nodes, edges) > wave.edge_limit ? grnn_fail_sample_size(wave.edge_limit, error)
                                                    : GRNN_OK;
}

static grnn_status run_lane(void *context, int64_t, grnn_error *error) {
    wave_job *job = context;
    for (int64_t first; (first = atomic_fetch_add(&job->next, job->size)) < job->sampling->count;)
        if (run_wave(job, first, error) != GRNN_OK) {
            job->next = job->sampling->count; // which stops the other lanes
            return error->status;
        }
    return GRNN_OK;
}

grnn_status grnn_sample_in_waves(const grnn_sampling *sampling, int64_t draft_bytes,
                                 grnn_wave_filler *fill, grnn_error *error) {
    bool is_on_cpu = sampling->backend->device == GRNN_DEVICE_CPU;
    int64_t drafts = GRNN_MAX((is_on_cpu ? CPU_BYTES : GPU_BYTES) / draft_bytes, 1);
    int64_t lanes =
        GRNN_MIN(drafts, is_on_cpu ? grnn_pool_threads(sampling->pool) : MOST_GPU_LANES);
    wave_job job = {sampling, fill,
                    .size = is_on_cpu ? 1 : GRNN_MIN(drafts / lanes, MOST_GPU_WAVE)};
    lanes = GRNN_MIN(lanes, GRNN_CEIL_DIV(sampling->count, job.size));
    return grnn_parallel_try(sampling->pool, lanes, run_lane, &job, error);
}
