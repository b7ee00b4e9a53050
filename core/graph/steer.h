// Moves a synthetic graph towards a texture, by swapping the ends of edges.
#pragma once

#include "graph/texture.h"

typedef struct {
    const grnn_texture *target; // a measure that is NaN is left free
    const int32_t *groups;      // [nodes], ascending: each group's nodes are numbered in a row
    uint64_t key;
    grnn_pool *pool;
    int64_t swaps; // set to those made
} grnn_steering;

// Keeps every degree, the edges between each pair of groups, and each component connected. Ends
// when the graph is near the target or stops getting nearer, and always in time linear in its
// edges. The graph has no attributes.
grnn_status grnn_steer(grnn_graph *graph, grnn_steering *steering, grnn_error *error);
