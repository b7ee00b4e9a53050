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
    fit(&exact, &smoothed, m, "'family': 'community', 'count': 60", members);
    double same = 0, edges = 0, drift = 0;
    for (int i = 0; i < smoothed.profile_count; i++) {
        grnn_profile before = exact.model.profiles[i], after = smoothed.profiles[i];
        CHECK_NEAR(after.nodes, before.nodes, 0.05 * (double)before.nodes);
        same += after.nodes == before.nodes && after.edges == before.edges;
        edges += (double)before.edges;
        drift += (double)(after.edges - before.edges);
    }
    CHECK(same < 8 && fabs(drift) < 0.01 * edges);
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
    CHECK(memcmp(before->runs, after->runs, before->header.run_count * sizeof *after->runs) != 0);
}

int main(void) {
    GRNN_AUTO(machine) m = machine_open(1);
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'graphrnn-sparse'");
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'graphrnn-s'");
    test_sizes_move_but_not_their_mean(&m, "'architecture': 'erdos-renyi'");
    test_structure_stays(&m, "'family': 'lobster', 'count': 30");
    test_structure_stays(&m, "'family': 'grid', 'count': 30");
    test_structure_stays(&m, "'family': 'erdos-renyi', 'count': 30, 'p': 0.015");
}
