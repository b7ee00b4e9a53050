// Tables are fitted to graphs with a known rule, and laid on fresh skeletons of the same family.
#include "model/attributes/attributes.h"
#include "training.h"

typedef struct {
    bool is_directed;
    int32_t node_labels, edge_labels;
    uint16_t (*label)(const grnn_graph *graph, int64_t index, int32_t node);
    uint16_t (*arc)(const grnn_graph *graph, int32_t u, int32_t v); // sees the node labels
} rule;

static double chance(int64_t a, int64_t b) {
    return grnn_random_unit(&(grnn_random){(uint64_t)a, (uint64_t)b});
}

static double edge_chance(int32_t u, int32_t v) {
    return chance(GRNN_MIN(u, v), GRNN_MAX(u, v));
}

static void name_labels(grnn_label_set *set, int32_t count) {
    set->count = count;
    set->values = count ? checked_calloc(count, sizeof *set->values) : NULL;
    for (int32_t i = 0; i < count; i++)
        snprintf(set->values[i].text, GRNN_LABEL_BYTES, "%d", i);
}

static grnn_collection with_rule(grnn_collection graphs, rule by) {
    graphs.schema.is_directed = by.is_directed;
    name_labels(&graphs.schema.node_labels, by.node_labels);
    name_labels(&graphs.schema.edge_labels, by.edge_labels);
    for (int64_t index = 0; index < graphs.count; index++) {
        grnn_graph *graph = &graphs.graphs[index];
        graph->node_labels = by.label ? checked_calloc(graph->nodes, sizeof(uint16_t)) : NULL;
        graph->arcs = by.arc ? checked_calloc(2 * graph->edges, sizeof(uint16_t)) : NULL;
        for (int32_t u = 0; u < graph->nodes && by.label; u++)
            graph->node_labels[u] = by.label(graph, index, u);
        for (int32_t u = 0; u < graph->nodes && by.arc; u++)
            for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
                graph->arcs[i] = by.arc(graph, u, graph->neighbors[i]);
    }
    return graphs;
}

// Lays what `real` teaches on the skeletons, each after the real graph of its index.
static grnn_collection imitate(const grnn_collection *real, grnn_collection skeletons) {
    GRNN_AUTO(grnn_model_parts) parts = {0};
    CHECK_OK(grnn_attributes_fit(&parts, real, 1, &failure));
    for (int32_t i = 0; i < skeletons.count; i++)
        CHECK_OK(grnn_attributes_lay(parts.of[GRNN_PART_ATTRIBUTES], &skeletons.graphs[i],
                                     (int32_t)(i % real->count), i, &failure));
    return skeletons;
}

enum { BLOCK = 40 };

// Node u is in block u / BLOCK. With `is_two_sided`, edges join multiples of 4 to the rest instead.
static grnn_collection blocks(int32_t nodes, bool is_two_sided, uint64_t seed) {
    GRNN_AUTO(grnn_edges) edges = {0};
    grnn_random random = {seed, 0};
    for (int32_t i = 0; i < 4 * nodes; i++) {
        int32_t u = i % nodes, v = (int32_t)grnn_random_below(&random, nodes);
        if (is_two_sided)
            CHECK_OK(grnn_edges_add(&edges, u % 4 ? u : u + 1, v / 4 * 4, &failure));
        else
            CHECK_OK(
                grnn_edges_add(&edges, u, i % 9 ? u / BLOCK * BLOCK + v % BLOCK : v, &failure));
    }
    grnn_graph graph;
    grnn_collection graphs = {0};
    CHECK_OK(grnn_graph_build(&graph, nodes, edges.items, edges.count, &failure));
    CHECK_OK(grnn_collection_add(&graphs, &graph, &failure));
    return graphs;
}

typedef bool arc_test(const grnn_graph *graph, int32_t u, int32_t v, uint16_t there, uint16_t back);

// Of the arcs; an undirected edge is two.
static double share_of(const grnn_graph *graph, arc_test *holds) {
    double arcs = 0, found = 0;
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            int32_t v = graph->neighbors[i];
            uint16_t there = graph->arcs ? graph->arcs[i] : 0;
            uint16_t back = graph->arcs ? graph->arcs[grnn_graph_find_edge(graph, v, u)] : 0;
            CHECK(there != GRNN_NO_ARC || back != GRNN_NO_ARC);
            arcs += there != GRNN_NO_ARC;
            found += there != GRNN_NO_ARC && holds(graph, u, v, there, back);
        }
    return found / arcs;
}

#define ARC_TEST(name, condition)                                                                  \
    static bool name(const grnn_graph *graph, int32_t u, int32_t v, uint16_t there,                \
                     uint16_t back) {                                                              \
        (void)graph, (void)u, (void)v, (void)there, (void)back;                                    \
        return condition;                                                                          \
    }

ARC_TEST(is_inside_label, graph->node_labels[u] == graph->node_labels[v])
ARC_TEST(is_returned, back != GRNN_NO_ARC)
ARC_TEST(is_echoed, there == back)
ARC_TEST(is_marked, there == 1)
ARC_TEST(leads_to_small_side, v % 4 == 0)
ARC_TEST(leads_to_label_one, graph->node_labels[v] == 1)
ARC_TEST(has_label_of_ends, there == graph->node_labels[u] + graph->node_labels[v])

static double label_share(const grnn_graph *graph, uint16_t label) {
    double nodes = 0;
    for (int32_t u = 0; u < graph->nodes; u++)
        nodes += graph->node_labels[u] == label;
    return nodes / graph->nodes;
}

#define LABEL_RULE(name, value)                                                                    \
    static uint16_t name(const grnn_graph *graph, int64_t index, int32_t u) {                      \
        (void)graph, (void)index, (void)u;                                                         \
        return (uint16_t)(value);                                                                  \
    }
#define ARC_RULE(name, value)                                                                      \
    static uint16_t name(const grnn_graph *graph, int32_t u, int32_t v) {                          \
        (void)graph, (void)u, (void)v;                                                             \
        return (uint16_t)(value);                                                                  \
    }

LABEL_RULE(by_block, u / BLOCK % 18)
LABEL_RULE(by_side, u % 4 == 0)
LABEL_RULE(by_degree, grnn_graph_degree(graph, u) >= 4)
LABEL_RULE(by_graph, chance(index, u) < (index % 2 ? 0.95 : 0.05))
LABEL_RULE(by_number, u % GRNN_MAX_LABELS)
ARC_RULE(to_small_side, v % 4 == 0 ? 0 : GRNN_NO_ARC)
ARC_RULE(by_ends, graph->node_labels[u] + graph->node_labels[v])
ARC_RULE(by_head, v % 10 == 0 && chance(u, v) < 0.9)
// A third of the edges are mutual, and then their two labels agree.
ARC_RULE(sometimes_mutual, edge_chance(u, v) > 0.33 && (u < v) == (edge_chance(u, v) < 0.66)
                               ? GRNN_NO_ARC
                               : (int)(edge_chance(u, v) * 1e6) % 3)
ARC_RULE(many_one_way, u < v ? (u + v) % GRNN_MAX_LABELS : GRNN_NO_ARC)

static void labels_follow_communities_at_another_scale(void) {
    GRNN_AUTO(grnn_collection)
    real = with_rule(blocks(36 * BLOCK, false, 1), (rule){.node_labels = 18, .label = by_block});
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, blocks(72 * BLOCK, false, 2));
    CHECK(share_of(real.graphs, is_inside_label) > 0.85);
    CHECK_NEAR(share_of(drawn.graphs, is_inside_label), share_of(real.graphs, is_inside_label),
               0.02);
    // Without communities the mixing is out of reach, and the shares still hold.
    GRNN_AUTO(grnn_collection)
    mixed =
        imitate(&real, generate("'family': 'erdos-renyi', 'count': 1, 'nodes': 3600, 'p': 0.003"));
    for (uint16_t label = 0; label < 18; label++) {
        CHECK_NEAR(label_share(drawn.graphs, label), 1.0 / 18, 0.004);
        CHECK_NEAR(label_share(mixed.graphs, label), 1.0 / 18, 0.004);
    }
}

static void sides_stay_sides(void) {
    rule by = {true, 2, .label = by_side, .arc = to_small_side};
    GRNN_AUTO(grnn_collection) real = with_rule(blocks(800, true, 1), by);
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, blocks(1200, true, 2));
    CHECK(share_of(drawn.graphs, leads_to_label_one) == 1 &&
          share_of(drawn.graphs, leads_to_small_side) == 1);
    GRNN_AUTO(grnn_collection)
    unlabelled = with_rule(blocks(800, true, 1), (rule){true, .arc = to_small_side});
    GRNN_AUTO(grnn_collection) directed = imitate(&unlabelled, blocks(1200, true, 2));
    CHECK(share_of(directed.graphs, leads_to_small_side) == 1);
}

static void labels_follow_degrees_and_ends(void) {
    const char *family = "'family': 'barabasi-albert', 'count': 1, 'm': 2, 'nodes': 2000";
    rule by = {false, 2, 3, by_degree, by_ends};
    GRNN_AUTO(grnn_collection) real = with_rule(generate(family), by);
    GRNN_AUTO(grnn_collection)
    drawn = imitate(
        &real,
        generate("'family': 'barabasi-albert', 'count': 1, 'm': 2, 'nodes': 3000, 'seed': 6"));
    int32_t wrong = 0;
    for (int32_t u = 0; u < drawn.graphs->nodes; u++)
        wrong += drawn.graphs->node_labels[u] != by_degree(drawn.graphs, 0, u);
    CHECK(wrong < 0.03 * drawn.graphs->nodes);
    CHECK(share_of(drawn.graphs, has_label_of_ends) == 1 && share_of(drawn.graphs, is_echoed) == 1);
}

static void mutual_arcs_agree(void) {
    GRNN_AUTO(grnn_collection)
    real = with_rule(blocks(2000, false, 1), (rule){true, 0, 3, .arc = sometimes_mutual});
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, blocks(2000, false, 2));
    CHECK_NEAR(share_of(drawn.graphs, is_returned), share_of(real.graphs, is_returned), 0.02);
    CHECK_NEAR(share_of(drawn.graphs, is_echoed), share_of(drawn.graphs, is_returned), 0.01);
}

// The share of nodes at which most arriving arcs are marked.
static double disliked_share(const grnn_graph *graph) {
    double nodes = 0;
    for (int32_t u = 0; u < graph->nodes; u++) {
        int32_t marked = 0;
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            marked += graph->arcs[grnn_graph_find_edge(graph, graph->neighbors[i], u)] == 1;
        nodes += 2 * marked > grnn_graph_degree(graph, u);
    }
    return nodes / graph->nodes;
}

static void some_nodes_get_most_marks(void) {
    GRNN_AUTO(grnn_collection)
    real = with_rule(blocks(2000, false, 1), (rule){true, 0, 2, .arc = by_head});
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, blocks(2000, false, 2));
    CHECK_NEAR(share_of(drawn.graphs, is_marked), share_of(real.graphs, is_marked), 0.01);
    CHECK_NEAR(disliked_share(drawn.graphs), disliked_share(real.graphs), 0.02);
}

static void graphs_of_a_collection_differ(void) {
    const char *family = "'family': 'small-world', 'count': 40, 'nodes': 50";
    GRNN_AUTO(grnn_collection)
    real = with_rule(generate(family), (rule){.node_labels = 2, .label = by_graph});
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, generate(family));
    for (int64_t i = 0; i < drawn.count; i++)
        CHECK_NEAR(label_share(&drawn.graphs[i], 1), i % 2 ? 0.95 : 0.05, 0.1);
}

static bool have_same_attributes(const grnn_graph *a, const grnn_graph *b) {
    return are_same_graph(a, b) &&
           memcmp(a->node_labels, b->node_labels, a->nodes * sizeof(uint16_t)) == 0 &&
           memcmp(a->arcs, b->arcs, 2 * a->edges * sizeof(uint16_t)) == 0;
}

// With every label in use, on graphs down to one node, through a file and on any number of threads.
static void a_model_repeats_itself(void) {
    machine one = machine_open(1), three = machine_open(3);
    rule by = {true, GRNN_MAX_LABELS, GRNN_MAX_LABELS, by_number, many_one_way};
    grnn_collection graphs = mixed_graphs();
    add_random_graph(&graphs, 300, 0.01);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, &one, with_rule(graphs, by), "'architecture': 'erdos-renyi'"));
    char path[] = "/tmp/grnn-attributes-XXXXXX";
    close(mkstemp(path));
    GRNN_AUTO(grnn_model) loaded = {0};
    CHECK_OK(grnn_model_save(&trainer.model, path, &failure));
    CHECK_OK(grnn_model_load(&loaded, path, &failure));
    unlink(path);
    GRNN_AUTO(grnn_collection)
    first = sample(&one, &trainer.model, (grnn_sample_options){.count = 12, .seed = 1});
    GRNN_AUTO(grnn_collection)
    second = sample(&three, &loaded, (grnn_sample_options){.count = 12, .seed = 1});
    CHECK(second.schema.is_directed && second.schema.edge_labels.count == GRNN_MAX_LABELS);
    for (int64_t i = 0; i < first.count; i++)
        CHECK(have_same_attributes(&first.graphs[i], &second.graphs[i]));
    grnn_trainer_free(&trainer);
    machine_free(&one);
    machine_free(&three);
}

static void graphs_without_edges_teach_nothing(void) {
    grnn_collection graphs = {0};
    add_random_graph(&graphs, 3, 0);
    GRNN_AUTO(grnn_collection)
    real = with_rule(graphs, (rule){true, 2, 3, by_side, sometimes_mutual});
    GRNN_AUTO(grnn_collection) drawn = imitate(&real, blocks(BLOCK, false, 1));
    CHECK(share_of(drawn.graphs, is_marked) == 0);
}

int main(void) {
    labels_follow_communities_at_another_scale();
    sides_stay_sides();
    labels_follow_degrees_and_ends();
    mutual_arcs_agree();
    some_nodes_get_most_marks();
    graphs_of_a_collection_differ();
    a_model_repeats_itself();
    graphs_without_edges_teach_nothing();
    return 0;
}
