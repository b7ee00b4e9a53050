// GPUs, streams, events and faults.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <set>
#include <sstream>
#include <unistd.h>
#include <vector>

#include "shim.h"

struct shim_stream {
    shim_gpu *gpu;
    std::deque<std::function<void()>> waiting;
    uint64_t finished = 0;
};

struct shim_event {
    shim_stream *stream = nullptr;
    uint64_t position = 0;
};

std::recursive_mutex shim_lock;
static thread_local shim_gpu *current_gpu;
static std::set<shim_stream *> streams;
static cudaError_t fault; // lasts, as a real one does

// The small one makes every kernel loop, even over a test's few rows.
static const shim_gpu kinds[] = {
    {"small", {"emulated small GPU", 8, 6, 2, 99 << 10}, 4ULL << 30, true},
    {"t4", {"emulated T4", 7, 5, 40, 64 << 10}, 15ULL << 30, false},
    {"h100", {"emulated H100", 9, 0, 132, 227 << 10}, 80ULL << 30, true},
};

static std::vector<shim_gpu> read_gpus() {
    const char *setting = getenv("GRNN_EMULATED_GPUS");
    std::istringstream list(setting ? setting : "small");
    std::vector<shim_gpu> found;
    for (std::string key; std::getline(list, key, ',');)
        for (const shim_gpu &kind : kinds)
            if (key == kind.key)
                found.push_back(kind);
    return found;
}

static std::vector<shim_gpu> gpus = read_gpus();

void shim_require(bool is_kept, const char *rule) {
    if (is_kept)
        return;
    fprintf(stderr, "emulated CUDA: broken rule: %s\n", rule);
    abort();
}

const char *cudaGetErrorString(cudaError_t status) {
    static const char *const texts[] = {
        "no error",          "out of memory", "no device is detected", "invalid device ordinal",
        "an injected fault", "not ready"};
    return texts[status];
}

cudaError_t cudaGetLastError() {
    shim_guard guard(shim_lock);
    return fault;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = gpus.empty() ? 12345 : (int)gpus.size();
    return gpus.empty() ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu) {
    if (gpu < 0 || gpu >= (int)gpus.size())
        return cudaErrorInvalidDevice;
    current_gpu = &gpus[gpu];
    return cudaSuccess;
}

shim_gpu *shim_current_gpu() {
    shim_require(current_gpu, "a thread chooses its GPU before it uses one");
    return current_gpu;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int gpu) {
    *properties = gpus.at(gpu).properties;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int gpu) {
    *value = gpus.at(gpu).has_pools;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int gpu) {
    *pool = &gpus.at(gpu);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *lowest, int *highest) {
    *lowest = 0;
    *highest = -5;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned, int) {
    shim_guard guard(shim_lock);
    *stream = new shim_stream{shim_current_gpu(), {}};
    streams.insert(*stream);
    return cudaSuccess;
}

cudaError_t shim_queue(cudaStream_t stream, std::function<void()> work) {
    shim_guard guard(shim_lock);
    shim_require(stream && stream->gpu == shim_current_gpu(),
                 "work goes on a stream of the current GPU");
    stream->waiting.push_back(std::move(work));
    return fault;
}

cudaError_t shim_queue_computation(cudaStream_t stream, const std::function<void()> &work) {
    return shim_queue(stream, [=] {
        static long count;
        const char *trigger = getenv("GRNN_EMULATED_FAULT"), *skip = getenv("GRNN_EMULATED_SKIP");
        if (trigger && unlink(trigger) == 0)
            fault = cudaErrorIllegalAddress;
        else if (!skip || ++count != strtol(skip, nullptr, 10))
            work();
    });
}

static cudaError_t run_until(shim_stream *stream, uint64_t position) {
    shim_guard guard(shim_lock);
    if (stream->finished >= position)
        return fault;
    shim_expose_memory(stream->gpu, true);
    for (; stream->finished < position; stream->finished++, stream->waiting.pop_front())
        if (fault == cudaSuccess)
            stream->waiting.front()();
    shim_expose_memory(stream->gpu, false);
    return fault;
}

static uint64_t end_of(const shim_stream *stream) {
    return stream->finished + stream->waiting.size();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    shim_guard guard(shim_lock);
    return run_until(stream, end_of(stream));
}

void shim_finish_streams() {
    for (shim_stream *stream : streams)
        cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    shim_guard guard(shim_lock);
    shim_require(stream->waiting.empty(), "a stream is idle when it is destroyed");
    streams.erase(stream);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
    *event = new shim_event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    shim_guard guard(shim_lock);
    cudaError_t status = shim_queue(stream, [] {});
    *event = {stream, end_of(stream)};
    return status;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return event->stream ? run_until(event->stream, event->position) : cudaSuccess;
}

// Some events are never ready until they are waited for, and the others are at once.
cudaError_t cudaEventQuery(cudaEvent_t event) {
    return event->position % 8 == 7 ? cudaErrorNotReady : cudaEventSynchronize(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}
