// The kernel profiles that a score can use. This file needs no LAPACK, so the daemon may link it.
#pragma once

typedef enum {
    GRNN_KERNEL_GRAN,     // Gaussian of the total variation; the default
    GRNN_KERNEL_GRAPHRNN, // Gaussian of the earth mover's distance
    GRNN_KERNEL_RBF,      // Gaussian of the Euclidean distance, median bandwidth, unbiased
    GRNN_KERNEL_COUNT,
} grnn_kernel;

// Ends with NULL, as the choices of an option do.
extern const char *const grnn_kernel_names[GRNN_KERNEL_COUNT + 1];
