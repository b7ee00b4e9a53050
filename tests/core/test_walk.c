// The sparse model's walk, led by the guide through real graphs and checked by brute force.
#include "model/sparse/choice.h"
#include "model/sparse/guide.h"
#include "training.h"

static int32_t count_shared(const grnn_graph *graph, int32_t u, int32_t v) {
    int32_t count = 0;
    for (int32_t i = 0; i < grnn_graph_degree(graph, u); i++)
        count += grnn_graph_has_edge(graph, v, grnn_graph_neighbors(graph, u)[i]);
    return count;
}

// The rows must share out the open nodes, or the likelihood would not be one.
static void check_choice(grnn_walk *walk) {
    grnn_choice choice;
    grnn_choice_make(&choice, walk, true);
    int64_t stubs[GRNN_MOST_ROWS] = {1};
    for (int32_t node = 0; node < walk->arrival && grnn_walk_cycles_left(walk) > 0; node++) {
        if (walk->nodes[node].stubs == 0 || grnn_walk_near_place(walk, node) == GRNN_LINKED)
            continue;
        int32_t row = grnn_choice_row_of(&choice, walk, node);
        CHECK(row > 0 || (walk->goal.triangles == 0 && grnn_walk_count_shared(walk, node) > 0));
        stubs[GRNN_MAX(row, 0)] += row > 0 ? walk->nodes[node].stubs : 0;
    }
    for (int32_t row = 0; row < choice.rows; row++)
        CHECK(choice.stubs[row] == stubs[row]);
    for (int i = 0; i < GRNN_CONTEXT_FEATURES; i++)
        CHECK(fabsf(choice.context[i]) < 20);
}

static void check_anchor(const grnn_walk *walk) {
    int32_t best = -1;
    for (int32_t node = 0; node < walk->arrival; node++) {
        int32_t stubs = walk->nodes[node].stubs + (node == walk->anchor);
        if (stubs && (best < 0 || (!walk->is_oldest_first &&
                                   stubs < walk->nodes[best].stubs + (best == walk->anchor))))
            best = node;
    }
    CHECK(best == walk->anchor);
}

static void check_finished(const grnn_walk *walk, const grnn_guide *guide) {
    CHECK(walk->open_stubs == 0 && walk->open_nodes == 0);
    CHECK(walk->edges == walk->goal.edges && walk->triangles == walk->goal.triangles);
    CHECK_NEAR(walk->clustering, walk->goal.clustering, 1e-6);
    for (int32_t node = 0; node < walk->goal.nodes; node++) {
        const grnn_link *links = walk->links + walk->nodes[node].first_link;
        int32_t real = guide->arrivals[node];
        CHECK(walk->nodes[node].links == grnn_graph_degree(guide->graph, real));
        for (int32_t i = 0; i < walk->nodes[node].links; i++) {
            CHECK(i == 0 || links[i - 1].node < links[i].node);
            CHECK(grnn_graph_has_edge(guide->graph, real, guide->arrivals[links[i].node]));
            CHECK(links[i].triangles ==
                  count_shared(guide->graph, real, guide->arrivals[links[i].node]));
        }
    }
}

static grnn_goal measure(const grnn_guide *guide, int32_t nodes) {
    grnn_goal goal = {nodes, .bins = GRNN_MOST_BINS};
    for (int32_t i = 0; i < nodes; i++) {
        int32_t node = guide->arrivals[i], degree = grnn_graph_degree(guide->graph, node),
                twice = 0;
        for (int32_t j = 0; j < degree; j++)
            twice += count_shared(guide->graph, node, grnn_graph_neighbors(guide->graph, node)[j]);
        goal.edges += degree;
        goal.triangles += twice;
        goal.clustering += twice ? twice / (degree * (degree - 1.0)) : 0;
        goal.degrees[grnn_bin_of(degree)]++;
    }
    goal.edges /= 2;
    goal.triangles /= 6;
    return goal;
}

static void check_component(grnn_guide *guide, int32_t member, bool is_oldest_first) {
    grnn_goal goal = measure(guide, grnn_guide_enter(guide, member));
    GRNN_AUTO(grnn_walk) walk = {0};
    CHECK_OK(grnn_walk_start(&walk, &goal, is_oldest_first, &failure));
    while (!grnn_walk_is_done(&walk)) {
        bool is_watched = walk.arrival % 5 != 4;
        grnn_guide_arrive(guide, &walk, is_watched);
        check_anchor(&walk);
        for (int links = 0; is_watched; links++) {
            if (links < 4)
                check_choice(&walk);
            if (guide->pending_count == 0)
                break;
            CHECK(grnn_walk_cycles_left(&walk) > 0);
            grnn_walk_link(&walk, grnn_guide_next_link(guide, &walk));
        }
        grnn_count_range range = grnn_announcement_range(&walk, grnn_bin_of(guide->stubs));
        CHECK(!is_watched || (range.fewest <= guide->stubs && guide->stubs <= range.most));
        grnn_guide_finish_arrival(guide, &walk);
    }
    check_finished(&walk, guide);
}

static void check_graph(const grnn_graph *graph, uint64_t key) {
    GRNN_AUTO(grnn_guide) guide = {0};
    CHECK_OK(grnn_guide_create(&guide, graph, key, &failure));
    for (int32_t node = 0; node < graph->nodes; node++)
        if (!grnn_guide_has_entered(&guide, node))
            check_component(&guide, node, key % 4 == 3);
}

// Hubs past every bound on the spread, the search and the near nodes.
static void test_hubs(void) {
    GRNN_AUTO(grnn_edges) edges = {0};
    grnn_random random = {1, 0};
    CHECK_OK(grnn_add_random_edges(&edges, 0, 900, 0.003, &random, &failure));
    for (int32_t hub = 0; hub < 12; hub++)
        for (int32_t node = 0; node < 900; node++)
            if (grnn_random_unit(&random) < 1.0 / (1 + hub / 2.0))
                CHECK_OK(grnn_edges_add(&edges, hub, node, &failure));
    GRNN_AUTO(grnn_graph) graph = {0};
    CHECK_OK(grnn_graph_build(&graph, 900, edges.items, edges.count, &failure));
    check_graph(&graph, 0);
}

static void test_bins(void) {
    for (int64_t count = 0; count <= INT32_MAX; count += 1 + count / 50) {
        int32_t bin = grnn_bin_of(count);
        CHECK(bin < GRNN_MOST_BINS - 1 && grnn_bin_start(bin) <= count &&
              count < grnn_bin_start(bin + 1));
    }
}

int main(void) {
    test_bins();
    GRNN_AUTO(grnn_collection) graphs = {0};
    for (int32_t i = 0; i < 105; i++) {
        add_random_graph(&graphs, 1 + i % 61, (const double[]){0.02, 0.05, 0.1, 0.4, 1}[i % 5]);
        check_graph(&graphs.graphs[i], i);
    }
    add_random_graph(&graphs, 500, 0.1);
    check_graph(&graphs.graphs[graphs.count - 1], 0);
    test_hubs();
}
