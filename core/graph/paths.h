#pragma once

#include "graph/components.h"

// The mean distance between two nodes of the largest component; NaN if it has one node. With more
// nodes than `sources` it is an estimate from so many, and its cost is linear in the edges.
grnn_status grnn_mean_path(double *mean, const grnn_graph *graph, const grnn_partition *components,
                           int64_t sources, grnn_error *error);
