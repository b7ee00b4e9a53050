// The community level. Hardly any of it needs a trained network, so these train for a few updates.
#include "graph/communities.h"
#include "graph/disjoint_sets.h"
#include "graph/steer.h"
#include "model/network/layout.h"
#include "training.h"

#define BRIEFLY "'updates': 3"

typedef struct {
    grnn_texture texture;
    double modularity, mean_path;
    int32_t components, giant, isolated;
    bool is_bipartite;
} figures;

static figures measure(const grnn_graph *graph) {
    figures got = {0};
    GRNN_AUTO(grnn_partition) components = {0};
    GRNN_AUTO(grnn_partition) communities = {0};
    GRNN_AUTO_FREE uint8_t *sides = checked_calloc(graph->nodes, 1);
    CHECK_OK(grnn_texture_measure(&got.texture, graph, NULL, &failure));
    CHECK_OK(grnn_communities_find(&communities, graph, 9, &failure));
    CHECK_OK(grnn_modularity(&got.modularity, graph, &communities, &failure));
    CHECK_OK(grnn_steering_mean_path(&got.mean_path, graph, &failure));
    CHECK_OK(grnn_sides_find(sides, &got.is_bipartite, graph, &failure));
    CHECK_OK(grnn_components_find(&components, graph, NULL, &failure));
    got.components = components.count;
    got.giant = components.sizes[grnn_partition_largest(&components)];
    for (int32_t i = 0; i < components.count; i++)
        got.isolated += components.sizes[i] == 1;
    return got;
}

static grnn_collection draw(const machine *m, const grnn_trainer *trainer, double scale) {
    CHECK(trainer->model.parts.of[GRNN_PART_NETWORK]);
    return sample(m, &trainer->model, (grnn_sample_options){.count = 1, .seed = 3, .scale = scale});
}

static void test_statistics_are_met(const machine *m, const char *family, const char *job) {
    grnn_collection real = generate(family);
    figures want = measure(real.graphs);
    grnn_profile size = {real.graphs->nodes, real.graphs->edges};
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, real, job);
    GRNN_AUTO(grnn_collection) drawn = draw(m, &trainer, 0);
    figures got = measure(drawn.graphs);
    CHECK(drawn.graphs->nodes == size.nodes && got.components == want.components);
    CHECK_NEAR(drawn.graphs->edges, size.edges, 0.03 * (double)size.edges);
    CHECK_NEAR(got.texture.triangles, want.texture.triangles, 0.1 * want.texture.triangles);
    CHECK_NEAR(got.texture.clustering, want.texture.clustering, 0.1 * want.texture.clustering);
    CHECK_NEAR(got.texture.assortativity, want.texture.assortativity, 0.05);
    CHECK_NEAR(got.modularity, want.modularity, 0.05 * want.modularity);
    CHECK_NEAR(got.mean_path, want.mean_path, 0.1 * want.mean_path);
}

// A giant component, among small ones and isolated nodes.
static void test_any_scale_keeps_the_shares(const machine *m) {
    grnn_collection real = {0};
    add_random_graph(&real, 3000, 1.7 / 3000);
    figures want = measure(real.graphs);
    double edges = (double)real.graphs->edges;
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, real, BRIEFLY);
    const double scales[] = {0.37, 1, 2.6};
    for (int i = 0; i < GRNN_COUNT(scales); i++) {
        double scale = scales[i];
        GRNN_AUTO(grnn_collection) drawn = draw(m, &trainer, scale);
        figures got = measure(drawn.graphs);
        CHECK(drawn.graphs->nodes == lround(3000 * scale));
        CHECK_NEAR(drawn.graphs->edges, scale * edges, 0.04 * scale * edges);
        CHECK_NEAR(got.giant, scale * want.giant, 0.01 * scale * want.giant);
        CHECK_NEAR(got.isolated, scale * want.isolated, 3);
        CHECK_NEAR(got.components, scale * want.components, 0.05 * scale * want.components);
    }
}

static void test_structure_is_kept(const machine *m, const char *family, const char *job) {
    grnn_collection real = generate(family);
    bool is_tree = real.graphs->edges == real.graphs->nodes - 1;
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, real, job);
    CHECK(trainer.model.parts.of[GRNN_PART_NETWORK]);
    for (int nodes = 1; nodes < 1000; nodes = 3 * nodes - 1) {
        GRNN_AUTO(grnn_collection)
        drawn = sample(m, &trainer.model,
                       (grnn_sample_options){.count = 1, .seed = nodes, .nodes = nodes});
        figures got = measure(drawn.graphs);
        CHECK(drawn.graphs->nodes == nodes && got.components == 1 && got.is_bipartite);
        CHECK(!is_tree || drawn.graphs->edges == nodes - 1);
    }
}

// Three stars of 200 leaves in a ring, and 20 paths of three nodes. Every `step`th leaf is shared.
static grnn_collection stars_and_paths(int32_t step) {
    GRNN_AUTO(grnn_edges) edges = {0};
    for (int32_t leaf = 0; leaf < 600; leaf++) {
        CHECK_OK(grnn_edges_add(&edges, leaf, 600 + leaf / 200, &failure));
        if (leaf % step == 0)
            CHECK_OK(grnn_edges_add(&edges, leaf, 600 + (leaf / 200 + 1) % 3, &failure));
    }
    for (int32_t node = 603; node < 663; node++)
        CHECK_OK(grnn_edges_add(&edges, node, node / 3 * 3, &failure));
    grnn_collection graphs = {0};
    grnn_graph graph;
    CHECK_OK(grnn_graph_build(&graph, 663, edges.items, edges.count, &failure));
    CHECK_OK(grnn_collection_add(&graphs, &graph, &failure));
    return graphs;
}

// The dense architectures know nothing of sides or of components.
static void test_hubs_and_small_components_are_kept(const machine *m, const char *job,
                                                    int32_t step) {
    grnn_collection real = stars_and_paths(step);
    bool is_forest = real.graphs->edges == 663 - 21;
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, real, job);
    GRNN_AUTO(grnn_collection) drawn = draw(m, &trainer, 0);
    figures got = measure(drawn.graphs);
    int32_t hubs = 0;
    for (int32_t node = 0; node < drawn.graphs->nodes; node++)
        hubs += grnn_graph_degree(drawn.graphs, node) >= 190;
    CHECK(hubs == 3 && got.is_bipartite && got.giant == 603 && got.components == 21);
    CHECK(!is_forest || drawn.graphs->edges == 663 - 21);
}

// A copy of a community that has one node would stand on both sides of a cycle.
static void test_a_lone_node_is_on_no_cycle(const machine *m) {
    GRNN_AUTO(grnn_collection)
    real = generate("'family': 'grid', 'count': 1, 'rows': 9, 'columns': 9");
    GRNN_AUTO(grnn_network) network = {0};
    GRNN_AUTO(grnn_collection) communities = {0};
    CHECK_OK(grnn_network_cut(&network, &communities, real.graphs, true, 1, m->pool, &failure));
    for (uint64_t key = 0; key < 300; key++) {
        GRNN_AUTO(grnn_network_layout) layout = {0};
        CHECK_OK(grnn_network_lay_out(&layout, &network, 82, &(grnn_random){key, 0}, &failure));
        GRNN_AUTO_FREE int32_t *parents = checked_calloc(layout.count, sizeof *parents);
        for (int lone = 0; lone < 2; lone++)
            for (int64_t i = 0; i < layout.bundle_count; i++) {
                int32_t a = layout.bundles[i].left / 2, b = layout.bundles[i].right / 2;
                if ((layout.members[a].nodes == 1 || layout.members[b].nodes == 1) == lone)
                    CHECK(grnn_sets_unite(parents, a, b) || !lone);
            }
    }
}

// Each community is large enough to hide a node in, and the stored degrees are not its own.
static void test_the_cut(const machine *m) {
    GRNN_AUTO(grnn_collection) real = generate("'family': 'social', 'count': 1, 'nodes': 2000");
    GRNN_AUTO(grnn_network) network = {0};
    GRNN_AUTO(grnn_collection) communities = {0};
    CHECK_OK(grnn_network_cut(&network, &communities, real.graphs, true, 1, m->pool, &failure));
    grnn_collection_size size = grnn_collection_measure(&communities);
    for (int64_t i = 0; i < network.header.bundle_count; i++)
        size.edges += network.bundles[i].edges;
    CHECK(size.nodes == 2000 && size.edges == real.graphs->edges && size.least_nodes >= 16);
    int64_t exact = 0;
    for (int64_t i = 0; i < communities.count; i++) {
        int32_t nodes[GRNN_MOST_BINS] = {0}, differences = 0;
        for (int32_t node = 0; node < communities.graphs[i].nodes; node++)
            nodes[grnn_bin_of(grnn_graph_degree(&communities.graphs[i], node))]++;
        for (int64_t at = network.inside.first[2 * i]; at < network.inside.first[2 * i + 1]; at++)
            differences += nodes[network.inside.cells[at].bin] != network.inside.cells[at].nodes;
        exact += differences == 0;
    }
    CHECK(exact <= communities.count / 10);
}

static void test_the_file_and_the_threads_change_nothing(const machine *m) {
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, generate("'family': 'social', 'count': 1, 'nodes': 300"), BRIEFLY);
    char path[] = "/tmp/network-XXXXXX";
    close(mkstemp(path));
    CHECK_OK(grnn_model_save(&trainer.model, path, &failure));
    GRNN_AUTO(grnn_model) loaded = {0};
    CHECK_OK(grnn_model_load(&loaded, path, &failure));
    GRNN_AUTO(machine) alone = machine_open(1);
    grnn_sample_options options = {.count = 2, .seed = 7, .scale = 1.5};
    GRNN_AUTO(grnn_collection) first = sample(m, &trainer.model, options);
    GRNN_AUTO(grnn_collection) second = sample(&alone, &loaded, options);
    CHECK(are_same_graph(&first.graphs[1], &second.graphs[1]));
    CHECK(!are_same_graph(&first.graphs[0], &first.graphs[1]));

    grnn_network *network = trainer.model.parts.of[GRNN_PART_NETWORK];
    for (int64_t i = 0; i < network->inside.count; i++)
        network->inside.cells[i].bin = grnn_bin_of(network->header.nodes);
    CHECK_OK(grnn_model_save(&trainer.model, path, &failure));
    GRNN_AUTO(grnn_model) inflated = {0};
    CHECK_FAILS(grnn_model_load(&inflated, path, &failure), GRNN_CORRUPT, "degrees do not fit");

    network->bundles[0].right = 2 * (int32_t)network->header.community_count;
    CHECK_OK(grnn_model_save(&trainer.model, path, &failure));
    GRNN_AUTO(grnn_model) damaged = {0};
    CHECK_FAILS(grnn_model_load(&damaged, path, &failure), GRNN_CORRUPT,
                "communities are impossible");
    unlink(path);
}

int main(void) {
    GRNN_AUTO(machine) m = machine_open(3);
    test_statistics_are_met(&m, "'family': 'social', 'count': 1, 'nodes': 1500", BRIEFLY);
    test_statistics_are_met(&m, "'family': 'small-world', 'count': 1, 'nodes': 1000, 'p': 0.03",
                            BRIEFLY);
    test_structure_is_kept(&m, "'family': 'grid', 'count': 1, 'rows': 4, 'columns': 5", BRIEFLY);
    test_any_scale_keeps_the_shares(&m);
    test_structure_is_kept(&m, "'family': 'lobster', 'count': 1, 'nodes': 300", BRIEFLY);
    test_structure_is_kept(&m, "'family': 'grid', 'count': 1, 'rows': 12, 'columns': 12", BRIEFLY);
    test_hubs_and_small_components_are_kept(&m, BRIEFLY, 10);
    test_hubs_and_small_components_are_kept(&m, BRIEFLY ", 'architecture': 'graphrnn-s'", 10);
    test_hubs_and_small_components_are_kept(&m, BRIEFLY ", 'architecture': 'graphrnn-s'", 300);
    test_a_lone_node_is_on_no_cycle(&m);
    test_the_cut(&m);
    test_the_file_and_the_threads_change_nothing(&m);
}
