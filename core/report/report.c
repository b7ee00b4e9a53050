#include "base/memory.h"
#include "report/check.h"

enum { MOST_SAMPLED_GRAPHS = 1000 };

// Copies are allowed, since the guard would hide a model's having learned its graphs by heart.
static grnn_status draw(const grnn_report_request *request, int64_t count, grnn_collection *graphs,
                        grnn_error *error) {
    grnn_sample_options options = {
        .count = count, .seed = (int64_t)request->seed, .copies = GRNN_COPIES_ALLOW};
    return grnn_sample(request->sampler, &options, graphs, &(int64_t){0}, error);
}

grnn_status grnn_report_make(json_t **report, const grnn_report_request *request,
                             grnn_error *error) {
    const grnn_holdout *holdout = request->holdout;
    bool is_network = request->dataset->count == 1;
    if (request->dataset->count == 0 || (request->graphs && request->graphs->count == 0))
        return GRNN_FAIL(error, GRNN_BAD_DATA, "there are no graphs to compare");
    GRNN_AUTO(grnn_collection) drawn = {0};
    if (request->sampler && (is_network || !request->graphs))
        GRNN_TRY(draw(request,
                      is_network ? 2 : GRNN_MIN(holdout->training_count, MOST_SAMPLED_GRAPHS),
                      &drawn, error));
    const grnn_collection *graphs = request->graphs ? request->graphs : &drawn;

    grnn_check checks[GRNN_CHECK_COUNT] = {0};
    GRNN_TRY(is_network ? grnn_check_network(checks, request, graphs, &drawn, error)
                        : grnn_check_collection(checks, request, graphs, error));
    *report = grnn_checks_describe(checks);
    json_t *scope = json_pack("{ss sI si si sI}", "kind", is_network ? "network" : "collection",
                              "graphs", graphs->count, "training_graphs", holdout->training_count,
                              "held_out_graphs", holdout->held_out_count, "seed", request->seed);
    if (json_object_update_new(*report, scope) != 0)
        return GRNN_FAIL(error, GRNN_NO_MEMORY, "out of memory");
    return GRNN_OK;
}
