// What a finished model keeps of each training graph.
#include "graph/families.h"
#include "model/smooth.h"
#include "model/sparse/sparse.h"
#include "training.h"

// Fits two models alike, and smooths the second, which must still load.
static void fit(grnn_trainer *exact, grnn_model *smoothed, const machine *m, const char *family,
                const char *members) {
    GRNN_AUTO_JSON json_t *fields = parse_members(family);
    grnn_family_options options;
    grnn_collection graphs = {0};
    CHECK_OK(grnn_family_options_parse(fields, &options, &failure));
    CHECK_OK(grnn_family_generate(&graphs, &options, INT64_MAX, &failure));
    CHECK_OK(open_trainer(exact, m, graphs, members));
    char path[] = "/tmp/grnn-test-XXXXXX";
    CHECK(close(mkstemp(path)) == 0);
    GRNN_AUTO(grnn_model) copy = {0};
    CHECK_OK(grnn_model_save(&exact->model, path, &failure));
    CHECK_OK(grnn_model_load(&copy, path, &failure));
    CHECK_OK(grnn_model_smooth(&copy, &exact->graphs, 1, &failure));
    CHECK_OK(grnn_model_save(&copy, path, &failure));
    CHECK_OK(grnn_model_load(smoothed, path, &failure));
    unlink(path);
}

static void test_sizes_move_but_not_their_mean(const machine *m, const char *members) {
    GRNN_AUTO(grnn_trainer) exact = {0};
    GRNN_AUTO(grnn_model) smoothed = {0};
    fit(&exact, &smoothed, m, "'family': 'community', 'count': 39", members);
    double same = 0, edges = 0, drift = 0;
    for (int i = 0; i < smoothed.profile_count; i++) {
        grnn_profile before = exact.model.profiles[i], after = smoothed.profiles[i];
        CHECK_NEAR(after.nodes, before.nodes, 0.05 * (double)before.nodes);
        same += after.nodes == before.nodes && after.edges == before.edges;
        edges += (double)before.edges;
        drift += (double)(after.edges - before.edges);
    }
    CHECK(same < 6 && fabs(drift) < 0.01 * edges);
}

static void test_structure_stays(const machine *m, const char *family) {
    GRNN_AUTO(grnn_trainer) exact = {0};
    GRNN_AUTO(grnn_model) smoothed = {0};
    fit(&exact, &smoothed, m, family, "'updates': 1");
    const grnn_sparse *before = exact.model.details, *after = smoothed.details;
    CHECK(before->header.component_count == after->header.component_count);
    for (int i = 0; i < before->header.component_count; i++) {
        grnn_component real = before->components[i], kept = after->components[i];
        CHECK((real.edges < real.nodes) == (kept.edges < kept.nodes));
        CHECK((real.triangles == 0) == (kept.triangles == 0));
        CHECK(real.nodes < 3 || real.style.assortativity != kept.style.assortativity);
    }
    int64_t runs = GRNN_MIN(before->header.run_count, after->header.run_count);
    CHECK(memcmp(before->runs, after->runs, runs * sizeof *after->runs) != 0);
}

// Enough grids to be blended.
static void test_blends_obey_what_all_graphs_do(const machine *m) {
    GRNN_AUTO(grnn_trainer) exact = {0};
    GRNN_AUTO(grnn_model) smoothed = {0};
    fit(&exact, &smoothed, m, "'family': 'grid', 'count': 100", "'updates': 1");
    grnn_collection_size real = grnn_collection_measure(&exact.graphs);
    const grnn_sparse *sparse = smoothed.details;
    double nodes = 0, same = 0;
    for (int i = 0; i < smoothed.profile_count; i++) {
        const grnn_component *kept = &sparse->components[i];
        const grnn_degree_run *runs = sparse->runs + kept->first_run;
        CHECK(kept->nodes >= real.least_nodes && kept->nodes <= real.most_nodes);
        CHECK(kept->triangles == 0 && kept->runs == 3 && runs[0].bin == 2);
        CHECK_NEAR(2 * runs[0].nodes + 3 * runs[1].nodes + 4 * runs[2].nodes, 2 * kept->edges, 10);
        nodes += kept->nodes;
        same += kept->nodes == exact.model.profiles[i].nodes;
    }
    CHECK(same < 25 && fabs(nodes / (double)real.nodes - 1) < 0.03);
}

static void test_blends_keep_the_hubs_few(const machine *m) {
    GRNN_AUTO(grnn_trainer) exact = {0};
    GRNN_AUTO(grnn_model) smoothed = {0};
    fit(&exact, &smoothed, m, "'family': 'barabasi-albert', 'count': 200, 'nodes': 100, 'm': 2",
        "'updates': 1");
    const grnn_sparse *models[] = {exact.model.details, smoothed.details};
    double hubs[2] = {0};
    for (int i = 0; i < 2; i++)
        for (const grnn_degree_run *run = models[i]->runs;
             run < models[i]->runs + models[i]->header.run_count; run++)
            hubs[i] += run->bin >= grnn_bin_of(20) ? run->nodes : 0;
    CHECK(hubs[0] > 100 && fabs(hubs[1] / hubs[0] - 1) < 0.15);
}

int main(void) {
    GRNN_AUTO(machine) m = machine_open(1);
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'graphrnn-sparse'");
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'graphrnn-s'");
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'erdos-renyi'");
    test_structure_stays(&m, "'family': 'lobster', 'count': 30");
    test_sizes_move_but_not_their_mean(&m, "'method': 'split-merge'");
    test_blends_obey_what_all_graphs_do(&m);
    test_blends_keep_the_hubs_few(&m);
    test_structure_stays(&m, "'family': 'lobster', 'count': 60");
    test_structure_stays(&m, "'family': 'erdos-renyi', 'count': 60, 'p': 0.015");
    test_structure_stays(&m, "'family': 'grid', 'count': 30");
    test_structure_stays(&m, "'family': 'erdos-renyi', 'count': 30, 'p': 0.015");
}
