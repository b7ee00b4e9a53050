// Lanczos's recurrence without reorthogonalisation, which keeps two vectors. Rounding makes it find
// a large eigenvalue again and again; a copy on its way there is known by having next to no weight
// in the starting vector (Cullum and Willoughby).
#include "metrics/network_eigenvalues.h"

#include <lapacke.h>
#include <math.h>

#include "base/memory.h"

enum { LEAST_STEPS = 48, MOST_STEPS = 200, MULTIPLIED_EDGES = 1 << 26 };

static void scale(double *vector, int32_t length, double factor) {
    for (int32_t i = 0; i < length; i++)
        vector[i] *= factor;
}

// Fills a tridiagonal matrix and returns its rows: fewer than `steps` if nothing is left to find.
static int tridiagonalize(const grnn_graph *graph, double *current, double *other, int steps,
                          double *diagonal, double *below) {
    grnn_random random = grnn_random_stream(3, GRNN_STREAM_SCORE, 0);
    double square = 0, largest = 0;
    for (int32_t u = 0; u < graph->nodes; u++) {
        current[u] = grnn_random_unit(&random) - 0.25;
        square += current[u] * current[u];
    }
    for (int step = 0; step < steps; step++) {
        scale(current, graph->nodes, 1 / sqrt(square));
        double product = 0, coupling = step ? below[step - 1] : 0;
        for (int32_t u = 0; u < graph->nodes; u++) {
            double sum = -coupling * other[u];
            for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
                sum += current[graph->neighbors[i]];
            other[u] = sum;
            product += sum * current[u];
        }
        square = 0;
        for (int32_t u = 0; u < graph->nodes; u++) {
            double next = other[u] - product * current[u];
            other[u] = current[u];
            current[u] = next;
            square += next * next;
        }
        diagonal[step] = product;
        below[step] = sqrt(square);
        largest = fmax(largest, fmax(fabs(product), below[step]));
        if (below[step] <= 1e-9 * largest)
            return step + 1;
    }
    return steps;
}

grnn_status grnn_leading_eigenvalues(double *values, int count, const grnn_graph *graph,
                                     grnn_error *error) {
    for (int i = 0; i < count; i++)
        values[i] = NAN;
    if (graph->nodes == 0)
        return GRNN_OK;
    GRNN_AUTO_FREE double *vectors = NULL, *modes = NULL;
    GRNN_ALLOCATE(vectors, 2 * (int64_t)graph->nodes, error);
    GRNN_ALLOCATE(modes, (int64_t)MOST_STEPS * MOST_STEPS, error);
    double diagonal[MOST_STEPS], below[MOST_STEPS], scratch[2 * MOST_STEPS];
    int64_t affordable = GRNN_MAX(MULTIPLIED_EDGES / (graph->edges + graph->nodes), LEAST_STEPS);
    int rows = tridiagonalize(graph, vectors, vectors + graph->nodes,
                              (int)GRNN_MIN(affordable, MOST_STEPS), diagonal, below);
    if (LAPACKE_dstev_work(LAPACK_COL_MAJOR, 'V', rows, diagonal, below, modes, rows, scratch) != 0)
        return GRNN_OK;
    double tolerance = 1e-7 * fabs(diagonal[rows - 1]);
    for (int row = rows - 1, found = 0; row >= 0 && found < count; row--) {
        double overlap = modes[(int64_t)row * rows];
        if (overlap * overlap * graph->nodes > 1e-8 &&
            (found == 0 || values[found - 1] - diagonal[row] > tolerance))
            values[found++] = diagonal[row];
    }
    return GRNN_OK;
}
