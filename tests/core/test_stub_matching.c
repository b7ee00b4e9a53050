// Large degree sequences, which are realised by matching stubs, or failing that by construction.
#include "check.h"
#include "graph/degree_sequence.h"
#include "graph/stub_matching.h"

typedef grnn_status realizer(const int32_t *, int32_t, grnn_random *, grnn_edges *, grnn_error *);

static void check_degrees(realizer *realize, const int32_t *degrees, int32_t nodes) {
    GRNN_AUTO(grnn_edges) edges = {0};
    GRNN_AUTO(grnn_graph) graph = {0};
    CHECK_OK(realize(degrees, nodes, &(grnn_random){1, 0}, &edges, &failure));
    CHECK_OK(grnn_graph_build(&graph, nodes, edges.items, edges.count, &failure));
    CHECK(graph.edges == edges.count);
    for (int32_t u = 0; u < nodes; u++)
        CHECK(grnn_graph_degree(&graph, u) == degrees[u]);
}

int main(void) {
    enum { NODES = 300001 };
    GRNN_AUTO_FREE int32_t *degrees = checked_calloc(NODES, sizeof *degrees);
    for (int32_t u = 0; u < 20000; u++)
        degrees[u] = 2 * (1 + 2000 / (u + 1));
    check_degrees(grnn_match_stubs, degrees, 20000);

    // Only one graph has a star's degrees.
    for (int32_t u = 0; u < NODES; u++)
        degrees[u] = u ? 1 : NODES - 1;
    check_degrees(grnn_realize_degrees, degrees, NODES);
    return 0;
}
