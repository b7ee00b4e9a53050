// Each claimed sensitivity, over every pair of neighbouring graphs of six nodes, and over all
// neighbours of some larger ones.
#include "check.h"
#include "privacy/edge_queries.h"

enum { MOST_NODES = 11, SPLITS = 4, HUB_COUNTS = 4, VOTE_CAPS = 3, CLIPS = 7 };

static const grnn_degree_clip clips[CLIPS] = {{2, 1}, {2, 2}, {3, 1}, {3, 2},
                                              {4, 4}, {5, 2}, {8, 3}};

// All answers under all settings.
typedef struct {
    int64_t cells[SPLITS][2 * SPLITS], triangles, bounds[HUB_COUNTS];
    int64_t clustering[VOTE_CAPS], mixing[CLIPS];
} answers;

// Bit v (v - 1) / 2 + u of `mask` is the edge u-v. Node u gets the number names[u].
static grnn_graph build(uint64_t mask, const int32_t *names, int32_t nodes) {
    grnn_edge edges[MOST_NODES * MOST_NODES];
    int count = 0;
    for (int32_t v = 1; mask; v++)
        for (int32_t u = 0; u < v; u++, mask >>= 1)
            if (mask & 1)
                edges[count++] = (grnn_edge){names ? names[u] : u, names ? names[v] : v};
    grnn_graph graph = {0};
    CHECK_OK(grnn_graph_build(&graph, nodes, edges, count, &failure));
    return graph;
}

static answers ask(uint64_t mask, const int32_t *names, int32_t nodes) {
    GRNN_AUTO(grnn_graph) graph = build(mask, names, nodes);
    answers all = {0};
    for (int i = 0; i < SPLITS; i++)
        CHECK_OK(grnn_query_degrees(all.cells[i], &graph, i + 1, &failure));
    CHECK_OK(grnn_query_triangles(&all.triangles, &graph, NULL, &failure));
    for (int i = 0; i < HUB_COUNTS; i++)
        CHECK_OK(grnn_query_shared_neighbors(&all.bounds[i], &graph, i * i, &failure));
    for (int i = 0; i < VOTE_CAPS; i++)
        CHECK_OK(grnn_query_clustering(&all.clustering[i], &graph, i + 1, &failure));
    for (int i = 0; i < CLIPS; i++)
        all.mixing[i] = grnn_query_mixing(&graph, clips[i]);
    return all;
}

// Of the largest changes seen, each as a share of its claim.
typedef struct {
    double degrees, triangles, bound, clustering, mixing;
} strain;

static void stretch(double *largest, int64_t change, int64_t claim) {
    *largest = fmax(*largest, fabs((double)change) / (double)claim);
}

static void compare(strain *seen, const answers *a, const answers *b) {
    for (int i = 0; i < SPLITS; i++) {
        int64_t change = 0;
        for (int cell = 0; cell < 2 * SPLITS; cell++)
            change += llabs(a->cells[i][cell] - b->cells[i][cell]);
        stretch(&seen->degrees, change, GRNN_DEGREES_SENSITIVITY);
    }
    for (int i = 0; i < HUB_COUNTS; i++) {
        stretch(&seen->triangles, a->triangles - b->triangles,
                GRNN_MIN(a->bounds[i], b->bounds[i]));
        stretch(&seen->bound, a->bounds[i] - b->bounds[i], 1);
    }
    for (int i = 0; i < VOTE_CAPS; i++)
        stretch(&seen->clustering, a->clustering[i] - b->clustering[i],
                grnn_clustering_sensitivity(i + 1));
    for (int i = 0; i < CLIPS; i++)
        stretch(&seen->mixing, a->mixing[i] - b->mixing[i], grnn_mixing_sensitivity(clips[i]));
}

// Each claim is also reached, so none adds more noise than it must.
static void test_all_graphs_of_six_nodes(void) {
    enum { NODES = 6, PAIRS = NODES * (NODES - 1) / 2 };
    GRNN_AUTO_FREE answers *of = checked_calloc(1 << PAIRS, sizeof(answers));
    strain seen = {0};
    for (uint64_t mask = 0; mask < 1 << PAIRS; mask++) {
        of[mask] = ask(mask, NULL, NODES);
        for (int pair = 0; pair < PAIRS; pair++)
            if (mask >> pair & 1)
                compare(&seen, &of[mask], &of[mask ^ 1U << pair]);
    }
    CHECK(seen.degrees == 1 && seen.triangles == 1 && seen.bound == 1);
    CHECK(seen.clustering == 1 && seen.mixing == 1);
}

enum { PAIRS_OF_MOST = MOST_NODES * (MOST_NODES - 1) / 2 };

// Of any density, and every other one with two hubs.
static uint64_t draw_mask(grnn_random *random) {
    double density = grnn_random_unit(random);
    bool has_hubs = grnn_random_next(random) & 1;
    uint64_t mask = 0;
    for (int v = 1, pair = 0; v < MOST_NODES; v++)
        for (int u = 0; u < v; u++, pair++) {
            double chance = !has_hubs ? density : u < 2 ? 0.9 : density / 8;
            mask |= (uint64_t)(grnn_random_unit(random) < chance) << pair;
        }
    return mask;
}

static void test_larger_graphs(void) {
    grnn_random random = {1, 0};
    strain seen = {0};
    for (int i = 0; i < 200; i++) {
        uint64_t mask = draw_mask(&random);
        answers own = ask(mask, NULL, MOST_NODES);
        for (int pair = 0; pair < PAIRS_OF_MOST; pair++) {
            answers other = ask(mask ^ UINT64_C(1) << pair, NULL, MOST_NODES);
            compare(&seen, &own, &other);
        }
    }
    CHECK(seen.degrees <= 1 && seen.triangles <= 1 && seen.bound <= 1);
    CHECK(seen.clustering <= 1 && seen.mixing <= 1);
}

// An edge list with one more line can number its nodes differently, and have more of them.
static void test_numbering_and_isolated_nodes_change_nothing(void) {
    grnn_random random = {2, 0};
    for (int i = 0; i < 200; i++) {
        uint64_t mask = draw_mask(&random);
        int32_t names[MOST_NODES + 5];
        grnn_random_permutation(&random, names, GRNN_COUNT(names));
        answers plain = ask(mask, NULL, MOST_NODES), renamed = ask(mask, names, GRNN_COUNT(names));
        CHECK(memcmp(&plain, &renamed, sizeof plain) == 0);
    }
}

// Three triangles on the edge 0-1.
static void test_known_answers(void) {
    answers book = ask(0xdf, NULL, 5);
    CHECK(memcmp(book.cells[1], (int64_t[]){4, 4, 3, 3}, 4 * sizeof(int64_t)) == 0);
    CHECK(book.triangles == 3 && book.bounds[0] == 4 && book.bounds[2] == 3);
    CHECK(book.clustering[0] == 1 && book.clustering[2] == 3); // 2 and 4, less the rounding
    CHECK(book.mixing[2] == 2 * 2 + 6 * 2 * 1);
}

int main(void) {
    test_all_graphs_of_six_nodes();
    test_larger_graphs();
    test_numbering_and_isolated_nodes_change_nothing();
    test_known_answers();
    return 0;
}
