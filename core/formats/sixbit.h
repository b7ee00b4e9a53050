// What graph6 and sparse6 share: each character holds six bits, high bit first, plus 63.
#pragma once

#include <stdint.h>

enum { GRNN_SIXBIT_BIAS = 63, GRNN_SIXBIT_ONES = 63 };

// The bits of a node number in sparse6. As in networkx, a single node takes one.
static inline int grnn_sparse6_width(int64_t nodes) {
    int width = 1;
    while (((int64_t)1 << width) < nodes)
        width++;
    return width;
}
