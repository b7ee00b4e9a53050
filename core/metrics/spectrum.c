#include "metrics/spectrum.h"

#include <string.h>

#include "base/memory.h"
#include "metrics/density.h"
#include "metrics/eigenvalues.h"
#include "metrics/walk_matrix.h"

// Up to this size the exact solver costs a node no more than the estimate does.
enum { SMALL_COMPONENT_NODES = 500 };

grnn_status grnn_spectrum_histogram(const grnn_graph *graph, grnn_pool *pool,
                                    double counts[GRNN_SPECTRUM_BINS], bool *estimated,
                                    grnn_error *error) {
    GRNN_AUTO(grnn_walk_matrix) matrix = {0};
    GRNN_TRY(grnn_walk_matrix_build(&matrix, graph, error));
    memset(counts, 0, GRNN_SPECTRUM_BINS * sizeof *counts);
    counts[0] = matrix.isolated;
    counts[GRNN_SPECTRUM_BINS / 2] = matrix.twins;

    GRNN_AUTO_FREE int32_t *rows_left = NULL;
    GRNN_ALLOCATE(rows_left, matrix.pattern.nodes, error);
    int32_t left = 0;
    for (int32_t i = 0; i < matrix.components; i++) {
        int32_t start = matrix.starts[i], end = matrix.starts[i + 1];
        if (graph->nodes <= GRNN_EXACT_SPECTRUM_NODES || end - start <= SMALL_COMPONENT_NODES)
            GRNN_TRY(grnn_eigenvalues_count(&matrix, i, counts, error));
        else
            for (int32_t row = start; row < end; row++)
                rows_left[left++] = row;
    }
    *estimated = left > 0;
    return left ? grnn_density_estimate(&matrix, rows_left, left, pool, counts, error) : GRNN_OK;
}
