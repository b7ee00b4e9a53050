// Counts of the connected subgraphs on two to four nodes, without enumerating them.
#pragma once

#include "base/pool.h"
#include "graph/graph.h"

enum { GRNN_ORBITS = 15 };

// Of the whole graph.
typedef struct {
    double triangles, transitivity, mean_clustering;
    double cycles, cliques; // on four nodes; a cycle may have chords
} grnn_subgraphs;

// Fills `orbits` with the mean count a node of each orbit, numbered as ORCA does, and `triangles`
// [nodes] with the triangles at each node. Counts are exact integers until the last division.
// Memory is linear. Time is the sum over edges of the smaller end's degree, at most O(edges^1.5),
// plus a bit-set intersection for each triangle.
grnn_status grnn_graphlets_count(const grnn_graph *graph, grnn_pool *pool,
                                 double orbits[GRNN_ORBITS], int64_t *triangles,
                                 grnn_subgraphs *subgraphs, grnn_error *error);
