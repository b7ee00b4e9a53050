// One statistic of a set of graphs as weighted points, laid out for taking all distances.
#pragma once

#include "metrics/descriptors.h"

// Borrowed graphs: `count` of `all`, chosen by `indices`, or the first ones if that is NULL.
typedef struct {
    const grnn_description *all;
    const int32_t *indices;
    int64_t count;
} grnn_graph_set;

static inline const grnn_description *grnn_graph_set_at(const grnn_graph_set *set, int64_t i) {
    return &set->all[set->indices ? set->indices[i] : i];
}

typedef enum {
    GRNN_DISTANCE_VARIATION,   // half the L1 distance
    GRNN_DISTANCE_EARTH_MOVER, // in bins
    GRNN_DISTANCE_EUCLIDEAN,
} grnn_distance;

// The coordinates that several sets share: one column for each bin that any graph uses.
typedef struct {
    grnn_statistic statistic;
    grnn_distance distance;
    int32_t columns;
    int32_t *bins;      // [columns], ascending
    int32_t *column_of; // [last bin + 1]
} grnn_space;

grnn_status grnn_space_span(grnn_space *space, grnn_statistic statistic, grnn_distance distance,
                            const grnn_graph_set *sets, int set_count, grnn_error *error);
void grnn_space_free(grnn_space *space);

enum { GRNN_PANEL = 16 };

// Graphs with equal descriptors are one point. Weights past `count` are zero.
typedef struct {
    const grnn_space *space;
    int64_t count, panels;
    int64_t graphs;      // the sum of the weights
    double *weights;     // [panels * GRNN_PANEL]
    double *coordinates; // [panels, columns, GRNN_PANEL]
} grnn_points;

// A set with more than `limit` distinct descriptors is represented by `limit` of its graphs, drawn
// by `random`. `space` must span the set and outlive the points.
grnn_status grnn_points_gather(grnn_points *points, const grnn_space *space,
                               const grnn_graph_set *set, int64_t limit, grnn_random random,
                               grnn_error *error);
void grnn_points_free(grnn_points *points);

// The squared distances from point `point` of `from` to each point in one panel of `to`.
void grnn_points_measure(const grnn_points *from, int64_t point, const grnn_points *to,
                         int64_t panel, double squares[GRNN_PANEL]);
