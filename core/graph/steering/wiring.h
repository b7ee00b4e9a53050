// A graph whose edges can trade ends. Its lists stay sorted, each component stays connected, and
// every edge knows how many triangles it is in.
#pragma once

#include "base/pool.h"
#include "graph/graph.h"

typedef struct {
    grnn_graph graph;
    int32_t *supports; // [2 * edges]: the triangles on each entry's edge
    // A component is connected while every node but its first has a neighbour of lower rank.
    int32_t *ranks, *lower_neighbors; // [nodes]
    int32_t *shared;                  // the answer of grnn_wiring_share
    int64_t work;                     // list entries read or moved so far
} grnn_wiring;

// Replaces the edges u-x and v-y by u-v and x-y.
typedef struct {
    int32_t u, x, v, y;
} grnn_swap;

// Takes the graph.
grnn_status grnn_wiring_create(grnn_wiring *wiring, grnn_graph *graph, grnn_pool *pool,
                               grnn_error *error);
void grnn_wiring_free(grnn_wiring *wiring);

// Ranks the nodes anew from `first`, which frees other edges to move.
void grnn_wiring_rank(grnn_wiring *wiring, int32_t first);

// The entry of `node`'s first neighbour that is `least` or more; past its last if there is none.
int64_t grnn_wiring_find(const grnn_wiring *wiring, int32_t node, int32_t least);

// Lists the neighbours that two nodes share, and counts them. Costs about the lower degree.
int32_t grnn_wiring_share(grnn_wiring *wiring, int32_t a, int32_t b);

// Whether the graph would stay simple and its components connected.
bool grnn_wiring_allows(const grnn_wiring *wiring, grnn_swap swap);
void grnn_wiring_swap(grnn_wiring *wiring, grnn_swap swap);
