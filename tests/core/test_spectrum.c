// Spectra against the closed form for circulant graphs, whose bandwidth picks the solver.
#include <cblas.h>

#include "check.h"
#include "metrics/spectrum.h"

typedef struct {
    grnn_edges edges;
    int32_t nodes;
    double counts[GRNN_SPECTRUM_BINS];
} known_graph;

static void expect(known_graph *known, double eigenvalue, int32_t times) {
    int bin = GRNN_SPECTRUM_BINS - 1;
    while (eigenvalue < grnn_spectrum_edge(bin))
        bin--;
    known->counts[bin] += times;
}

// A ring in which each node is linked to the `reach` next ones.
static void add_ring(known_graph *known, int32_t nodes, int32_t reach) {
    for (int32_t u = 0; u < nodes; u++) {
        double sum = 0;
        for (int32_t step = 1; step <= reach; step++) {
            CHECK_OK(grnn_edges_add(&known->edges, known->nodes + u,
                                    known->nodes + (u + step) % nodes, &failure));
            sum += cos(2 * M_PI * u * step / nodes);
        }
        expect(known, 1 - sum / reach, 1);
    }
    known->nodes += nodes;
}

// A hub with legs of one node, which are twins, or triangles on the hub, which repeat 0.5 and 1.5.
static void add_hub(known_graph *known, int32_t arms, bool triangles) {
    int32_t hub = known->nodes++, others = triangles ? 2 * arms : arms;
    for (int32_t i = 1; i <= others; i++) {
        CHECK_OK(grnn_edges_add(&known->edges, hub, hub + i, &failure));
        if (triangles && i % 2 == 0)
            CHECK_OK(grnn_edges_add(&known->edges, hub + i - 1, hub + i, &failure));
    }
    known->nodes += others;
    expect(known, 0, 1);
    expect(known, triangles ? 0.5 : 1, arms - 1);
    expect(known, triangles ? 1.5 : 2, triangles ? arms + 1 : 1);
}

// Checks the total variation from the known histogram, and starts `known` afresh.
static void check(known_graph *known, grnn_pool *pool, bool want_estimate) {
    GRNN_AUTO(grnn_graph) graph = {0};
    grnn_random random = {1, 0};
    CHECK_OK(grnn_graph_build_shuffled(&graph, known->nodes, &known->edges, &random, &failure));
    double counts[GRNN_SPECTRUM_BINS], alone[GRNN_SPECTRUM_BINS], variation = 0;
    bool estimated;
    CHECK_OK(grnn_spectrum_histogram(&graph, pool, counts, &estimated, &failure));
    CHECK(estimated == want_estimate);
    if (estimated && pool)
        CHECK_OK(grnn_spectrum_histogram(&graph, NULL, alone, &estimated, &failure));
    for (int bin = 0; bin < GRNN_SPECTRUM_BINS; bin++) {
        variation += fabs(counts[bin] - known->counts[bin]) / 2 / graph.nodes;
        CHECK(!estimated || !pool || counts[bin] == alone[bin]);
    }
    // An estimate blurs the sharp peaks of a ring into the next bin.
    CHECK_NEAR(variation, 0, estimated ? 0.05 : 0);
    grnn_edges_free(&known->edges);
    *known = (known_graph){0};
}

int main(void) {
    openblas_set_num_threads(1);
    grnn_pool *pool = NULL;
    CHECK_OK(grnn_pool_create(&pool, 3, &failure));
    known_graph known = {0};
    const int32_t rings[][2] = {{3, 1},    {4, 1},    {41, 20},    {200, 1},
                                {200, 30}, {900, 20}, {1500, 120}, {GRNN_EXACT_SPECTRUM_NODES, 1}};
    for (int i = 0; i < GRNN_COUNT(rings); i++) {
        add_ring(&known, rings[i][0], rings[i][1]);
        check(&known, pool, false);
    }

    // Large, but exact: isolated nodes, twins and small components.
    known.nodes = 100;
    expect(&known, 0, 100);
    add_hub(&known, 50000, false);
    for (int32_t nodes = 5; nodes < 60; nodes++)
        add_ring(&known, nodes, 2);
    check(&known, pool, false);

    add_ring(&known, 20000, 3);
    check(&known, pool, true);
    add_ring(&known, 1 << 18, 1); // large enough for one probe
    check(&known, NULL, true);
    add_ring(&known, 8000, 1);
    add_hub(&known, 4000, true);
    add_ring(&known, 100, 2);
    check(&known, pool, true);
    grnn_pool_destroy(pool);
    return 0;
}
