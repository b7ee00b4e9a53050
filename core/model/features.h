// How counts are shown to a network.
#pragma once

#include <stdint.h>

// Half of log2(1 + x), by straight lines between the powers of two: all that a feature needs.
static inline float grnn_size_of(float x) {
    union {
        float value;
        int32_t bits;
    } number = {1 + x};
    return (float)(number.bits - 0x3f800000) * 0x1p-24f;
}
