// LAPACK reduces the Laplacian to a tridiagonal matrix. A histogram needs only the number of
// eigenvalues under each edge, which Sturm sequences give much sooner than the values themselves.
#include "metrics/eigenvalues.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "metrics/vectorize.h"

// The second stage of dsytrd_2stage, a documented routine that lapack.h leaves out.
void LAPACK_GLOBAL(dsytrd_sb2st,
                   DSYTRD_SB2ST)(const char *stage1, const char *vect, const char *uplo,
                                 const lapack_int *n, const lapack_int *kd, double *ab,
                                 const lapack_int *ldab, double *d, double *e, double *hous,
                                 const lapack_int *lhous, double *work, const lapack_int *lwork,
                                 lapack_int *info, size_t, size_t, size_t);

typedef enum {
    BAND_ROTATIONS,
    BAND_REFLECTIONS,
    DENSE,
    DENSE_TWO_STAGES,
} method;

typedef struct {
    method method;
    lapack_int rows, band;
    lapack_int stride; // between the columns of `lower`
    double *lower;     // the lower triangle or its band, by column
    double *diagonal;  // [3, rows]: then the subdiagonal, and scratch
} problem;

static void problem_free(problem *task) {
    free(task->lower);
    free(task->diagonal);
}

// Rotations win on thin bands, and a second stage once the dense matrix has left the cache.
static method choose_method(lapack_int rows, lapack_int band) {
    if (band <= 32 && band * 10 < rows)
        return BAND_ROTATIONS;
    if (rows > 400 && band * 8 < rows)
        return BAND_REFLECTIONS;
    return rows < 1500 ? DENSE : DENSE_TWO_STAGES;
}

static grnn_status pose(problem *task, const grnn_walk_matrix *matrix, int32_t start, int32_t end,
                        grnn_error *error) {
    const grnn_graph *pattern = &matrix->pattern;
    task->rows = end - start;
    for (int32_t u = start; u < end; u++)
        for (int64_t i = pattern->offsets[u]; i < pattern->offsets[u + 1]; i++)
            task->band = GRNN_MAX(task->band, pattern->neighbors[i] - u);
    task->method = choose_method(task->rows, task->band);
    bool dense = task->method >= DENSE;
    task->stride = dense ? task->rows : task->band + 1;
    GRNN_ALLOCATE(task->lower, (int64_t)task->rows * task->stride, error);
    GRNN_ALLOCATE(task->diagonal, 3 * (int64_t)task->rows, error);
    for (int32_t u = start; u < end; u++) {
        double *from_diagonal = task->lower + (int64_t)(u - start) * (task->stride + dense);
        from_diagonal[0] = 1;
        for (int64_t i = pattern->offsets[u]; i < pattern->offsets[u + 1]; i++) {
            int32_t v = pattern->neighbors[i];
            if (v > u)
                from_diagonal[v - u] = -matrix->scale[u] * matrix->scale[v];
        }
    }
    return GRNN_OK;
}

// With sizes of -1, only writes the sizes that it needs to `work` and `reflectors`. The reductions
// do not iterate, so they cannot fail on valid arguments.
static void reduce(problem *task, double *work, lapack_int work_size, double *reflectors,
                   lapack_int reflectors_size) {
    double *diagonal = task->diagonal, *below = diagonal + task->rows, *spare = below + task->rows;
    lapack_int info;
    switch (task->method) {
    case BAND_ROTATIONS:
        if (work_size >= 0)
            LAPACKE_dsbtrd_work(LAPACK_COL_MAJOR, 'N', 'L', task->rows, task->band, task->lower,
                                task->stride, diagonal, below, reflectors, 1, spare);
        break;
    case BAND_REFLECTIONS:
        LAPACK_GLOBAL(dsytrd_sb2st, DSYTRD_SB2ST)
        ("N", "N", "L", &task->rows, &task->band, task->lower, &task->stride, diagonal, below,
         reflectors, &reflectors_size, work, &work_size, &info, 1, 1, 1);
        break;
    case DENSE:
        LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', task->rows, task->lower, task->stride, diagonal,
                            below, spare, work, work_size);
        break;
    case DENSE_TWO_STAGES:
        LAPACK_dsytrd_2stage("N", "L", &task->rows, task->lower, &task->stride, diagonal, below,
                             spare, reflectors, &reflectors_size, work, &work_size, &info);
        break;
    }
}

// The eigenvalues under x are as many as the negative pivots of T - xI. A zero pivot makes the next
// one infinite, which counts rightly; the tiny term keeps 0 / 0 out.
GRNN_VECTORIZED static void count_by_pivots(const double *diagonal, const double *below,
                                            int32_t rows, double *counts) {
    double edges[GRNN_SPECTRUM_BINS], pivots[GRNN_SPECTRUM_BINS], under[GRNN_SPECTRUM_BINS] = {0};
    for (int bin = 0; bin < GRNN_SPECTRUM_BINS; bin++) {
        edges[bin] = grnn_spectrum_edge(bin);
        pivots[bin] = 1;
    }
    for (int32_t row = 0; row < rows; row++) {
        double coupling = (row ? below[row - 1] * below[row - 1] : 0) + 1e-200;
        for (int bin = 0; bin < GRNN_SPECTRUM_BINS; bin++) {
            pivots[bin] = diagonal[row] - edges[bin] - coupling / pivots[bin];
            under[bin] += 0.5 - copysign(0.5, pivots[bin]);
        }
    }
    for (int bin = 0; bin < GRNN_SPECTRUM_BINS; bin++)
        counts[bin] += (bin + 1 < GRNN_SPECTRUM_BINS ? under[bin + 1] : rows) - under[bin];
}

grnn_status grnn_eigenvalues_count(const grnn_walk_matrix *matrix, int32_t component,
                                   double counts[GRNN_SPECTRUM_BINS], grnn_error *error) {
    GRNN_AUTO(problem) task = {0};
    GRNN_TRY(pose(&task, matrix, matrix->starts[component], matrix->starts[component + 1], error));
    double work_wanted = 1, reflectors_wanted = 1;
    reduce(&task, &work_wanted, -1, &reflectors_wanted, -1);
    lapack_int work_size = (lapack_int)work_wanted, reflectors_size = (lapack_int)reflectors_wanted;
    GRNN_AUTO_FREE double *work = NULL;
    GRNN_ALLOCATE(work, (int64_t)work_size + reflectors_size, error);
    reduce(&task, work, work_size, work + work_size, reflectors_size);
    count_by_pivots(task.diagonal, task.diagonal + task.rows, task.rows, counts);
    return GRNN_OK;
}
