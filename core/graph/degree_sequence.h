// Random graphs with given degrees.
#pragma once

#include "graph/graph.h"

// Adds the edges of a random simple graph in which node u has degrees[u], each below `nodes`. If no
// graph has those degrees, some nodes fall short. O(nodes + edges).
grnn_status grnn_realize_degrees(const int32_t *degrees, int32_t nodes, grnn_random *random,
                                 grnn_edges *edges, grnn_error *error);
