// Draws from a network's scores on the host.
#pragma once

#include <math.h>

#include "base/random.h"

// The offset of what may not be chosen.
#define GRNN_FORBIDDEN (-1e9f)

enum { GRNN_MOST_SCORES = 128 };

// Never one that is forbidden, whatever the scores; at least one must not be.
static inline int32_t grnn_draw_softmax(const float *scores, const float *offsets, int32_t count,
                                        grnn_random *random) {
    float weights[GRNN_MOST_SCORES], highest = -INFINITY, total = 0;
    for (int32_t i = 0; i < count; i++)
        if (offsets[i] > GRNN_FORBIDDEN && scores[i] + offsets[i] > highest)
            highest = scores[i] + offsets[i];
    for (int32_t i = 0; i < count; i++)
        total += weights[i] =
            offsets[i] > GRNN_FORBIDDEN ? expf(scores[i] + offsets[i] - highest) : 0;
    double left = grnn_random_unit(random) * total;
    int32_t chosen = 0;
    for (int32_t i = 0; i < count && left >= 0; i++) {
        chosen = offsets[i] > GRNN_FORBIDDEN ? i : chosen;
        left -= weights[i];
    }
    while (offsets[chosen] <= GRNN_FORBIDDEN)
        chosen++;
    return chosen;
}
