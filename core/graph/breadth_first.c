#include "graph/breadth_first.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

grnn_status grnn_order_create(grnn_order *order, int32_t most_nodes, int32_t most_reach,
                              grnn_error *error) {
    // The ring holds a node being expanded and all that is queued behind it.
    int64_t ring_size = 1;
    while (ring_size <= most_reach)
        ring_size *= 2;
    *order = (grnn_order){.most_reach = most_reach, .ring_mask = ring_size - 1};
    GRNN_ALLOCATE(order->ring, ring_size, error);
    GRNN_ALLOCATE(order->seen, most_nodes / 64 + 1, error);
    return GRNN_OK;
}

void grnn_order_free(grnn_order *order) {
    free(order->ring);
    free(order->seen);
    *order = (grnn_order){0};
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

void grnn_order_start(grnn_order *order, const grnn_graph *graph, uint64_t key) {
    order->graph = graph;
    order->placed = order->expanded = order->queued = 0;
    order->random = (grnn_random){key, 0};
    memset(order->seen, 0, (graph->nodes / 64 + 1) * sizeof *order->seen);
    // A stride coprime to the node count visits every node as a possible root, with no list.
    int64_t nodes = GRNN_MAX(graph->nodes, 1);
    order->root = grnn_random_below(&order->random, nodes);
    do
        order->root_stride = 1 + grnn_random_below(&order->random, nodes);
    while (common_divisor(nodes, order->root_stride) != 1);
}

static bool see(grnn_order *order, int64_t node) {
    uint64_t *word = &order->seen[node / 64], bit = 1ULL << (node % 64);
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

// Queues the next node's unseen neighbours, shuffled. They all reach back to it, so an order too
// wide shows here, and its ring is then of no further use.
static void expand(grnn_order *order) {
    int32_t *ring = order->ring, node = ring[order->expanded++ & order->ring_mask];
    const int32_t *neighbors = grnn_graph_neighbors(order->graph, node);
    int32_t first = order->queued;
    for (int32_t i = 0; i < grnn_graph_degree(order->graph, node); i++) {
        if (!see(order, neighbors[i]))
            continue;
        int64_t place = first + grnn_random_below(&order->random, order->queued - first + 1);
        ring[order->queued++ & order->ring_mask] = ring[place & order->ring_mask];
        ring[place & order->ring_mask] = neighbors[i];
    }
}

int32_t grnn_order_advance(grnn_order *order) {
    while (order->placed == order->queued && order->expanded < order->queued)
        expand(order);
    if (order->placed < order->queued) {
        order->reach_of_last = order->placed - (order->expanded - 1);
    } else {
        while (!see(order, order->root))
            order->root = (order->root + order->root_stride) % order->graph->nodes;
        order->ring[order->queued++ & order->ring_mask] = (int32_t)order->root;
        order->reach_of_last = 0;
    }
    return order->ring[order->placed++ & order->ring_mask];
}

int32_t grnn_order_measure(grnn_order *order, const grnn_graph *graph, uint64_t key) {
    grnn_order_start(order, graph, key);
    int32_t reach = 0;
    while (order->placed < graph->nodes && reach <= order->most_reach) {
        grnn_order_advance(order);
        reach = GRNN_MAX(reach, order->reach_of_last);
    }
    return reach;
}
