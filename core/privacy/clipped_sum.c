#include "privacy/clipped_sum.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

// Far more than the rounding of a norm can come to.
#define MARGIN 1e-7

grnn_status grnn_clipped_sum_create(grnn_clipped_sum *sum, int64_t size, double radius,
                                    grnn_error *error) {
    *sum = (grnn_clipped_sum){.size = size, .radius = radius};
    GRNN_ALLOCATE(sum->totals, size, error);
    return GRNN_OK;
}

void grnn_clipped_sum_free(grnn_clipped_sum *sum) {
    free(sum->totals);
    *sum = (grnn_clipped_sum){0};
}

void grnn_clipped_sum_add(grnn_clipped_sum *sum, const float *values) {
    double squares = 0;
    for (int64_t i = 0; i < sum->size; i++)
        squares += (double)values[i] * values[i];
    if (!isfinite(squares))
        return;
    double scale = (1 - MARGIN) * GRNN_SUM_GRID / fmax(sqrt(squares), sum->radius);
    for (int64_t i = 0; i < sum->size; i++)
        sum->totals[i] += (int32_t)(scale * values[i]);
}

void grnn_clipped_sum_count(grnn_clipped_sum *sum, int64_t index) {
    sum->totals[index] += GRNN_SUM_GRID;
}

void grnn_clipped_sum_absorb(grnn_clipped_sum *sum, grnn_clipped_sum *part) {
    for (int64_t i = 0; i < sum->size; i++) {
        sum->totals[i] += part->totals[i];
        part->totals[i] = 0;
    }
}

void grnn_clipped_sum_release(grnn_clipped_sum *sum, grnn_noise *noise, double multiplier,
                              float *values) {
    for (int64_t i = 0; i < sum->size; i++)
        sum->totals[i] += grnn_noise_discrete_gaussian(noise, multiplier * GRNN_SUM_GRID);
    grnn_clipped_sum_take_exact(sum, values);
}

void grnn_clipped_sum_take_exact(grnn_clipped_sum *sum, float *values) {
    for (int64_t i = 0; i < sum->size; i++) {
        values[i] = (float)((double)sum->totals[i] * sum->radius / GRNN_SUM_GRID);
        sum->totals[i] = 0;
    }
}
