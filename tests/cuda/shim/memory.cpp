// Device memory: poisoned at first, ending at a page that nobody may touch, and closed to the host.
#include <cstdlib>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

#include "shim.h"

struct allocation {
    shim_gpu *gpu;
    size_t bytes;
    char *pages;
    size_t page_bytes;
};

static std::map<const char *, allocation> allocations;
static const size_t page = sysconf(_SC_PAGESIZE);

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

void shim_expose_memory(const shim_gpu *gpu, bool is_exposed) {
    for (const auto &[start, each] : allocations)
        if (each.gpu == gpu)
            mprotect(each.pages, each.page_bytes, is_exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void shim_require_on_device(const void *memory, size_t bytes) {
    shim_guard guard(shim_lock);
    const char *start = static_cast<const char *>(memory);
    auto found = allocations.upper_bound(start);
    shim_require(found != allocations.begin() && (--found)->second.gpu == shim_current_gpu() &&
                     start + bytes <= found->first + found->second.bytes,
                 "a range of device memory lies in one allocation on the current GPU");
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    shim_guard guard(shim_lock);
    *total_bytes = shim_current_gpu()->total_bytes;
    *free_bytes = *total_bytes - shim_current_gpu()->used_bytes;
    return cudaGetLastError();
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *) {
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *value) {
    *static_cast<uint64_t *>(value) = 0; // this pool keeps nothing
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    shim_guard guard(shim_lock);
    shim_gpu *gpu = shim_current_gpu();
    if (cudaGetLastError() != cudaSuccess)
        return cudaGetLastError();
    if (bytes > gpu->total_bytes - gpu->used_bytes)
        return cudaErrorMemoryAllocation;
    size_t page_bytes = round_up(bytes, page);
    void *pages = mmap(nullptr, page_bytes + page, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return cudaErrorMemoryAllocation;
    memset(pages, 0xff, page_bytes);
    mprotect(pages, page_bytes + page, PROT_NONE);
    char *start = static_cast<char *>(pages) + page_bytes - round_up(bytes, 256);
    allocations[start] = {gpu, bytes, static_cast<char *>(pages), page_bytes};
    gpu->used_bytes += bytes;
    *memory = start;
    return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t) {
    shim_require(shim_current_gpu()->has_pools, "this GPU has no pools");
    return cudaMalloc(memory, bytes);
}

static void unmap(void *memory) {
    auto found = allocations.find(static_cast<char *>(memory));
    shim_require(found != allocations.end(), "only an allocation is freed, and once");
    found->second.gpu->used_bytes -= found->second.bytes;
    munmap(found->second.pages, found->second.page_bytes + page);
    allocations.erase(found);
}

cudaError_t cudaFree(void *memory) {
    shim_guard guard(shim_lock);
    if (!memory)
        return cudaSuccess;
    shim_finish_streams();
    unmap(memory);
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) {
    return shim_queue(stream, [=] { unmap(memory); });
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) {
    *memory = malloc(bytes);
    return *memory ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFreeHost(void *memory) {
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream) {
    shim_require_on_device(memory, bytes);
    return shim_queue(stream, [=] { memset(memory, value, bytes); });
}

// The host's side is read or written when the stream gets there, whether or not it is pinned.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (kind != cudaMemcpyDeviceToHost)
        shim_require_on_device(to, bytes);
    if (kind != cudaMemcpyHostToDevice)
        shim_require_on_device(from, bytes);
    return shim_queue(stream, [=] { memcpy(to, from, bytes); });
}
