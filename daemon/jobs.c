// Admitting jobs to the queue, and reading them. The scheduler runs them.
#include <stdio.h>

#include "daemon/operation.h"

static grnn_status check_room(service_state *service, grnn_error *error) {
    GRNN_AUTO_JSON json_t *rows = NULL;
    GRNN_TRY(database_run(service->database, &rows, error,
                          "SELECT count(*) FROM items WHERE status = 'queued'"));
    if (json_integer_value(json_array_get(rows, 0)) >= service->config->max_queued_jobs)
        return GRNN_FAIL(error, API_QUEUE_FULL, "the queue is full: %jd jobs are waiting",
                         service->config->max_queued_jobs);
    return GRNN_OK;
}

static json_t *seed_of(const json_t *request) {
    return json_object_get(json_object_get(request, "options"), "seed");
}

// The job holds its whole request, with `members` on top, and runs from that alone.
static grnn_status enqueue(service_operation *operation, const char *type, json_t *members,
                           grnn_error *error) {
    GRNN_AUTO_JSON json_t *own = members;
    GRNN_TRY(check_room(operation->service, error));
    json_t *request = operation->arguments;
    json_t *job =
        json_pack("{ss ss sf sO sn sn sn sn s[] si sn sn sn}", "type", type, "status", "queued",
                  "progress", 0.0, "seed", seed_of(request), "device", "model_id", "error", "stats",
                  "notes", "retries", 0, "last_progress", "started_at", "finished_at");
    GRNN_TRY(operation_draft(operation, "job", job, error));
    if (json_object_update(operation->draft, request) || json_object_update(operation->draft, own))
        return API_FAIL_MEMORY(error);
    GRNN_TRY(operation_commit(operation, NULL, error));
    scheduler_wake(operation->service);
    return GRNN_OK;
}

// A job that cannot fit does not get here: the worker refuses it, with the estimate.
static grnn_status admit_training(service_operation *operation, json_t *estimate,
                                  grnn_error *error) {
    json_t *request = operation->arguments;
    if (member_flag(request, "dry_run")) {
        json_object_set(estimate, "seed", seed_of(request));
        return operation_answer(operation, json_incref(estimate), error);
    }
    json_object_del(request, "dry_run");
    // The dataset may have been deleted during the estimate.
    GRNN_TRY(operation_use(operation, "dataset", request, "dataset_id", NULL, error));
    bool is_for_gpu = member_is(estimate, "device", "cuda");
    return enqueue(
        operation, "train",
        json_pack("{ss sO}", "device", is_for_gpu ? "cuda" : "cpu", "estimate", estimate), error);
}

grnn_status service_queue_training(service_operation *operation, json_t *request,
                                   grnn_error *error) {
    json_t *options = json_object_get(request, "options");
    json_t *system = operation->service->residency.system;
    if (member_is(options, "device", "cuda") && !member_is(system, "device", "cuda"))
        return GRNN_FAIL_PARAM(error, "device", "this daemon has no GPU to use: %s",
                               residency_device_reason(operation->service));
    GRNN_TRY(operation_use(operation, "dataset", request, "dataset_id", NULL, error));
    if (!member_flag(request, "dry_run"))
        GRNN_TRY(check_room(operation->service, error));
    json_t *task = json_pack("{ss ss sO}", "task", "estimate", "dataset",
                             folder_file(member_text(request, "dataset_id"), GRAPHS_FILE).text,
                             "options", options);
    return operation_run(operation, WORKER_HELPER, task, admit_training, error);
}

grnn_status service_queue_sampling(service_operation *operation, json_t *request,
                                   grnn_error *error) {
    GRNN_AUTO_JSON json_t *model = NULL;
    GRNN_TRY(service_check_sampling(operation, request, &model, error));
    json_t *members =
        json_pack("{ss? ss? sn}", "dataset_id", member_text(model, "dataset_id"), "device",
                  member_text(operation->service->residency.system, "device"), "sample_id");
    return enqueue(operation, "sample", members, error);
}

grnn_status service_get_job(service_state *service, const char *id, json_t **job,
                            grnn_error *error) {
    return item_get(service->database, "job", id, "id", job, error);
}

grnn_status service_cancel_job(service_operation *operation, json_t *arguments, grnn_error *error) {
    const char *id = member_text(arguments, "id");
    GRNN_AUTO_JSON json_t *job = NULL;
    GRNN_TRY(operation_use(operation, "job", arguments, "id", &job, error));
    if (job_is_active(job))
        GRNN_TRY(scheduler_cancel(operation->service, id, error));
    return service_get_job(operation->service, id, &operation->call->answer, error);
}

grnn_status service_get_events(service_state *service, const char *id, int64_t after,
                               json_t **events, grnn_error *error) {
    char sequence[24];
    snprintf(sequence, sizeof sequence, "%jd", after);
    return database_run(
        service->database, events, error,
        "SELECT json_object('sequence', sequence, 'type', type, 'data', json(data)) "
        "FROM job_events WHERE job_id = ? AND sequence > ? "
        "ORDER BY sequence LIMIT 256",
        id, sequence);
}
