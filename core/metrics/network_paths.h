#pragma once

#include "graph/components.h"

// The mean distance between two nodes of one component; NaN if it has one node. In a large graph it
// is estimated from 256 or more seeded sources, so the cost is linear in the edges.
grnn_status grnn_mean_path(double *mean, bool *is_estimated, const grnn_graph *graph,
                           const grnn_partition *components, int32_t component, grnn_error *error);
