// Random breadth-first orders over every component, produced a node at a time. An order keeps one
// bit a node and its most recent nodes, so a long one costs next to no memory.
//
// An order's *reach* is the largest distance in it between the two ends of an edge.
#pragma once

#include "graph/graph.h"

typedef struct {
    const grnn_graph *graph;
    int32_t placed;        // nodes so far
    int32_t reach_of_last; // how far back the last node's earliest neighbour is; 0 for a root

    int32_t most_reach;
    int32_t expanded, queued; // positions: expanded <= placed <= queued
    int64_t ring_mask;
    int32_t *ring;  // the node at position p is ring[p & ring_mask]
    uint64_t *seen; // a bit a node
    int64_t root, root_stride;
    grnn_random random;
} grnn_order;

// Makes room for graphs of up to `most_nodes`, and orders that reach up to `most_reach`.
grnn_status grnn_order_create(grnn_order *order, int32_t most_nodes, int32_t most_reach,
                              grnn_error *error);
void grnn_order_free(grnn_order *order);

// The reach of the order that `key` names, or some number above `most_reach`. O(nodes + edges).
int32_t grnn_order_measure(grnn_order *order, const grnn_graph *graph, uint64_t key);

// Starts an order that is known to fit: random roots, and each node's new neighbours shuffled.
void grnn_order_start(grnn_order *order, const grnn_graph *graph, uint64_t key);

// Places the next node, of which there must be one, and returns it.
int32_t grnn_order_advance(grnn_order *order);

// The node `back` places before the last one, for `back` up to `reach_of_last`.
static inline int32_t grnn_order_earlier(const grnn_order *order, int32_t back) {
    return order->ring[(order->placed - 1 - back) & order->ring_mask];
}
