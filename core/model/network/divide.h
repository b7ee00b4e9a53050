// Chooses the community of each of a network's nodes.
#pragma once

#include "graph/components.h"

typedef struct {
    grnn_partition communities; // in random order; an isolated node's is -1
    int32_t *components;        // [communities]: as in grnn_community
} grnn_division;

grnn_status grnn_network_divide(grnn_division *division, const grnn_graph *graph, bool shares_pools,
                                grnn_random *random, grnn_error *error);
void grnn_division_free(grnn_division *division);
