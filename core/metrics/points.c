#include "metrics/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "metrics/vectorize.h"

// Returns the width that the sets need, and marks their bins in `used` if it is given.
static int64_t visit_bins(const grnn_graph_set *sets, int set_count, grnn_statistic statistic,
                          int32_t *used) {
    int64_t width = 0;
    for (const grnn_graph_set *set = sets; set < sets + set_count; set++)
        for (int64_t i = 0; i < set->count; i++) {
            const grnn_descriptor *vector = &grnn_graph_set_at(set, i)->of[statistic];
            if (vector->count > 0)
                width = GRNN_MAX(width, vector->entries[vector->count - 1].bin + 1);
            for (int64_t k = 0; used && k < vector->count; k++)
                used[vector->entries[k].bin] = 1;
        }
    return width;
}

grnn_status grnn_space_span(grnn_space *space, grnn_statistic statistic, grnn_distance distance,
                            const grnn_graph_set *sets, int set_count, grnn_error *error) {
    *space = (grnn_space){.statistic = statistic, .distance = distance};
    int64_t width = visit_bins(sets, set_count, statistic, NULL);
    GRNN_ALLOCATE(space->column_of, width, error);
    GRNN_ALLOCATE(space->bins, width, error);
    visit_bins(sets, set_count, statistic, space->column_of);
    for (int32_t bin = 0; bin < width; bin++)
        if (space->column_of[bin]) {
            space->column_of[bin] = space->columns;
            space->bins[space->columns++] = bin;
        }
    return GRNN_OK;
}

void grnn_space_free(grnn_space *space) {
    free(space->bins);
    free(space->column_of);
    *space = (grnn_space){0};
}

static int compare_descriptors(const void *first, const void *second) {
    const grnn_descriptor *a = first, *b = second;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return memcmp(a->entries, b->entries, a->count * sizeof *a->entries);
}

// Sorts the descriptors of the first `count` graphs of `order`, and returns how many differ.
static int64_t sort_descriptors(grnn_descriptor *sorted, const grnn_graph_set *set,
                                grnn_statistic statistic, const int32_t *order, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        sorted[i] = grnn_graph_set_at(set, order[i])->of[statistic];
    qsort(sorted, count, sizeof *sorted, compare_descriptors);
    int64_t distinct = 0;
    for (int64_t i = 0; i < count; i++)
        distinct += i == 0 || compare_descriptors(&sorted[i - 1], &sorted[i]) != 0;
    return distinct;
}

// A point's coordinates are GRNN_PANEL apart.
static double *locate(const grnn_points *points, int64_t point) {
    return points->coordinates + point / GRNN_PANEL * points->space->columns * GRNN_PANEL +
           point % GRNN_PANEL;
}

// Scales the coordinates so that each distance is a plain L1 or L2 one. The earth mover's is L1
// between running sums, each of which holds until the next bin in use.
static void place(const grnn_space *space, const grnn_descriptor *vector, double *coordinates) {
    double factor = space->distance == GRNN_DISTANCE_VARIATION ? 0.5 : 1;
    for (const grnn_entry *entry = vector->entries; entry < vector->entries + vector->count;
         entry++)
        coordinates[(int64_t)space->column_of[entry->bin] * GRNN_PANEL] = factor * entry->value;
    if (space->distance != GRNN_DISTANCE_EARTH_MOVER)
        return;
    double sum = 0;
    for (int64_t column = 0; column < space->columns; column++) {
        int32_t gap =
            column + 1 < space->columns ? space->bins[column + 1] - space->bins[column] : 1;
        sum += coordinates[column * GRNN_PANEL];
        coordinates[column * GRNN_PANEL] = sum * gap;
    }
}

grnn_status grnn_points_gather(grnn_points *points, const grnn_space *space,
                               const grnn_graph_set *set, int64_t limit, grnn_random random,
                               grnn_error *error) {
    GRNN_AUTO_FREE int32_t *order = NULL;
    GRNN_AUTO_FREE grnn_descriptor *sorted = NULL;
    GRNN_ALLOCATE(order, set->count, error);
    GRNN_ALLOCATE(sorted, set->count, error);
    grnn_random_permutation(&random, order, (int32_t)set->count);
    *points = (grnn_points){.space = space, .graphs = set->count};
    points->count = sort_descriptors(sorted, set, space->statistic, order, set->count);
    if (points->count > limit) {
        points->graphs = limit;
        points->count = sort_descriptors(sorted, set, space->statistic, order, limit);
    }

    points->panels = GRNN_CEIL_DIV(points->count, GRNN_PANEL);
    GRNN_ALLOCATE(points->weights, points->panels * GRNN_PANEL, error);
    GRNN_ALLOCATE(points->coordinates, points->panels * GRNN_PANEL * space->columns, error);
    for (int64_t i = 0, point = -1; i < points->graphs; i++) {
        if (i == 0 || compare_descriptors(&sorted[i - 1], &sorted[i]) != 0)
            place(space, &sorted[i], locate(points, ++point));
        points->weights[point]++;
    }
    return GRNN_OK;
}

void grnn_points_free(grnn_points *points) {
    free(points->weights);
    free(points->coordinates);
    *points = (grnn_points){0};
}

// One lane a point, so no sum is reordered to vectorise it.
GRNN_VECTORIZED static void measure(const grnn_space *space, const double *point,
                                    const double *panel, double *squares) {
    double sums[GRNN_PANEL] = {0};
    bool euclidean = space->distance == GRNN_DISTANCE_EUCLIDEAN;
    for (int32_t column = space->columns; column > 0; column--) {
        for (int lane = 0; lane < GRNN_PANEL; lane++) {
            double difference = *point - panel[lane];
            sums[lane] += euclidean ? difference * difference : fabs(difference);
        }
        point += GRNN_PANEL;
        panel += GRNN_PANEL;
    }
    for (int lane = 0; lane < GRNN_PANEL; lane++)
        squares[lane] = euclidean ? sums[lane] : sums[lane] * sums[lane];
}

void grnn_points_measure(const grnn_points *from, int64_t point, const grnn_points *to,
                         int64_t panel, double squares[GRNN_PANEL]) {
    measure(from->space, locate(from, point), locate(to, panel * GRNN_PANEL), squares);
}
