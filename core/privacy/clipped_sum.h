// The Gaussian mechanism on a sum of vectors, one for each unit. Each is cut down to a radius and
// rounded towards zero onto a fine grid, so the sum is exact in any order, and one unit moves it by
// the radius at most. The noise is a discrete Gaussian on that grid.
#pragma once

#include "privacy/noise.h"

// Steps of the grid in one radius.
enum { GRNN_SUM_GRID = 1 << 20 };

typedef struct {
    int64_t size;
    double radius;
    int64_t *totals; // [size], in steps
} grnn_clipped_sum;

grnn_status grnn_clipped_sum_create(grnn_clipped_sum *sum, int64_t size, double radius,
                                    grnn_error *error);
void grnn_clipped_sum_free(grnn_clipped_sum *sum);

// A vector that is not finite adds nothing.
void grnn_clipped_sum_add(grnn_clipped_sum *sum, const float *values);
// Adds the vector that has the whole radius at `index`, as in a histogram.
void grnn_clipped_sum_count(grnn_clipped_sum *sum, int64_t index);
// Empties `part` into a sum of the same shape.
void grnn_clipped_sum_absorb(grnn_clipped_sum *sum, grnn_clipped_sum *part);

// Writes the totals with noise of sigma `multiplier` times the radius, and empties the sum. The
// multiplier is at most GRNN_MOST_MULTIPLIER.
#define GRNN_MOST_MULTIPLIER (GRNN_NOISE_LARGEST_SCALE / GRNN_SUM_GRID)
void grnn_clipped_sum_release(grnn_clipped_sum *sum, grnn_noise *noise, double multiplier,
                              float *values);

// The same without noise, and so only for a sum of public vectors.
void grnn_clipped_sum_take_exact(grnn_clipped_sum *sum, float *values);
