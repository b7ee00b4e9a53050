// Partitions of a graph's nodes, and the one into connected components.
#pragma once

#include "graph/graph.h"

typedef struct {
    int32_t count;
    int32_t *of;    // [nodes]: each node's group, below `count`
    int32_t *sizes; // [count]
} grnn_partition;

void grnn_partition_free(grnn_partition *partition);

// The first of the largest groups; there must be one.
int32_t grnn_partition_largest(const grnn_partition *partition);

// The connected components, numbered by their lowest nodes. With `groups` [nodes], only edges
// inside a group connect. O(nodes + edges).
grnn_status grnn_components_find(grnn_partition *components, const grnn_graph *graph,
                                 const int32_t *groups, grnn_error *error);

// Fills `sides` [nodes] with 0 and 1, by the parity of the distance from the lowest node of each
// component, and says whether every edge joins the two sides. O(nodes + edges).
grnn_status grnn_sides_find(uint8_t *sides, bool *is_bipartite, const grnn_graph *graph,
                            grnn_error *error);

// Fills the zeroed `subgraphs` [partition->count] with each group's own edges, keeping the nodes'
// order. A node whose group is -1 is left out, and `sizes` is not read. O(nodes + edges).
grnn_status grnn_subgraphs_build(grnn_graph *subgraphs, const grnn_partition *partition,
                                 const grnn_graph *graph, grnn_error *error);
