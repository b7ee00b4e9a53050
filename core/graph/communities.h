// Communities by the Louvain method (Blondel et al. 2008), and modularity.
#pragma once

#include "graph/components.h"

// Each community is connected. Near-linear, and the same for the same key.
grnn_status grnn_communities_find(grnn_partition *communities, const grnn_graph *graph,
                                  uint64_t key, grnn_error *error);

// Zero for a graph without edges. O(nodes + edges).
grnn_status grnn_modularity(double *modularity, const grnn_graph *graph,
                            const grnn_partition *communities, grnn_error *error);

// The graph whose nodes are a partition's groups. Its lists are in no order.
typedef struct {
    grnn_graph graph;
    int64_t *weights; // [2 * edges]: the edges that each stands for
    int64_t *volumes; // [nodes]: the sum of the members' degrees
} grnn_quotient;

grnn_status grnn_quotient_build(grnn_quotient *quotient, const grnn_graph *graph,
                                const grnn_partition *partition, grnn_error *error);
void grnn_quotient_free(grnn_quotient *quotient);
