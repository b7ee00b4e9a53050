// Device memory and transfers. Nothing here waits for another context's stream.
#include <sched.h>
#include <string.h>

#include "entries.h"

constexpr int64_t STAGING_HALF_BYTES = 1 << 20;

// Waking a sleeper can cost as much as a small update or a turn of walks, so a wait polls first.
constexpr double POLL_SECONDS = 2e-3;

// What the sampler's requests take together, beside its models. Its pool holds on to this much.
constexpr int64_t REQUEST_BYTES = 320 << 20;

// An allowance for the CUDA contexts of the workers that share a GPU.
constexpr int64_t DRIVER_BYTES = 2LL << 30;

static bool open_pool(cuda_context *gpu) {
    int has_pools, may_wait = false;
    uint64_t kept_bytes = gpu->settings.is_sampler ? REQUEST_BYTES : 0;
    if (!check(gpu, cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported,
                                           gpu->settings.gpu)))
        return false;
    return !has_pools ||
           (check(gpu, cudaDeviceGetDefaultMemPool(&gpu->pool, gpu->settings.gpu)) &&
            check(gpu, cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolAttrReleaseThreshold,
                                               &kept_bytes)) &&
            check(gpu, cudaMemPoolSetAttribute(gpu->pool, cudaMemPoolReuseAllowInternalDependencies,
                                               &may_wait)));
}

// A thread that waits for one of these sleeps, where a wait for a stream would spin.
static bool open_event(cuda_context *gpu, cudaEvent_t *event) {
    return check(gpu,
                 cudaEventCreateWithFlags(event, cudaEventBlockingSync | cudaEventDisableTiming));
}

bool cuda_open_memory(cuda_context *gpu) {
    return open_pool(gpu) && open_event(gpu, &gpu->finished) &&
           open_event(gpu, &gpu->half_read[0]) && open_event(gpu, &gpu->half_read[1]) &&
           check(gpu, cudaMallocHost((void **)&gpu->staging, 2 * STAGING_HALF_BYTES));
}

void cuda_close_memory(cuda_context *gpu) {
    cudaEvent_t events[] = {gpu->finished, gpu->half_read[0], gpu->half_read[1]};
    for (cudaEvent_t event : events)
        if (event)
            cudaEventDestroy(event);
    if (gpu->staging)
        cudaFreeHost(gpu->staging);
}

static int64_t pool_bytes(cuda_context *gpu, cudaMemPoolAttr attribute) {
    uint64_t bytes = 0;
    if (gpu->pool)
        check(gpu, cudaMemPoolGetAttribute(gpu->pool, attribute, &bytes));
    return (int64_t)bytes;
}

// In bytes, less what is left to the sampler.
struct memory_room {
    int64_t now, at_best;
};

static memory_room measure_room(cuda_context *gpu) {
    size_t free_bytes, total_bytes;
    // After a fault nothing is too large: the next allocation reports the true cause.
    if (!enter(gpu) || !check(gpu, cudaMemGetInfo(&free_bytes, &total_bytes)))
        return {INT64_MAX, INT64_MAX};
    int64_t total = (int64_t)total_bytes, budget = gpu->settings.resident_bytes;
    int64_t kept = REQUEST_BYTES + (budget ? budget : total / 4);
    return {(int64_t)free_bytes + pool_bytes(gpu, cudaMemPoolAttrReservedMemCurrent) -
                pool_bytes(gpu, cudaMemPoolAttrUsedMemCurrent) - kept,
            total - GRNN_MIN(DRIVER_BYTES, total / 4) - kept};
}

// What a job may plan on, in any worker. Not what is free now: a job is planned while others run,
// and its plan must not depend on them.
int64_t cuda_available_bytes(grnn_backend *backend) {
    int64_t bytes = measure_room(context_of(backend)).at_best;
    return GRNN_MAX(bytes, 0);
}

grnn_status cuda_allocate(grnn_backend *backend, int64_t bytes, void **memory, grnn_error *error) {
    cuda_context *gpu = context_of(backend);
    bool is_allowed = gpu->settings.is_sampler || bytes <= measure_room(gpu).now;
    size_t size = GRNN_MAX(bytes, 1);
    if (is_allowed && enter(gpu))
        check(gpu,
              gpu->pool ? cudaMallocAsync(memory, size, gpu->stream) : cudaMalloc(memory, size));
    grnn_status status = take_failure(gpu, error);
    if (!is_allowed || status == GRNN_NO_MEMORY)
        return GRNN_FAIL(error, GRNN_NO_MEMORY, "GPU %d is out of memory: %jd bytes wanted",
                         gpu->settings.gpu, bytes);
    return status;
}

// This must happen after a failure too, so it does not `enter`.
void cuda_release(grnn_backend *backend, void *memory) {
    cuda_context *gpu = context_of(backend);
    if (memory && check(gpu, cudaSetDevice(gpu->settings.gpu)))
        check(gpu, gpu->pool ? cudaFreeAsync(memory, gpu->stream) : cudaFree(memory));
}

void cuda_clear(grnn_backend *backend, void *memory, int64_t bytes) {
    cuda_context *gpu = context_of(backend);
    if (bytes > 0 && enter(gpu))
        check(gpu, cudaMemsetAsync(memory, 0, bytes, gpu->stream));
}

static bool transfer(cuda_context *gpu, void *to, const void *from, int64_t bytes,
                     cudaMemcpyKind kind) {
    return enter(gpu) &&
           (bytes == 0 || check(gpu, cudaMemcpyAsync(to, from, bytes, kind, gpu->stream)));
}

void cuda_copy(grnn_backend *backend, void *to, const void *from, int64_t bytes) {
    transfer(context_of(backend), to, from, bytes, cudaMemcpyDeviceToDevice);
}

static bool wait_for(cuda_context *gpu, cudaEvent_t event) {
    for (double end = grnn_seconds() + POLL_SECONDS; grnn_seconds() < end; sched_yield()) {
        cudaError_t status = cudaEventQuery(event);
        if (status != cudaErrorNotReady)
            return check(gpu, status);
        cudaGetLastError(); // not being ready is no error
    }
    return check(gpu, cudaEventSynchronize(event));
}

static bool switch_halves(cuda_context *gpu) {
    if (!check(gpu, cudaEventRecord(gpu->half_read[gpu->staging_half], gpu->stream)) ||
        !wait_for(gpu, gpu->half_read[!gpu->staging_half]))
        return false;
    gpu->staging_half = !gpu->staging_half;
    gpu->staged_bytes = 0;
    return true;
}

void cuda_upload(grnn_backend *backend, void *to, const void *host, int64_t bytes) {
    cuda_context *gpu = context_of(backend);
    for (int64_t done = 0; done < bytes && enter(gpu);) {
        int64_t piece = GRNN_MIN(bytes - done, STAGING_HALF_BYTES);
        if (gpu->staged_bytes + piece > STAGING_HALF_BYTES && !switch_halves(gpu))
            return;
        char *staged = gpu->staging + gpu->staging_half * STAGING_HALF_BYTES + gpu->staged_bytes;
        memcpy(staged, (const char *)host + done, piece);
        transfer(gpu, (char *)to + done, staged, piece, cudaMemcpyHostToDevice);
        gpu->staged_bytes += GRNN_CEIL_DIV(piece, GRNN_ALIGNMENT) * GRNN_ALIGNMENT;
        done += piece;
    }
}

// Also after a failure, since the caller may free what the queued work still reads.
static bool finish_stream(cuda_context *gpu) {
    gpu->staged_bytes = 0;
    return check(gpu, cudaSetDevice(gpu->settings.gpu)) &&
           check(gpu, cudaEventRecord(gpu->finished, gpu->stream)) && wait_for(gpu, gpu->finished);
}

// The stream has read every earlier upload by the time that it writes here, so both halves serve.
grnn_status cuda_download(grnn_backend *backend, void *host, const void *from, int64_t bytes,
                          grnn_error *error) {
    cuda_context *gpu = context_of(backend);
    int64_t done = 0;
    do {
        int64_t piece = GRNN_MIN(bytes - done, 2 * STAGING_HALF_BYTES);
        bool is_queued =
            transfer(gpu, gpu->staging, (const char *)from + done, piece, cudaMemcpyDeviceToHost);
        if (!finish_stream(gpu) || !is_queued || piece == 0)
            break;
        memcpy((char *)host + done, gpu->staging, piece);
        done += piece;
    } while (done < bytes);
    return take_failure(gpu, error);
}
