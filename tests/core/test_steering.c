// Communities, triangles and steering, against plain loops.
#include "graph/communities.h"
#include "graph/steer.h"
#include "graph/steering/misfit.h"
#include "graph/triangles.h"
#include "training.h"

static int64_t count_shared(const grnn_graph *graph, int32_t u, int32_t v) {
    int64_t count = 0;
    for (int32_t i = 0; i < grnn_graph_degree(graph, u); i++)
        count += grnn_graph_has_edge(graph, v, grnn_graph_neighbors(graph, u)[i]);
    return count;
}

static grnn_texture texture_of(const grnn_graph *graph) {
    grnn_texture texture;
    CHECK_OK(grnn_texture_measure(&texture, graph, NULL, &failure));
    return texture;
}

static int32_t count_components(const grnn_graph *graph) {
    GRNN_AUTO(grnn_partition) components = {0};
    CHECK_OK(grnn_components_find(&components, graph, NULL, &failure));
    return components.count;
}

static void test_triangles(const machine *m) {
    GRNN_AUTO(grnn_collection) graphs = generate("'family': 'social', 'count': 1, 'nodes': 700");
    const grnn_graph *graph = graphs.graphs;
    int64_t triangles[700];
    CHECK_OK(grnn_triangles_count(graph, m->pool, triangles, &failure));
    for (int32_t u = 0; u < graph->nodes; u++) {
        int64_t twice = 0;
        for (int32_t i = 0; i < grnn_graph_degree(graph, u); i++)
            twice += count_shared(graph, u, grnn_graph_neighbors(graph, u)[i]);
        CHECK(twice == 2 * triangles[u]);
    }
}

static void test_planted_communities_are_found(void) {
    GRNN_AUTO(grnn_collection)
    graphs = generate("'family': 'community', 'count': 1, 'nodes': 400, 'communities': 8");
    GRNN_AUTO(grnn_partition) found = {0};
    CHECK_OK(grnn_communities_find(&found, graphs.graphs, 1, &failure));
    CHECK(found.count == 8);
    for (int32_t node = 0; node < 400; node++)
        CHECK(found.of[node] == found.of[node - node % 50] && found.sizes[found.of[node]] == 50);
    double modularity;
    CHECK_OK(grnn_modularity(&modularity, graphs.graphs, &found, &failure));
    CHECK_NEAR(modularity, 1 - 20 / (double)graphs.graphs->edges - 1.0 / 8, 0.002);
}

static grnn_swap draw_swap(const grnn_graph *graph, grnn_random *random) {
    int32_t ends[4];
    for (int i = 0; i < 4; i += 2) {
        ends[i] = graph->neighbors[grnn_random_below(random, 2 * graph->edges)];
        ends[i + 1] = grnn_graph_neighbors(
            graph, ends[i])[grnn_random_below(random, grnn_graph_degree(graph, ends[i]))];
    }
    return (grnn_swap){ends[0], ends[1], ends[2], ends[3]};
}

// What is kept up to date over many swaps equals what is counted afresh.
static void test_swaps_keep_their_books(int32_t nodes, double probability) {
    GRNN_AUTO(grnn_collection) graphs = {0};
    add_random_graph(&graphs, nodes, probability);
    add_random_graph(&graphs, nodes, 2 * probability);
    grnn_texture target = texture_of(&graphs.graphs[1]);
    int32_t components = count_components(graphs.graphs), swaps = 0;
    GRNN_AUTO(grnn_wiring) wiring = {0};
    GRNN_AUTO(grnn_misfit) kept = {0};
    GRNN_AUTO(grnn_misfit) fresh = {0};
    CHECK_OK(grnn_wiring_create(&wiring, graphs.graphs, NULL, &failure));
    CHECK_OK(grnn_misfit_create(&kept, &wiring, &target, &failure));
    const grnn_graph *graph = &wiring.graph;
    for (grnn_random random = {nodes, 0}; random.counter < 20000;) {
        grnn_swap swap = draw_swap(graph, &random);
        if (grnn_wiring_allows(&wiring, swap) && grnn_misfit_accept(&kept, &wiring, swap, -1e-3)) {
            grnn_wiring_swap(&wiring, swap);
            swaps++;
        }
    }
    CHECK(swaps > 100 && count_components(graph) <= components);
    for (int32_t u = 0; u < nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            CHECK(i == graph->offsets[u] || graph->neighbors[i - 1] < graph->neighbors[i]);
            CHECK(wiring.supports[i] == count_shared(graph, u, graph->neighbors[i]));
        }
    CHECK_OK(grnn_misfit_create(&fresh, &wiring, &target, &failure));
    CHECK_NEAR(grnn_misfit_total(&kept), grnn_misfit_total(&fresh), 1e-7);
}

static void count_between(const grnn_graph *graph, const int32_t *groups, int64_t counts[4][4]) {
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            counts[groups[u]][groups[graph->neighbors[i]]]++;
}

static void test_steering_meets_its_target(void) {
    GRNN_AUTO(grnn_collection) graphs = {0};
    add_random_graph(&graphs, 600, 0.015);
    grnn_graph *graph = graphs.graphs;
    grnn_texture target = grnn_texture_unknown();
    target.clustering = 0.2;
    target.assortativity = -0.2;
    int32_t groups[600], degrees[600];
    for (int32_t node = 0; node < 600; node++) {
        groups[node] = node / 150;
        degrees[node] = grnn_graph_degree(graph, node);
    }
    int64_t before[4][4] = {0}, after[4][4] = {0};
    count_between(graph, groups, before);
    CHECK_OK(grnn_steer(graph, &(grnn_steering){&target, groups, .key = 1}, &failure));
    count_between(graph, groups, after);
    CHECK(memcmp(before, after, sizeof before) == 0);
    for (int32_t node = 0; node < 600; node++)
        CHECK(grnn_graph_degree(graph, node) == degrees[node]);
    CHECK_NEAR(texture_of(graph).clustering, 0.2, 0.01);
    CHECK_NEAR(texture_of(graph).assortativity, -0.2, 0.02);
}

int main(void) {
    GRNN_AUTO(machine) m = machine_open(3);
    test_triangles(&m);
    test_planted_communities_are_found();
    test_swaps_keep_their_books(300, 0.008);
    test_swaps_keep_their_books(60, 0.25);
    test_steering_meets_its_target();
}
