#include "model/network/divide.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graph/communities.h"
#include "graph/disjoint_sets.h"
#include "model/network/network.h"

// A smaller community would say too much about its few members.
enum { FEWEST_IN_COMMUNITY = 16 };
// A component is pooled if it has fewer nodes than this, and under a twentieth of them all.
enum { POOL_NODES = 256, POOLED_ONE_IN = 20 };

typedef struct {
    grnn_partition found, components;
    int32_t *component_of; // [found]
    int32_t *parents;      // [found]: which have been merged; a root has the size of them all
} merging;

static void merging_free(merging *work) {
    grnn_partition_free(&work->found);
    grnn_partition_free(&work->components);
    free(work->component_of);
    free(work->parents);
}

static void merge(merging *work, int32_t a, int32_t b) {
    int32_t from = grnn_sets_find(work->parents, a), into = grnn_sets_find(work->parents, b);
    if (grnn_sets_unite(work->parents, from, into))
        work->found.sizes[into] += work->found.sizes[from];
}

static int32_t size_of(merging *work, int32_t community) {
    return work->found.sizes[grnn_sets_find(work->parents, community)];
}

// A small community joins the neighbour that it has most edges to.
static grnn_status merge_small(merging *work, const grnn_graph *graph, grnn_error *error) {
    GRNN_AUTO(grnn_quotient) quotient = {0};
    GRNN_TRY(grnn_quotient_build(&quotient, graph, &work->found, error));
    const grnn_graph *links = &quotient.graph;
    for (int32_t own = 0; own < links->nodes; own++)
        while (size_of(work, own) < FEWEST_IN_COMMUNITY) {
            int64_t best = -1;
            for (int64_t i = links->offsets[own]; i < links->offsets[own + 1]; i++)
                if (grnn_sets_find(work->parents, links->neighbors[i]) !=
                        grnn_sets_find(work->parents, own) &&
                    (best < 0 || quotient.weights[i] > quotient.weights[best]))
                    best = i;
            if (best < 0)
                break;
            merge(work, own, links->neighbors[best]);
        }
    return GRNN_OK;
}

static bool is_pooled(const merging *work, int32_t community, int32_t all_nodes) {
    int32_t nodes = work->components.sizes[work->component_of[community]];
    return nodes < FEWEST_IN_COMMUNITY || (nodes < POOL_NODES && nodes < all_nodes / POOLED_ONE_IN);
}

// `firsts` [components] is zeroed scratch.
static void pool_components(merging *work, const int32_t *order, int32_t *firsts, int32_t nodes,
                            bool shares_pools) {
    for (int32_t i = 0, pool = -1; i < work->found.count; i++) {
        int32_t own = order[i], component = work->component_of[own];
        if (!is_pooled(work, own, nodes) || work->components.sizes[component] == 1)
            continue;
        if (!firsts[component]) {
            pool = pool < 0 || !shares_pools || size_of(work, pool) >= POOL_NODES ? own : pool;
            firsts[component] = pool + 1;
        }
        merge(work, own, firsts[component] - 1);
    }
}

static grnn_status number_communities(grnn_division *division, merging *work, const int32_t *order,
                                      int32_t *firsts, int32_t nodes, grnn_error *error) {
    grnn_partition *communities = &division->communities;
    GRNN_AUTO_FREE int32_t *numbers = NULL;
    GRNN_ALLOCATE(numbers, work->found.count, error);
    GRNN_ALLOCATE(communities->of, nodes, error);
    GRNN_ALLOCATE(communities->sizes, work->found.count, error);
    GRNN_ALLOCATE(division->components, work->found.count, error);
    for (int32_t i = 0; i < work->found.count; i++) {
        int32_t own = order[i], component = work->component_of[own];
        numbers[own] = -1;
        if (work->parents[own] || work->components.sizes[component] == 1)
            continue;
        numbers[own] = communities->count++;
        communities->sizes[numbers[own]] = work->found.sizes[own];
        firsts[component] = firsts[component] ? firsts[component] : communities->count;
        division->components[numbers[own]] =
            is_pooled(work, own, nodes) ? GRNN_POOLED : firsts[component] - 1;
    }
    for (int32_t node = 0; node < nodes; node++)
        communities->of[node] = numbers[grnn_sets_find(work->parents, work->found.of[node])];
    return GRNN_OK;
}

grnn_status grnn_network_divide(grnn_division *division, const grnn_graph *graph, bool shares_pools,
                                grnn_random *random, grnn_error *error) {
    GRNN_AUTO(merging) work = {0};
    GRNN_AUTO_FREE int32_t *order = NULL;
    GRNN_AUTO_FREE int32_t *firsts = NULL; // each component's first community, from 1
    GRNN_TRY(grnn_components_find(&work.components, graph, NULL, error));
    GRNN_TRY(grnn_communities_find(&work.found, graph, grnn_random_next(random), error));
    GRNN_ALLOCATE(work.component_of, work.found.count, error);
    GRNN_ALLOCATE(work.parents, work.found.count, error);
    GRNN_ALLOCATE(order, work.found.count, error);
    GRNN_ALLOCATE(firsts, work.components.count, error);
    for (int32_t node = 0; node < graph->nodes; node++)
        work.component_of[work.found.of[node]] = work.components.of[node];
    GRNN_TRY(merge_small(&work, graph, error));
    grnn_random_permutation(random, order, work.found.count);
    pool_components(&work, order, firsts, graph->nodes, shares_pools);
    grnn_random_shuffle(random, order, work.found.count);
    return number_communities(division, &work, order, firsts, graph->nodes, error);
}

void grnn_division_free(grnn_division *division) {
    grnn_partition_free(&division->communities);
    free(division->components);
}
