// Making models, by training or from a file, and handing them out.
#include <stdio.h>
#include <unistd.h>

#include "daemon/operation.h"

static grnn_status commit_trained(service_operation *operation, json_t *result, grnn_error *error) {
    json_object_update_missing(operation->draft, json_object_get(result, "model"));
    json_object_del(result, "model");
    return operation_commit(operation, result, error);
}

grnn_status service_train(service_operation *operation, json_t *job, grnn_error *error) {
    const char *job_id = member_text(job, "id"), *dataset_id = member_text(job, "dataset_id");
    json_t *options = json_object_get(job, "options");
    GRNN_TRY(operation_use(operation, "dataset", job, "dataset_id", NULL, error));
    GRNN_TRY(folder_create(job_id, error));
    GRNN_TRY(operation_draft(operation, "model",
                             json_pack("{ss ss sO sO sO sb}", "dataset_id", dataset_id, "job_id",
                                       job_id, "seed", json_object_get(job, "seed"), "holdout",
                                       json_object_get(job, "holdout"), "options", options,
                                       "pinned", false),
                             error));
    json_t *task = json_pack("{ss ss ss sO ss sf}", "task", "train", "dataset",
                             folder_file(dataset_id, GRAPHS_FILE).text, "output",
                             operation_file(operation, MODEL_FILE).text, "options", options,
                             "checkpoint", folder_file(job_id, CHECKPOINT_FILE).text,
                             "checkpoint_seconds", operation->service->config->checkpoint_seconds);
    return operation_run(operation, WORKER_TRAINER, task, commit_trained, error);
}

static grnn_status commit_imported(service_operation *operation, json_t *result,
                                   grnn_error *error) {
    grnn_output *upload = &operation->call->upload;
    item_path path = operation_file(operation, MODEL_FILE);
    if (fsync(fileno(upload->stream)) != 0 || rename(upload->temporary_path, path.text) != 0)
        return GRNN_FAIL_ERRNO(error, "store the model");
    GRNN_TRY(grnn_sync_folder_of(path.text, error));
    return operation_commit(operation, result, error);
}

grnn_status service_import_model(service_operation *operation, json_t *arguments,
                                 grnn_error *error) {
    (void)arguments;
    GRNN_TRY(operation_draft(operation, "model",
                             json_pack("{sn sn sb}", "dataset_id", "job_id", "pinned", false),
                             error));
    json_t *task =
        json_pack("{ss ss}", "task", "inspect", "model", operation->call->upload.temporary_path);
    return operation_run(operation, WORKER_IMPORTER, task, commit_imported, error);
}

grnn_status service_export_model(service_operation *operation, json_t *arguments,
                                 grnn_error *error) {
    GRNN_TRY(operation_use(operation, "model", arguments, "id", NULL, error));
    return operation_send_file(operation, folder_file(member_text(arguments, "id"), MODEL_FILE),
                               error);
}
