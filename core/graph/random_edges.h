#pragma once

#include "graph/graph.h"

// Joins each pair among the `nodes` nodes from `first` on, with the given probability. It jumps
// from one edge to the next, so the cost is O(nodes + edges).
grnn_status grnn_add_random_edges(grnn_edges *edges, int32_t first, int32_t nodes,
                                  double probability, grnn_random *random, grnn_error *error);
