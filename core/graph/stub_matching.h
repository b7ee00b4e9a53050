#pragma once

#include "graph/graph.h"

// Tries to add a random simple graph in which node u has degrees[u], less one stub if their sum is
// odd. It adds no edge if the degrees leave too little freedom. O(nodes + edges).
grnn_status grnn_match_stubs(const int32_t *degrees, int32_t nodes, grnn_random *random,
                             grnn_edges *edges, grnn_error *error);
