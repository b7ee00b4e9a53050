#pragma once

#include "metrics/spectrum.h"
#include "metrics/walk_matrix.h"

// Adds to `counts` an estimate of the Laplacian eigenvalues of `rows`, which are whole components.
// Linear in their edges, and the same on any number of threads.
grnn_status grnn_density_estimate(const grnn_walk_matrix *matrix, const int32_t *rows,
                                  int32_t row_count, grnn_pool *pool,
                                  double counts[GRNN_SPECTRUM_BINS], grnn_error *error);
