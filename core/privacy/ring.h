// Random graphs with given degrees, whose nodes lie on a ring and mostly link to nodes nearby. One
// such geometry gives triangles, communities and longer paths together, as real networks have them.
#pragma once

#include "graph/graph.h"
#include "privacy/degree_fit.h"

typedef struct {
    double reach; // how heavy the tail of an edge's length is: about 0.5 is local, and 16 is random
    int64_t small;  // a node of lower degree is small
    double cliques; // the share of small nodes that are in cliques, with a stub or more to spare
    double sorted;  // the share of the others that lie among nodes of their own degree
} grnn_ring_shape;

// Nodes are numbered along the ring. A few fall short of their degree: when a clique's edge is
// drawn again, or no node is left to link to. O(edges log nodes).
grnn_status grnn_ring_build(grnn_graph *graph, const grnn_degrees *degrees, grnn_ring_shape shape,
                            uint64_t key, grnn_error *error);
