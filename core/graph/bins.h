// Bins for degrees and other counts.
#pragma once

#include <stdint.h>

// Counts below 16 have a bin each, and each doubling from there has four.
enum { GRNN_EXACT_BINS = 16, GRNN_MOST_BINS = 128 };

static inline int32_t grnn_bin_of(int64_t count) {
    if (count < GRNN_EXACT_BINS)
        return (int32_t)count;
    int32_t octave = 63 - __builtin_clzll(count);
    return 4 * octave + (int32_t)(count >> (octave - 2)) - 4;
}

static inline int64_t grnn_bin_start(int32_t bin) {
    return bin < GRNN_EXACT_BINS ? bin : (int64_t)(4 + bin % 4) << (bin / 4 - 2);
}
