// Cuts a network into its communities, and counts what it takes to join such communities again.
#include <stdlib.h>

#include "base/memory.h"
#include "graph/communities.h"
#include "graph/steer.h"
#include "model/network/divide.h"
#include "model/network/network.h"

// Of the nodes in the smaller of two neighbouring bins, one in this many is counted in the other.
enum { BLURRED_ONE_IN = 8 };

typedef struct {
    grnn_division division;
    grnn_graph joined;     // the network without its pools and isolated nodes
    grnn_partition groups; // of `joined`
} cutting;

static void cutting_free(cutting *work) {
    grnn_division_free(&work->division);
    grnn_graph_free(&work->joined);
    grnn_partition_free(&work->groups);
}

static grnn_status separate_joined(cutting *work, const grnn_graph *graph, grnn_error *error) {
    const int32_t *community = work->division.communities.of;
    GRNN_AUTO_FREE int32_t *kept = NULL;
    GRNN_ALLOCATE(kept, graph->nodes, error);
    GRNN_ALLOCATE(work->groups.of, graph->nodes, error);
    work->groups.count = 2 * work->division.communities.count;
    for (int32_t node = 0, count = 0; node < graph->nodes; node++) {
        bool is_joined =
            community[node] >= 0 && work->division.components[community[node]] != GRNN_POOLED;
        kept[node] = is_joined ? 0 : -1;
        if (is_joined)
            work->groups.of[count++] = 2 * community[node];
    }
    return grnn_subgraphs_build(&work->joined, &(grnn_partition){1, .of = kept}, graph, error);
}

// Also fills `sides` [nodes].
static grnn_status find_cycles(int32_t *is_bipartite, int32_t *is_forest, uint8_t *sides,
                               const grnn_graph *graph, grnn_error *error) {
    GRNN_AUTO(grnn_partition) components = {0};
    GRNN_TRY(grnn_components_find(&components, graph, NULL, error));
    bool has_sides;
    GRNN_TRY(grnn_sides_find(sides, &has_sides, graph, error));
    *is_bipartite = has_sides;
    *is_forest = graph->edges == graph->nodes - components.count;
    return GRNN_OK;
}

static grnn_status find_sides(struct grnn_network_header *header, cutting *work,
                              const grnn_graph *graph, grnn_error *error) {
    GRNN_AUTO_FREE uint8_t *sides = NULL;
    GRNN_ALLOCATE(sides, graph->nodes, error);
    GRNN_TRY(find_cycles(&header->is_bipartite, &header->is_forest, sides, &work->joined, error));
    if (!header->is_bipartite)
        return GRNN_OK;
    for (int32_t node = 0; node < work->joined.nodes; node++)
        work->groups.of[node] += sides[node];
    return find_cycles(&header->pools_are_bipartite, &header->pools_are_forests, sides, graph,
                       error);
}

static grnn_status count_bundles(grnn_network *network, const cutting *work, grnn_error *error) {
    GRNN_AUTO(grnn_quotient) quotient = {0};
    GRNN_TRY(grnn_quotient_build(&quotient, &work->joined, &work->groups, error));
    const grnn_graph *links = &quotient.graph;
    GRNN_ALLOCATE(network->bundles, links->edges, error);
    for (int32_t left = 0; left < links->nodes; left++)
        for (int64_t i = links->offsets[left]; i < links->offsets[left + 1]; i++) {
            int32_t right = links->neighbors[i];
            if (left / 2 != right / 2 && (network->header.is_bipartite ? right % 2 : left < right))
                network->bundles[network->header.bundle_count++] =
                    (grnn_bundle){left, right, quotient.weights[i]};
        }
    return GRNN_OK;
}

// Trades nodes between neighbouring bins, so that no group's degrees are its real ones while the
// whole network's still are. `cells` has one node each, in random order.
static void blur(grnn_bin_cell *cells, int32_t count, int side) {
    int32_t nodes[GRNN_MOST_BINS + 1] = {0}, rising[GRNN_MOST_BINS],
                                   falling[GRNN_MOST_BINS + 1] = {0};
    for (int32_t i = 0; i < count; i++)
        nodes[cells[i].bin] += cells[i].owner % 2 == side;
    for (int bin = 0; bin < GRNN_MOST_BINS; bin++)
        rising[bin] = falling[bin + 1] = GRNN_MIN(nodes[bin], nodes[bin + 1]) / BLURRED_ONE_IN;
    for (grnn_bin_cell *cell = cells; cell < cells + count; cell++)
        if (cell->owner % 2 == side)
            cell->bin += rising[cell->bin]-- > 0 ? 1 : -(falling[cell->bin]-- > 0);
}

static grnn_status count_degrees(grnn_network *network, const cutting *work, grnn_random *random,
                                 grnn_error *error) {
    const grnn_graph *graph = &work->joined;
    const int32_t *groups = work->groups.of;
    GRNN_AUTO_FREE int32_t *order = NULL;
    GRNN_ALLOCATE(order, graph->nodes, error);
    GRNN_ALLOCATE(network->inside.cells, graph->nodes, error);
    GRNN_ALLOCATE(network->outside.cells, graph->nodes, error);
    grnn_bin_cell *inside = network->inside.cells, *outside = network->outside.cells;
    grnn_random_permutation(random, order, graph->nodes);
    for (int32_t i = 0; i < graph->nodes; i++) {
        int32_t node = order[i], degree = grnn_graph_degree(graph, node), within = 0;
        for (int32_t j = 0; j < degree; j++)
            within += groups[grnn_graph_neighbors(graph, node)[j]] / 2 == groups[node] / 2;
        inside[i] = (grnn_bin_cell){groups[node], grnn_bin_of(within), 1};
        outside[i] =
            (grnn_bin_cell){2 * inside[i].bin + groups[node] % 2, grnn_bin_of(degree - within), 1};
    }
    for (int side = 0; side < 2; side++)
        blur(inside, graph->nodes, side);
    GRNN_TRY(
        grnn_histograms_create(&network->inside, inside, graph->nodes, work->groups.count, error));
    return grnn_histograms_create(&network->outside, outside, graph->nodes, 2LL * GRNN_MOST_BINS,
                                  error);
}

static grnn_status list_communities(grnn_network *network, const grnn_division *division,
                                    const grnn_graph *graph, grnn_error *error) {
    const grnn_partition *found = &division->communities;
    network->header =
        (struct grnn_network_header){graph->nodes, graph->edges, .community_count = found->count};
    GRNN_ALLOCATE(network->communities, found->count, error);
    for (int32_t i = 0; i < found->count; i++)
        network->communities[i] = (grnn_community){found->sizes[i], division->components[i], 0};
    for (int32_t node = 0; node < graph->nodes; node++)
        if (found->of[node] < 0)
            network->header.isolated_nodes++;
        else
            network->communities[found->of[node]].ends += grnn_graph_degree(graph, node);
    return GRNN_OK;
}

grnn_status grnn_network_cut(grnn_network *network, grnn_collection *communities,
                             const grnn_graph *graph, bool shares_pools, uint64_t seed,
                             grnn_pool *pool, grnn_error *error) {
    grnn_random random = grnn_random_stream(seed, GRNN_STREAM_NETWORK, 0);
    GRNN_AUTO(cutting) work = {0};
    GRNN_TRY(grnn_network_divide(&work.division, graph, shares_pools, &random, error));
    GRNN_TRY(list_communities(network, &work.division, graph, error));
    GRNN_TRY(separate_joined(&work, graph, error));
    GRNN_TRY(find_sides(&network->header, &work, graph, error));
    GRNN_TRY(count_bundles(network, &work, error));
    if (work.joined.nodes == 0)
        return GRNN_OK;
    GRNN_TRY(count_degrees(network, &work, &random, error));
    GRNN_TRY(grnn_texture_measure(&network->header.texture, &work.joined, pool, error));
    GRNN_TRY(grnn_steering_mean_path(&network->header.mean_path, &work.joined, error));
    grnn_graph_free(&work.joined);
    GRNN_ALLOCATE(communities->graphs, work.division.communities.count, error);
    communities->count = communities->capacity = work.division.communities.count;
    return grnn_subgraphs_build(communities->graphs, &work.division.communities, graph, error);
}
