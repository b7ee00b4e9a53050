#include "model/sparse/guide.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MOST_COMPARED = 32 };

grnn_status grnn_guide_create(grnn_guide *guide, const grnn_graph *graph, uint64_t key,
                              grnn_error *error) {
    *guide = (grnn_guide){.graph = graph, .random = {key, 0}};
    GRNN_ALLOCATE(guide->nodes, graph->nodes, error);
    GRNN_ALLOCATE(guide->waiting, 2 * graph->edges, error);
    GRNN_ALLOCATE(guide->arrivals, graph->nodes, error);
    GRNN_ALLOCATE(guide->pending, graph->nodes, error);
    for (int32_t node = 0; node < graph->nodes; node++)
        guide->nodes[node] = (struct grnn_guide_node){.place = -1, .unseen = -1};
    return GRNN_OK;
}

void grnn_guide_free(grnn_guide *guide) {
    free(guide->nodes);
    free(guide->waiting);
    free(guide->arrivals);
    free(guide->pending);
    *guide = (grnn_guide){0};
}

int32_t grnn_guide_enter(grnn_guide *guide, int32_t member) {
    const grnn_graph *graph = guide->graph;
    int32_t size = 0, least = INT32_MAX, ties = 0;
    guide->arrivals[size++] = member;
    guide->nodes[member].unseen = 0;
    for (int32_t next = 0; next < size; next++) {
        int32_t node = guide->arrivals[next], degree = grnn_graph_degree(graph, node);
        ties = degree < least ? 0 : ties;
        least = GRNN_MIN(least, degree);
        if (degree == least && grnn_random_below(&guide->random, ++ties) == 0)
            guide->node = node;
        for (int32_t i = 0; i < degree; i++) {
            int32_t neighbor = grnn_graph_neighbors(graph, node)[i];
            if (!grnn_guide_has_entered(guide, neighbor)) {
                guide->nodes[neighbor].unseen = 0;
                guide->arrivals[size++] = neighbor;
            }
        }
    }
    return size;
}

static int64_t rank_arrival(const grnn_guide *guide, int32_t node) {
    return ((int64_t)guide->nodes[node].seen << 32) - grnn_graph_degree(guide->graph, node);
}

// The list is shuffled, so the first of equals is a random one.
static int32_t choose_arrival(grnn_guide *guide, int32_t anchor) {
    int32_t *waiting = guide->waiting + guide->graph->offsets[anchor];
    int32_t *count = &guide->nodes[anchor].unseen, best = 0;
    for (int32_t i = 0; i < GRNN_MIN(*count, MOST_COMPARED);) {
        if (guide->nodes[waiting[i]].place >= 0) {
            waiting[i] = waiting[--*count];
            continue;
        }
        if (rank_arrival(guide, waiting[i]) > rank_arrival(guide, waiting[best]))
            best = i;
        i++;
    }
    return waiting[best];
}

void grnn_guide_arrive(grnn_guide *guide, grnn_walk *walk, bool is_watched) {
    if (walk->arrival > 0) {
        grnn_walk_arrive(walk, is_watched);
        guide->node = choose_arrival(guide, guide->arrivals[walk->anchor]);
    }
    int32_t node = guide->node, *waiting = guide->waiting + guide->graph->offsets[node];
    guide->stubs = guide->pending_count = 0;
    for (int32_t i = 0; i < grnn_graph_degree(guide->graph, node); i++) {
        int32_t neighbor = grnn_graph_neighbors(guide->graph, node)[i];
        int32_t place = guide->nodes[neighbor].place;
        guide->nodes[neighbor].seen++;
        if (place < 0)
            waiting[guide->stubs++] = neighbor;
        else if (place != walk->anchor)
            guide->pending[guide->pending_count++] = place;
    }
    grnn_random_shuffle(&guide->random, waiting, guide->stubs);
    guide->nodes[node].unseen = guide->stubs;
    guide->nodes[node].place = walk->arrival;
    guide->arrivals[walk->arrival] = node;
}

int32_t grnn_guide_next_link(grnn_guide *guide, const grnn_walk *walk) {
    // A shuffle from the end, that stops at the first near node.
    int32_t *pending = guide->pending, last = --guide->pending_count, chosen = last;
    for (int32_t i = last; i >= 0 && i > last - MOST_COMPARED; i--) {
        int64_t drawn = grnn_random_below(&guide->random, i + 1);
        int32_t place = pending[drawn];
        pending[drawn] = pending[i];
        pending[i] = place;
        if (grnn_walk_near_place(walk, place) != GRNN_MOST_NEAR) {
            chosen = i;
            break;
        }
    }
    int32_t place = pending[chosen];
    pending[chosen] = pending[last];
    return place;
}

void grnn_guide_finish_arrival(grnn_guide *guide, grnn_walk *walk) {
    while (guide->pending_count)
        grnn_walk_link(walk, grnn_guide_next_link(guide, walk));
    grnn_walk_announce(walk, guide->stubs);
}
