#include "graph/coarsening.h"

#include <stdlib.h>

#include "base/memory.h"
#include "graph/breadth_first.h"

// A node weighs this many partners, each by this many neighbours, so a hub costs no more than
// others.
enum { MOST_COMPARED = 8, UNMATCHED = -1 };

grnn_signature grnn_signature_of(const grnn_signature *below, int32_t first, int32_t second,
                                 int64_t edge_weight) {
    grnn_signature a = below[first], b = second < 0 ? (grnn_signature){0} : below[second];
    return (grnn_signature){{first, second},
                            a.weight + b.weight + edge_weight,
                            edge_weight,
                            a.nodes + b.nodes,
                            a.edges + b.edges + edge_weight};
}

grnn_status grnn_level_start(grnn_level *level, const grnn_graph *graph, grnn_error *error) {
    *level = (grnn_level){.graph = *graph};
    GRNN_ALLOCATE(level->signatures, graph->nodes, error);
    for (int32_t node = 0; node < graph->nodes; node++)
        level->signatures[node] = grnn_original_signature(grnn_graph_degree(graph, node));
    return GRNN_OK;
}

void grnn_level_free(grnn_level *level) {
    if (level->types)
        grnn_graph_free(&level->graph);
    free(level->signatures);
    free(level->types);
    free(level->weights);
    *level = (grnn_level){0};
}

// The best merge folds the most edges together, then turns the fewest squares into triangles, and
// then has the partner with the fewest other chances. So a coarse graph looks much like its
// original.
static int64_t rank_merge(const grnn_graph *graph, const int32_t *parents, int32_t u, int32_t v) {
    int64_t folded = 0, squares = 0;
    for (int32_t i = 0; i < GRNN_MIN(grnn_graph_degree(graph, u), MOST_COMPARED); i++)
        for (int32_t j = 0; j < GRNN_MIN(grnn_graph_degree(graph, v), MOST_COMPARED); j++) {
            int32_t x = grnn_graph_neighbors(graph, u)[i], y = grnn_graph_neighbors(graph, v)[j];
            bool are_matched = parents[x] != UNMATCHED && parents[y] != UNMATCHED;
            if (x == y || (are_matched && parents[x] == parents[y]))
                folded++;
            else if (are_matched)
                squares += grnn_graph_has_edge(graph, x, y);
        }
    return (folded * 256 - squares) * (1LL << 32) - grnn_graph_degree(graph, v);
}

// The index in `neighbors` of an unmatched partner, or -1.
static int64_t choose_partner(const grnn_graph *graph, const int32_t *parents, int32_t node,
                              grnn_random *random) {
    int64_t degree = grnn_graph_degree(graph, node), best = -1, best_rank = INT64_MIN;
    int64_t start = degree ? grnn_random_below(random, degree) : 0;
    for (int64_t i = 0, compared = 0; i < degree && compared < MOST_COMPARED; i++) {
        int64_t entry = graph->offsets[node] + (start + i) % degree;
        if (parents[graph->neighbors[entry]] != UNMATCHED)
            continue;
        int64_t rank = rank_merge(graph, parents, node, graph->neighbors[entry]);
        best = rank > best_rank ? entry : best;
        best_rank = GRNN_MAX(rank, best_rank);
        compared++;
    }
    return best;
}

static int32_t weight_of(const grnn_level *level, int64_t entry) {
    return level->weights ? level->weights[entry] : 1;
}

static grnn_signature merge(const grnn_level *fine, int32_t node, int64_t entry) {
    const grnn_signature *below = fine->signatures;
    if (entry < 0)
        return grnn_signature_of(below, node, -1, 0);
    int32_t partner = fine->graph.neighbors[entry];
    bool leads = below[node].weight <= below[partner].weight;
    return grnn_signature_of(below, leads ? node : partner, leads ? partner : node,
                             weight_of(fine, entry));
}

// Breadth first from a node of least degree, so that each pair can follow those beside it. Sets the
// signatures and their count.
static grnn_status match(grnn_level *coarse, const grnn_level *fine, uint64_t key, int32_t *parents,
                         grnn_error *error) {
    const grnn_graph *graph = &fine->graph;
    GRNN_AUTO(grnn_order) order = {0};
    GRNN_TRY(grnn_order_create(&order, graph->nodes, graph->nodes, error));
    GRNN_ALLOCATE(coarse->signatures, graph->nodes, error);
    grnn_random random = {key, 0};
    grnn_order_start(&order, graph, grnn_random_next(&random));
    for (int64_t i = 0, start = order.root; i < graph->nodes; i++) {
        int32_t node = (int32_t)((start + i) % graph->nodes);
        parents[node] = UNMATCHED;
        if (grnn_graph_degree(graph, node) < grnn_graph_degree(graph, (int32_t)order.root))
            order.root = node;
    }
    while (order.placed < graph->nodes) {
        int32_t node = grnn_order_advance(&order);
        if (parents[node] != UNMATCHED)
            continue;
        int64_t entry = choose_partner(graph, parents, node, &random);
        if (entry >= 0)
            parents[graph->neighbors[entry]] = coarse->graph.nodes;
        parents[node] = coarse->graph.nodes;
        coarse->signatures[coarse->graph.nodes++] = merge(fine, node, entry);
    }
    return GRNN_OK;
}

static grnn_status contract(grnn_graph *coarse, const grnn_graph *fine, const int32_t *parents,
                            grnn_error *error) {
    GRNN_AUTO(grnn_edges) edges = {0};
    for (int32_t u = 0; u < fine->nodes; u++)
        for (int64_t i = fine->offsets[u]; i < fine->offsets[u + 1]; i++)
            if (parents[u] < parents[fine->neighbors[i]])
                GRNN_TRY(grnn_edges_add(&edges, parents[u], parents[fine->neighbors[i]], error));
    return grnn_graph_build(coarse, coarse->nodes, edges.items, edges.count, error);
}

grnn_status grnn_coarsen(grnn_level *coarse, const grnn_level *fine, uint64_t key,
                         grnn_error *error) {
    const grnn_graph *graph = &fine->graph;
    *coarse = (grnn_level){0};
    GRNN_AUTO_FREE int32_t *parents = NULL;
    GRNN_ALLOCATE(parents, graph->nodes, error);
    GRNN_ALLOCATE(coarse->types, 2 * graph->edges,
                  error); // first, since it marks the graph as owned
    GRNN_TRY(match(coarse, fine, key, parents, error));
    GRNN_TRY(contract(&coarse->graph, graph, parents, error));
    GRNN_ALLOCATE(coarse->weights, 2 * coarse->graph.edges, error);
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            int32_t v = graph->neighbors[i];
            if (parents[u] == parents[v])
                continue;
            int64_t entry = grnn_graph_find_edge(&coarse->graph, parents[u], parents[v]);
            coarse->types[entry] |= grnn_type_bit(coarse->signatures[parents[u]].children[1] == u,
                                                  coarse->signatures[parents[v]].children[1] == v);
            coarse->weights[entry] += weight_of(fine, i);
        }
    return GRNN_OK;
}

grnn_status grnn_refine(grnn_edges *edges, const grnn_graph *graph,
                        const grnn_signature *signatures, const uint8_t *types, grnn_error *error) {
    for (int32_t u = 0; u < graph->nodes; u++) {
        const int32_t *own = signatures[u].children;
        if (grnn_is_merged(&signatures[u]))
            GRNN_TRY(grnn_edges_add(edges, own[0], own[1], error));
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1] && graph->neighbors[i] < u;
             i++)
            for (int bit = 0; bit < 4; bit++)
                if (types[i] >> bit & 1)
                    GRNN_TRY(grnn_edges_add(edges, own[bit / 2],
                                            signatures[graph->neighbors[i]].children[bit % 2],
                                            error));
    }
    return GRNN_OK;
}
