// GRAN and DeepGMG: their loss and gradients against PyTorch's recorded ones, and their samples.
#include "model/smooth.h"
#include "model/waves.h"
#include "recorded.h"
#include "training.h"

// As in tests/reference/record_graph_networks.py.
static void add_threshold_graph(grnn_collection *graphs, const char *joins) {
    GRNN_AUTO(grnn_edges) edges = {0};
    grnn_graph graph;
    for (int32_t u = 0; joins[u]; u++)
        for (int32_t v = 0; v < u && joins[u] == '1'; v++)
            CHECK_OK(grnn_edges_add(&edges, u, v, &failure));
    CHECK_OK(grnn_graph_build(&graph, (int32_t)strlen(joins), edges.items, edges.count, &failure));
    CHECK_OK(grnn_collection_add(graphs, &graph, &failure));
}

static void check_recorded_case(const machine *m, json_t *recorded) {
    json_t *joins, *options, *layers;
    double loss, our_loss;
    CHECK(json_unpack(recorded, "{so so sF so}", "graphs", &joins, "options", &options, "loss",
                      &loss, "gradients", &layers) == 0);
    grnn_collection graphs = {0};
    for (size_t i = 0; i < json_array_size(joins); i++)
        add_threshold_graph(&graphs, json_string_value(json_array_get(joins, i)));
    GRNN_AUTO_FREE char *members = json_dumps(options, JSON_EMBED);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, m, graphs, members));
    fill_weights(&trainer.model);
    CHECK_OK(grnn_trainer_start(&trainer, &failure));
    grnn_pass pass;
    CHECK_OK(grnn_pass_start(&pass, &trainer, 0, &failure));
    while (pass.steps_left > 0)
        grnn_pass_advance(&pass, &trainer);
    CHECK_OK(grnn_pass_finish(&pass, &our_loss, &failure));
    CHECK_NEAR(our_loss, loss, 1e-6 * loss);
    compare_gradients(&trainer.model.layout, trainer.adam.gradients, layers);
}

static bool is_path(const grnn_graph *graph) {
    int32_t ends = 0;
    for (int32_t u = 0; u < graph->nodes; u++) {
        if (grnn_graph_degree(graph, u) < 1 || grnn_graph_degree(graph, u) > 2)
            return false;
        ends += grnn_graph_degree(graph, u) == 1;
    }
    return ends == 2;
}

static grnn_collection paths(void) {
    return generate("'family': 'grid', 'count': 8, 'rows': 1, 'columns': 7");
}

static void check_learns_paths(const machine *m, const char *members, int64_t stride) {
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, paths(), members);
    GRNN_AUTO(grnn_collection)
    drawn = sample(m, &trainer.model, (grnn_sample_options){.count = 20, .stride = stride});
    int valid = 0;
    for (int64_t i = 0; i < drawn.count; i++)
        valid += drawn.graphs[i].nodes == 7 && is_path(&drawn.graphs[i]);
    CHECK_THAT(valid >= 16, "%s draws %d paths in 20", members, valid);
}

// Among the graphs are one of a single node, and several components.
static void check_threads_change_nothing(const machine *m, const char *members) {
    GRNN_AUTO(machine) alone = machine_open(1);
    GRNN_AUTO(grnn_trainer) first = {0}, second = {0};
    train(&first, m, mixed_graphs(), members);
    train(&second, &alone, mixed_graphs(), members);
    CHECK(have_same_weights(&first.model, &second.model));
    GRNN_AUTO(grnn_collection) many = sample(m, &first.model, (grnn_sample_options){.count = 9});
    GRNN_AUTO(grnn_collection)
    few = sample(&alone, &second.model, (grnn_sample_options){.count = 4});
    for (int64_t i = 0; i < few.count; i++)
        CHECK(are_same_graph(&many.graphs[i], &few.graphs[i]));
}

// Blurring moves each size by up to 5%, which must not take one past what can be drawn.
static void check_sizes_stay_within_limit(const machine *m) {
    grnn_collection graphs = {0};
    for (int32_t nodes = 5780; nodes <= 6000; nodes += 110)
        add_random_graph(&graphs, nodes, 0);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, m, graphs, "'architecture': 'gran'"));
    for (uint64_t seed = 0; seed < 8; seed++) {
        CHECK_OK(grnn_model_smooth(&trainer.model, &trainer.graphs, seed, &failure));
        for (int64_t i = 0; i < trainer.model.profile_count; i++)
            CHECK_OK(grnn_check_size(&trainer.model, trainer.model.profiles[i], &failure));
    }
}

// Dense graphs outgrow the sampler's first buffers several times over.
static void check_draws_dense_graphs(const machine *m, const char *members) {
    grnn_collection graphs = {0};
    add_random_graph(&graphs, 70, 0.9);
    add_random_graph(&graphs, 0, 0);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, graphs, members);
    GRNN_AUTO(grnn_collection) drawn = sample(m, &trainer.model, (grnn_sample_options){.count = 2});
    grnn_collection_size size = grnn_collection_measure(&drawn);
    CHECK(size.nodes == 70 && size.edges > 1000);
}

static void check_plans_for_the_batch(const machine *m) {
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, generate("'family': 'erdos-renyi', 'count': 3, 'nodes': 12, 'p': 1"),
          "'architecture': 'gran', 'updates': 20, 'batch_size': 2");
    CHECK(trainer.plan.activation_bytes < 1 << 20);
}

static atomic_int open_waves;

// Gives another lane time to join it.
static grnn_status fill_alone(const grnn_sampling *, grnn_error *) {
    CHECK(++open_waves == 1);
    usleep(5000);
    open_waves--;
    return GRNN_OK;
}

static void check_huge_drafts_take_turns(const machine *m) {
    grnn_draft drafts[6] = {};
    grnn_sampling sampling = {
        .backend = m->backend, .pool = m->pool, .drafts = drafts, .count = GRNN_COUNT(drafts)};
    CHECK_OK(grnn_sample_in_waves(&sampling, 1 << 30, fill_alone, &failure));
}

int main(int argc, char **argv) {
    GRNN_AUTO(machine) m = machine_open(2);
    GRNN_AUTO_JSON json_t *cases =
        json_load_file(argc > 1 ? argv[1] : "reference/graph_networks.json", 0, NULL);
    CHECK(json_array_size(cases) == 4);
    for (size_t i = 0; i < json_array_size(cases); i++)
        check_recorded_case(&m, json_array_get(cases, i));

    check_learns_paths(
        &m, "'architecture': 'gran', 'ordering': 'bfs', 'updates': 400, 'batch_size': 12", 0);
    check_learns_paths(&m,
                       "'architecture': 'gran', 'ordering': 'bfs', 'updates': 700, 'batch_size': "
                       "12, 'block_size': 2",
                       1);
    check_learns_paths(&m, "'architecture': 'deepgmg', 'updates': 300, 'batch_size': 4", 0);
    check_sizes_stay_within_limit(&m);
    check_plans_for_the_batch(&m);
    check_huge_drafts_take_turns(&m);
    check_draws_dense_graphs(&m, "'architecture': 'gran', 'updates': 1");
    check_draws_dense_graphs(&m, "'architecture': 'gran', 'updates': 1, 'block_size': 64");
    check_threads_change_nothing(&m, "'architecture': 'gran', 'updates': 3, 'block_size': 4");
    check_threads_change_nothing(&m, "'architecture': 'deepgmg', 'updates': 3, 'segments': 3");
}
