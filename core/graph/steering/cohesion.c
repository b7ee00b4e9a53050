// The communities that were planted in a graph are not quite the ones that a user will find in it.
// Where they stand out little, a search misses them; where closing triangles has tied nodes to
// other communities, it finds better ones. This moves edges in or out until it finds as much.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graph/communities.h"
#include "graph/steering/steerer.h"

enum { MOST_SEARCHES = 4, TRIES_A_SWAP = 50 };
#define NEAR_ENOUGH 0.012
// The search undoes part of each shift.
#define GAIN 1.5

static grnn_status measure_planted(const grnn_steerer *s, double *modularity, grnn_error *error) {
    const grnn_graph *graph = &s->wiring.graph;
    GRNN_AUTO(grnn_partition) planted = {.count = s->groups[graph->nodes - 1] / 2 + 1};
    GRNN_ALLOCATE(planted.of, graph->nodes, error);
    for (int32_t node = 0; node < graph->nodes; node++)
        planted.of[node] = s->groups[node] / 2;
    return grnn_modularity(modularity, graph, &planted, error);
}

static grnn_status measure_found(grnn_steerer *s, double *modularity, grnn_error *error) {
    GRNN_AUTO(grnn_partition) found = {0};
    GRNN_TRY(grnn_communities_find(&found, &s->wiring.graph, grnn_random_next(&s->random), error));
    return grnn_modularity(modularity, &s->wiring.graph, &found, error);
}

static int compare_bundles(const void *a, const void *b, void *context) {
    const int32_t *groups = context;
    const grnn_edge *first = a, *second = b;
    if (groups[first->u] / 2 != groups[second->u] / 2 || first->v == second->v)
        return first->u - second->u;
    return first->v - second->v;
}

// By the pair of communities that they join.
static grnn_status list_outside_edges(const grnn_steerer *s, grnn_edges *edges, grnn_error *error) {
    const grnn_graph *graph = &s->wiring.graph;
    for (int32_t u = 0; u < graph->nodes; u++) {
        int32_t next_community = s->group_starts[(s->groups[u] | 1) + 1];
        for (int64_t i = grnn_wiring_find(&s->wiring, u, next_community); i < graph->offsets[u + 1];
             i++)
            GRNN_TRY(grnn_edges_add(edges, u, graph->neighbors[i], error));
    }
    if (edges->count)
        qsort_r(edges->items, edges->count, sizeof *edges->items, compare_bundles,
                (void *)s->groups);
    return GRNN_OK;
}

// Two edges between the same communities become one inside each.
static bool propose_inward(grnn_steerer *s, const grnn_edges *outside, grnn_swap *swap) {
    int64_t i = grnn_random_below(&s->random, outside->count);
    grnn_edge first = outside->items[i];
    grnn_edge second = outside->items[(i + 1 + grnn_random_below(&s->random, 8)) % outside->count];
    *swap = (grnn_swap){first.u, first.v, second.u, second.v};
    return (s->groups[first.u] ^ s->groups[second.u]) == s->steering->is_bipartite &&
           s->groups[first.v] / 2 == s->groups[second.v] / 2 &&
           grnn_graph_has_edge(&s->wiring.graph, first.u, first.v) &&
           grnn_graph_has_edge(&s->wiring.graph, second.u, second.v);
}

// The reverse, next to an edge that is there already, so that no path gets much shorter.
static bool propose_outward(grnn_steerer *s, const grnn_edges *outside, grnn_swap *swap) {
    grnn_edge beside = outside->items[grnn_random_below(&s->random, outside->count)];
    int32_t sides = s->steering->is_bipartite;
    swap->u = grnn_steerer_weak_neighbor(s, beside.u, s->groups[beside.u] ^ sides);
    swap->v = grnn_steerer_weak_neighbor(s, beside.v, s->groups[beside.v] ^ sides);
    if (swap->u < 0 || swap->v < 0)
        return false;
    swap->x = grnn_steerer_weak_neighbor(s, swap->u, s->groups[beside.u]);
    swap->y = grnn_steerer_weak_neighbor(s, swap->v, s->groups[beside.v]);
    return true;
}

// A swap changes the modularity by 2 / edges.
static grnn_status shift(grnn_steerer *s, double change, grnn_error *error) {
    GRNN_AUTO(grnn_edges) outside = {0};
    GRNN_TRY(list_outside_edges(s, &outside, error));
    int64_t left = outside.count ? llround(fabs(change) * (double)s->wiring.graph.edges / 2) : 0;
    for (int64_t tries = TRIES_A_SWAP * left;
         tries > 0 && left > 0 && s->wiring.work < s->most_work; tries--) {
        grnn_swap swap;
        if ((change > 0 ? propose_inward : propose_outward)(s, &outside, &swap) &&
            grnn_wiring_allows(&s->wiring, swap)) {
            grnn_misfit_accept(&s->misfit, &s->wiring, swap, -INFINITY);
            grnn_wiring_swap(&s->wiring, swap);
            left--;
        }
    }
    return GRNN_OK;
}

grnn_status grnn_steerer_meet_modularity(grnn_steerer *s, grnn_error *error) {
    double wanted, found;
    GRNN_TRY(measure_planted(s, &wanted, error));
    for (int search = 0; search < MOST_SEARCHES; search++) {
        GRNN_TRY(measure_found(s, &found, error));
        if (fabs(found - wanted) <= NEAR_ENOUGH * wanted)
            break;
        GRNN_TRY(shift(s, GAIN * (wanted - found), error));
        grnn_steerer_descend(s);
    }
    return GRNN_OK;
}
