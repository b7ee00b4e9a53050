// The task `report`.
#include "base/memory.h"
#include "graph/graph_file.h"
#include "report/report.h"
#include "worker.h"

typedef struct {
    const char *model, *training, *graphs; // paths; the first or the last may be NULL
    double share;
    json_int_t holdout_seed, seed, edge_limit;
} report_fields;

static grnn_status read_fields(const worker_task *task, report_fields *fields, grnn_error *error) {
    *fields = (report_fields){.seed = -1, .edge_limit = INT64_MAX};
    GRNN_TRY(task_unpack(task, error, "{s?s s{ss} s?{ss} s?{s?F s?I} s?I s?{s?I}}", "model",
                         &fields->model, "training", "path", &fields->training, "graphs", "path",
                         &fields->graphs, "holdout", "share", &fields->share, "seed",
                         &fields->holdout_seed, "seed", &fields->seed, "limits", "edges",
                         &fields->edge_limit));
    if (!fields->model && !fields->graphs)
        return GRNN_FAIL_PARAM(error, "model", "a report needs a model or graphs to judge");
    if (fields->share < 0 || fields->share > 1)
        return GRNN_FAIL_PARAM(error, "holdout", "the holdout's share must be from 0 to 1");
    return GRNN_OK;
}

grnn_status task_report(worker_task *task, grnn_error *error) {
    report_fields fields;
    GRNN_TRY(read_fields(task, &fields, error));
    int64_t seed = fields.seed;
    GRNN_TRY(grnn_seed_draw_if_unset(&seed, error));
    GRNN_AUTO(grnn_collection) dataset = {0}, graphs = {0};
    GRNN_AUTO(grnn_holdout) holdout = {0};
    GRNN_AUTO(grnn_model) model = {0};
    GRNN_TRY(grnn_collection_load(&dataset, fields.training, error));
    GRNN_TRY(grnn_holdout_split(&holdout, (int32_t)dataset.count, fields.share, fields.holdout_seed,
                                error));
    grnn_report_request request = {&dataset, &holdout, .seed = seed, .pool = task->pool};
    grnn_sampler sampler = {.model = &model, .pool = task->pool, .edge_limit = fields.edge_limit};
    if (fields.graphs) {
        GRNN_TRY(grnn_collection_load(&graphs, fields.graphs, error));
        request.graphs = &graphs;
    }
    if (fields.model) {
        GRNN_TRY(grnn_model_load(&model, fields.model, error));
        GRNN_TRY(task_backend(task, GRNN_DEVICE_CPU, &sampler.backend, error));
        sampler.weights = model.weights;
        request.sampler = &sampler;
    }
    GRNN_AUTO_JSON json_t *report = NULL;
    GRNN_TRY(grnn_report_make(&report, &request, error));
    return task_answer(task, error, "{sO}", "report", report);
}
