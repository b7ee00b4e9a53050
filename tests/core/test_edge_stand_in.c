// From a network to its release, figures and stand-in.
#include "check.h"
#include "graph/texture.h"
#include "privacy/degree_mixing.h"
#include "privacy/edge_stand_in.h"

// Groups of two to five, each with one of a few hosts: clustered, with hubs, and unlike the ring.
static grnn_graph parties(int32_t nodes) {
    grnn_random random = {1, 0};
    GRNN_AUTO(grnn_edges) edges = {0};
    for (int32_t first = 0, size; first + 5 <= nodes; first += size) {
        size = 2 + (int32_t)grnn_random_below(&random, 4);
        int32_t host = (int32_t)(nodes * pow(grnn_random_unit(&random), 4));
        for (int32_t u = first; u < first + size; u++) {
            CHECK_OK(grnn_edges_add(&edges, u, host, &failure));
            CHECK_OK(
                grnn_edges_add(&edges, u, (int32_t)grnn_random_below(&random, nodes), &failure));
            for (int32_t v = first; v < u; v++)
                CHECK_OK(grnn_edges_add(&edges, u, v, &failure));
        }
    }
    grnn_graph graph = {0};
    CHECK_OK(grnn_graph_build(&graph, nodes, edges.items, edges.count, &failure));
    return graph;
}

static grnn_graph stand_in(const grnn_graph *real, double epsilon, int32_t public_nodes,
                           uint64_t noise_key) {
    grnn_noise noise = grnn_noise_for_tests(noise_key);
    GRNN_AUTO(grnn_edge_release) release = {0};
    GRNN_AUTO(grnn_edge_figures) figures = {0};
    CHECK_OK(grnn_edge_release_draw(&release, real, epsilon, public_nodes, &noise, NULL, &failure));
    CHECK_OK(grnn_edge_figures_infer(&figures, &release, &failure));
    CHECK(isfinite(figures.transitivity + figures.clustering + figures.assortativity +
                   figures.low_correlation));
    grnn_graph graph = {0};
    CHECK_OK(grnn_edge_stand_in(&graph, &figures, 7, NULL, &failure));
    CHECK(graph.nodes == figures.nodes && graph.edges > 0);
    return graph;
}

static void test_exact_cells_give_the_exact_degrees(void) {
    GRNN_AUTO(grnn_graph) real = parties(500);
    enum { SPLIT = 60 };
    int64_t cells[2 * SPLIT], left[500] = {0};
    CHECK_OK(grnn_query_degrees(cells, &real, SPLIT, &failure));
    GRNN_AUTO(grnn_degrees) degrees = {0};
    CHECK_OK(grnn_degrees_fit(&degrees, cells, SPLIT, INT32_MAX, &failure));
    for (int32_t node = 0; node < real.nodes; node++)
        left[grnn_graph_degree(&real, node)]++;
    for (int32_t node = 0; node < degrees.nodes; node++)
        left[degrees.of[node]]--;
    for (int degree = 1; degree < GRNN_COUNT(left); degree++)
        CHECK(left[degree] == 0);

    grnn_texture texture;
    CHECK_OK(grnn_texture_measure(&texture, &real, NULL, &failure));
    grnn_degree_clip none = {degrees.of[0], 3};
    CHECK_NEAR(grnn_clipped_correlation(&degrees, none, grnn_query_mixing(&real, none), INFINITY),
               texture.assortativity, 1e-9);
}

static void test_the_stand_in_resembles_the_network(void) {
    GRNN_AUTO(grnn_graph) real = parties(3000);
    GRNN_AUTO(grnn_graph) made = stand_in(&real, 2, 0, 1);
    grnn_texture wanted, got;
    CHECK_OK(grnn_texture_measure(&wanted, &real, NULL, &failure));
    CHECK_OK(grnn_texture_measure(&got, &made, NULL, &failure));
    CHECK_NEAR(made.nodes, real.nodes, 30);
    CHECK_NEAR((double)made.edges / (double)real.edges, 1, 0.02);
    CHECK_NEAR(got.triangles / wanted.triangles, 1, 0.05);
    CHECK_NEAR(got.clustering / wanted.clustering, 1, 0.05);
    CHECK_NEAR(got.assortativity, wanted.assortativity, 0.05);
}

static void test_the_node_count_is_noisy_unless_public(void) {
    GRNN_AUTO(grnn_graph) real = parties(100);
    int differing = 0;
    for (int key = 0; key < 3; key++) {
        GRNN_AUTO(grnn_graph) made = stand_in(&real, 1, 0, key);
        differing += made.nodes != real.nodes;
    }
    CHECK(differing >= 2);
    const int32_t declared[] = {20, 100, 500}; // too few is no error, which would tell of the graph
    for (int i = 0; i < GRNN_COUNT(declared); i++) {
        GRNN_AUTO(grnn_graph) made = stand_in(&real, 1, declared[i], i);
        CHECK(made.nodes == declared[i]);
    }
}

// No edges, one edge, a star and a clique.
static void test_odd_networks_never_fail(void) {
    grnn_edge edges[45];
    for (int32_t u = 0, count = 0; u < 10; u++)
        for (int32_t v = u + 1; v < 10; v++)
            edges[count++] = (grnn_edge){u, v};
    const int counts[] = {0, 1, 9, 45};
    const double epsilons[] = {0.01, 1, 1000};
    for (int i = 0; i < GRNN_COUNT(counts); i++)
        for (int j = 0; j < GRNN_COUNT(epsilons); j++) {
            GRNN_AUTO(grnn_graph) real = {0};
            CHECK_OK(grnn_graph_build(&real, counts[i] ? 10 : 0, edges, counts[i], &failure));
            GRNN_AUTO(grnn_graph) made = stand_in(&real, epsilons[j], j == 0 ? 30 : 0, i);
            CHECK(epsilons[j] < 1000 || made.edges == GRNN_MAX(1, counts[i]));
        }
}

int main(void) {
    test_exact_cells_give_the_exact_degrees();
    test_the_stand_in_resembles_the_network();
    test_the_node_count_is_noisy_unless_public();
    test_odd_networks_never_fail();
    return 0;
}
