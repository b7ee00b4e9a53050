// A greedy descent. In every swap x and v, of one group, trade the neighbours u and y.
#include "graph/steer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graph/misfit.h"

// It ends at errors of about 1%, or when a round gains less than this share of the misfit.
#define NEAR_ENOUGH 4e-4
#define LEAST_GAIN 0.01

// A round makes about one proposal an edge, and this many on the smallest graph.
enum { LEAST_ROUND = 20000, MOST_ROUNDS = 200 };
// In list entries read, for each proposal of a round.
enum { MOST_WORK = 20000 };
// The edge to give up is the one in fewest triangles, among this many.
enum { CANDIDATES = 6 };

typedef struct {
    grnn_wiring wiring;
    grnn_misfit misfit;
    const int32_t *groups;
    int32_t *group_starts; // [groups + 1]
    grnn_random random;
} steerer;

static void steerer_free(steerer *s) {
    grnn_wiring_free(&s->wiring);
    grnn_misfit_free(&s->misfit);
    free(s->group_starts);
}

// Some entries of one list: `count` from `first`, passing over a gap.
typedef struct {
    int64_t first, count, gap_start, gap;
} entries;

static entries all_of(const steerer *s, int32_t node) {
    const grnn_graph *graph = &s->wiring.graph;
    return (entries){graph->offsets[node], .count = grnn_graph_degree(graph, node)};
}

static entries into(const steerer *s, int32_t node, int32_t group) {
    int64_t first = grnn_wiring_find(&s->wiring, node, s->group_starts[group]);
    return (entries){
        first, .count = grnn_wiring_find(&s->wiring, node, s->group_starts[group + 1]) - first};
}

static entries not_into(const steerer *s, int32_t node, int32_t group) {
    entries all = all_of(s, node), gap = into(s, node, group);
    return (entries){all.first, all.count - gap.count, gap.first, gap.count};
}

static int64_t draw_entry(steerer *s, entries among) {
    int64_t entry = among.first + grnn_random_below(&s->random, among.count);
    return entry + (entry >= among.gap_start ? among.gap : 0);
}

static int32_t draw_neighbor(steerer *s, entries among) {
    return s->wiring.graph.neighbors[draw_entry(s, among)];
}

static int32_t draw_weak_neighbor(steerer *s, entries among) {
    const int32_t *supports = s->wiring.supports;
    int64_t weakest = draw_entry(s, among);
    for (int64_t i = GRNN_MIN(CANDIDATES, among.count); i > 1 && supports[weakest]; i--) {
        int64_t entry = draw_entry(s, among);
        weakest = supports[entry] < supports[weakest] ? entry : weakest;
    }
    return s->wiring.graph.neighbors[weakest];
}

// Completes a swap that would link u to v. An edge inside a group trades with another such edge,
// and one between groups likewise.
static bool complete(steerer *s, grnn_swap *swap, bool spares_triangles) {
    int32_t group = s->groups[swap->v];
    entries from_u = into(s, swap->u, group);
    entries from_v =
        s->groups[swap->u] == group ? into(s, swap->v, group) : not_into(s, swap->v, group);
    if (!from_u.count || !from_v.count)
        return false;
    swap->x = spares_triangles ? draw_weak_neighbor(s, from_u) : draw_neighbor(s, from_u);
    swap->y = spares_triangles ? draw_weak_neighbor(s, from_v) : draw_neighbor(s, from_v);
    return grnn_wiring_allows(&s->wiring, *swap);
}

// Links `node` to one two steps away, which closes a triangle.
static bool propose_near(steerer *s, int32_t node, grnn_swap *swap) {
    int32_t other = draw_neighbor(s, all_of(s, draw_neighbor(s, all_of(s, node))));
    *swap = (grnn_swap){.u = node, .v = other};
    if (complete(s, swap, true))
        return true;
    *swap = (grnn_swap){.u = other, .v = node};
    return s->groups[node] != s->groups[other] && complete(s, swap, true);
}

// Links `node` to any end of an edge in a group that it has an edge to.
static bool propose_far(steerer *s, int32_t node, grnn_swap *swap) {
    int32_t group = s->groups[draw_neighbor(s, all_of(s, node))], first = s->group_starts[group];
    int32_t other =
        first + (int32_t)grnn_random_below(&s->random, s->group_starts[group + 1] - first);
    entries onward = all_of(s, other);
    if (onward.count && grnn_random_next(&s->random) & 1) // two steps favour the higher degrees
        other = draw_neighbor(s, all_of(s, draw_neighbor(s, onward)));
    *swap = (grnn_swap){.u = node, .v = other};
    return complete(s, swap, s->misfit.triangles.excess < 0);
}

// Nodes take turns in order, which keeps a group's lists in the cache. Each has one proposal, and
// more by its degree.
static int64_t run_round(steerer *s, int64_t most_work) {
    const grnn_graph *graph = &s->wiring.graph;
    int64_t swaps = 0;
    for (int32_t node = 0; node < graph->nodes && s->wiring.work < most_work; node++) {
        int32_t degree = grnn_graph_degree(graph, node);
        for (int32_t turn = degree ? 2 + degree / 4 : 0; turn > 0; turn--) {
            grnn_swap swap;
            bool is_far = grnn_random_below(&s->random, 4) == 0;
            if ((is_far ? propose_far(s, node, &swap) : propose_near(s, node, &swap)) &&
                grnn_misfit_accept(&s->misfit, &s->wiring, swap)) {
                grnn_wiring_swap(&s->wiring, swap);
                swaps++;
            }
        }
    }
    return swaps;
}

static grnn_status find_group_starts(steerer *s, int32_t nodes, grnn_error *error) {
    int32_t count = s->groups[nodes - 1] + 1;
    GRNN_ALLOCATE(s->group_starts, (int64_t)count + 1, error);
    for (int32_t node = 0; node < nodes; node++)
        s->group_starts[s->groups[node] + 1]++;
    for (int32_t group = 0; group < count; group++)
        s->group_starts[group + 1] += s->group_starts[group];
    return GRNN_OK;
}

grnn_status grnn_steer(grnn_graph *graph, grnn_steering *steering, grnn_error *error) {
    steering->swaps = 0;
    if (graph->edges < 2)
        return GRNN_OK;
    int64_t sweeps = GRNN_CEIL_DIV(LEAST_ROUND, graph->edges);
    int64_t most_work = MOST_WORK * sweeps * graph->edges;
    GRNN_AUTO(steerer) s = {.groups = steering->groups, .random = {steering->key, 0}};
    GRNN_TRY(find_group_starts(&s, graph->nodes, error));
    GRNN_TRY(grnn_wiring_create(&s.wiring, graph, steering->pool, error));
    GRNN_TRY(grnn_misfit_create(&s.misfit, &s.wiring, steering->target, error));
    double misfit = grnn_misfit_total(&s.misfit), before = 2 * misfit;
    for (int round = 0;
         round < MOST_ROUNDS && misfit > NEAR_ENOUGH && misfit < (1 - LEAST_GAIN) * before;
         round++) {
        for (int64_t sweep = 0; sweep < sweeps; sweep++)
            steering->swaps += run_round(&s, most_work);
        before = misfit;
        misfit = grnn_misfit_total(&s.misfit);
    }
    *graph = s.wiring.graph;
    s.wiring.graph = (grnn_graph){0};
    return GRNN_OK;
}
