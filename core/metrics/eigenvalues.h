#pragma once

#include "metrics/spectrum.h"
#include "metrics/walk_matrix.h"

// Adds the Laplacian eigenvalues of one component to the bins of `counts`. Time is rows^2 times the
// bandwidth, and memory rows times the bandwidth. OpenBLAS should be set to one thread.
grnn_status grnn_eigenvalues_count(const grnn_walk_matrix *matrix, int32_t component,
                                   double counts[GRNN_SPECTRUM_BINS], grnn_error *error);
