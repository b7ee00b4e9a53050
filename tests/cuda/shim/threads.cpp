// Runs a kernel, a block at a time, with a fiber for each thread. A thread runs until it has to
// wait, and the latest to be woken runs next, so threads drift as far apart as their barriers
// allow. The order of blocks and threads changes from one launch to the next: a race then shows as
// a wrong or changing result.
#include <algorithm>
#include <map>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

#include "base/random.h"
#include "shim.h"

constexpr unsigned WARP = 32, MOST_THREADS = 1024, BARRIERS = 16, HOST = MOST_THREADS;
constexpr size_t STACK_BYTES = (64 << 10) + 320; // odd, or all stacks would share cache sets
constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10, CANARY_BYTES = 4096;
constexpr unsigned char POISON = 0xff;

dim3 threadIdx, blockIdx, blockDim, gridDim;
float4 block_memory[(256 << 10) / sizeof(float4)];

struct thread_list {
    unsigned count;
    unsigned threads[MOST_THREADS];
};

struct meeting {
    int line;
    thread_list waiting;
};

struct warp {
    meeting lanes;
    unsigned turn;
    uint64_t values[2][WARP]; // a lane may give its next value before another has read this one
};

static void *places[MOST_THREADS + 1][5]; // where each fiber goes on, and the host
static unsigned fibers, running = HOST, unfinished;
static thread_list ready;
static meeting barriers[BARRIERS];
static warp warps[MOST_THREADS / WARP];
static const std::function<void()> *body;
static grnn_random chance;
static std::map<std::pair<const shim_gpu *, const void *>, size_t> allowed_shared_bytes;

// swapcontext would make a system call each time.
__attribute__((noinline)) static void jump_to(unsigned fiber) {
    threadIdx.x = running = fiber;
    __builtin_longjmp(places[fiber], 1);
}

__attribute__((noinline)) static void switch_to(unsigned fiber) {
    if (__builtin_setjmp(places[running]) == 0)
        jump_to(fiber);
}

static void yield() {
    shim_require(ready.count > 0 || unfinished == 0,
                 "every thread reaches each barrier or shuffle");
    switch_to(ready.count > 0 ? ready.threads[--ready.count] : HOST);
}

static void run_fiber() {
    switch_to(HOST);
    for (;;) {
        (*body)();
        unfinished--;
        yield();
    }
}

__attribute__((noinline)) static void add_fiber() {
    static void *stacks = mmap(nullptr, MOST_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static ucontext_t start;
    getcontext(&start);
    start.uc_stack = {static_cast<char *>(stacks) + fibers * STACK_BYTES, 0, STACK_BYTES};
    makecontext(&start, run_fiber, 0);
    running = fibers++;
    if (__builtin_setjmp(places[HOST]) == 0)
        setcontext(&start);
}

// From a random one, forwards or backwards.
static void wake(thread_list &list) {
    uint64_t draw = grnn_random_next(&chance);
    unsigned *woken = ready.threads + ready.count;
    std::rotate_copy(list.threads, list.threads + draw / 2 % list.count, list.threads + list.count,
                     woken);
    if (draw % 2)
        std::reverse(woken, woken + list.count);
    ready.count += list.count;
    list.count = 0;
}

static void meet(meeting &place, unsigned threads, int line) {
    shim_require(place.waiting.count == 0 || place.line == line, "threads meet at the same call");
    place.line = line;
    place.waiting.threads[place.waiting.count++] = running;
    if (place.waiting.count == threads)
        wake(place.waiting);
    yield();
}

void __barrier_sync_count(unsigned barrier, unsigned threads, int line) {
    shim_require(barrier < BARRIERS && threads % WARP == 0, "a barrier exists, and takes warps");
    meet(barriers[barrier], threads, line);
}

const uint64_t *shim_exchange(unsigned mask, uint64_t value, int line) {
    shim_require(mask == ~0U, "the whole warp takes part");
    warp &own = warps[running / WARP];
    uint64_t *values = own.values[own.turn++ / WARP % 2];
    values[running % WARP] = value;
    meet(own.lanes, WARP, line);
    return values;
}

unsigned __ballot_sync(unsigned mask, int vote, int line) {
    const uint64_t *votes = shim_exchange(mask, vote != 0, line);
    unsigned ballot = 0;
    for (unsigned lane = 0; lane < WARP; lane++)
        ballot |= (unsigned)votes[lane] << lane;
    return ballot;
}

static void run_block(size_t shared_bytes) {
    auto *shared = reinterpret_cast<unsigned char *>(block_memory);
    memset(shared, POISON, shared_bytes + CANARY_BYTES);
    static thread_list all;
    for (unfinished = 0; unfinished < blockDim.x; unfinished++)
        all.threads[all.count++] = unfinished;
    wake(all);
    yield();
    shim_require(std::count(shared + shared_bytes, shared + shared_bytes + CANARY_BYTES, POISON) ==
                     CANARY_BYTES,
                 "a block stays inside its shared memory");
}

static void run_grid(const cudaLaunchConfig_t &config, const std::function<void()> &thread) {
    gridDim = config.gridDim;
    blockDim = config.blockDim;
    body = &thread;
    while (fibers < blockDim.x)
        add_fiber();
    std::vector<int32_t> order(gridDim.x);
    grnn_random_permutation(&chance, order.data(), (int32_t)gridDim.x);
    for (int32_t block : order) {
        blockIdx.x = block;
        run_block(config.dynamicSmemBytes);
    }
}

cudaError_t shim_allow_shared(const void *kernel, int bytes) {
    shim_guard guard(shim_lock);
    const shim_gpu *gpu = shim_current_gpu();
    shim_require((size_t)bytes <= gpu->properties.sharedMemPerBlockOptin,
                 "a kernel asks for no more shared memory than the GPU has");
    allowed_shared_bytes[{gpu, kernel}] = bytes;
    return cudaSuccess;
}

cudaError_t shim_launch(const cudaLaunchConfig_t &config, const void *kernel,
                        const std::function<void()> &thread) {
    shim_guard guard(shim_lock);
    unsigned blocks = config.gridDim.x, threads = config.blockDim.x;
    shim_require(blocks > 0 && blocks <= INT32_MAX, "a grid has from 1 to 2^31 - 1 blocks");
    shim_require(threads > 0 && threads <= MOST_THREADS && threads % WARP == 0,
                 "a block has from 1 to 32 whole warps");
    shim_require(
        config.dynamicSmemBytes <=
            std::max(DEFAULT_SHARED_BYTES, allowed_shared_bytes[{shim_current_gpu(), kernel}]),
        "shared memory above 48 KB is asked for first");
    return shim_queue_computation(config.stream, [=] { run_grid(config, thread); });
}
