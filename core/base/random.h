// Counter-based random numbers. A draw depends only on its key and counter, so work can be split
// over threads or devices, or resumed, without changing a bit. Not for secrets.
#pragma once

#include <stdint.h>

// For formulas that the host and the GPU share.
#ifdef __CUDACC__
#define GRNN_SHARED static inline __host__ __device__
#else
#define GRNN_SHARED static inline
#endif

// The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit.
GRNN_SHARED uint64_t grnn_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31);
}

// Draw number `counter` under `key`. A draw is also a good key for a stream of its own.
GRNN_SHARED uint64_t grnn_random_at(uint64_t key, uint64_t counter) {
    return grnn_mix(grnn_mix(key) + (counter + 1) * 0x9e3779b97f4a7c15ULL);
}

typedef struct {
    uint64_t key, counter;
} grnn_random;

// Independent uses of one user's seed.
typedef enum {
    GRNN_STREAM_GENERATE,
    GRNN_STREAM_HOLDOUT,
    GRNN_STREAM_SCORE,
    GRNN_STREAM_WEIGHTS,
    GRNN_STREAM_WINDOW,
    GRNN_STREAM_BATCH,
    GRNN_STREAM_SAMPLE,
    GRNN_STREAM_RELABEL,
    GRNN_STREAM_DEAL,
    GRNN_STREAM_VALIDATION,
    GRNN_STREAM_WALK,
    GRNN_STREAM_CALIBRATION,
    GRNN_STREAM_MATCHING,
    GRNN_STREAM_SIGNATURE,
    GRNN_STREAM_REFINEMENT,
    GRNN_STREAM_REDRAW,
    GRNN_STREAM_SMOOTH,
    GRNN_STREAM_REPORT,
    GRNN_STREAM_NETWORK,
    GRNN_STREAM_ATTRIBUTES,
} grnn_stream;

// The stream of item `index` (a graph, an update) for one use of `seed`.
GRNN_SHARED grnn_random grnn_random_stream(uint64_t seed, grnn_stream use, uint64_t index) {
    grnn_random random = {grnn_random_at(grnn_random_at(seed, use), index), 0};
    return random;
}

GRNN_SHARED uint64_t grnn_random_next(grnn_random *random) {
    return grnn_random_at(random->key, random->counter++);
}

// Uniform on [0, 1).
GRNN_SHARED double grnn_random_unit(grnn_random *random) {
    return (double)(grnn_random_next(random) >> 11) * 0x1p-53;
}

// Uniform on [0, bound), for a positive bound.
GRNN_SHARED int64_t grnn_random_below(grnn_random *random, int64_t bound) {
    return (int64_t)(((unsigned __int128)grnn_random_next(random) * (uint64_t)bound) >> 64);
}

GRNN_SHARED void grnn_random_shuffle(grnn_random *random, int32_t *items, int64_t count) {
    for (int64_t i = count - 1; i > 0; i--) {
        int64_t j = grnn_random_below(random, i + 1);
        int32_t moved = items[i];
        items[i] = items[j];
        items[j] = moved;
    }
}

// Fills `items` with 0 to count - 1 in random order.
GRNN_SHARED void grnn_random_permutation(grnn_random *random, int32_t *items, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        items[i] = i;
    grnn_random_shuffle(random, items, count);
}
