// What every kind of item can do: be shown, listed and deleted.
#include <stdio.h>

#include "daemon/operation.h"
#include "daemon/store/state.h"

grnn_status service_show(service_operation *operation, json_t *arguments, grnn_error *error) {
    json_t *item = NULL;
    GRNN_TRY(item_get(operation->service->database, member_text(arguments, "kind"),
                      member_text(arguments, "id"), "id", &item, error));
    residency_mark(operation->service, item);
    return operation_answer(operation, item, error);
}

grnn_status service_list(service_operation *operation, json_t *arguments, grnn_error *error) {
    const char *kind = member_text(arguments, "kind"), *after = member_text(arguments, "after");
    if (*after && !item_is_kind(after, kind))
        return GRNN_FAIL_PARAM(error, "after", "after must be the id of a %s", kind);
    size_t limit = member_integer(arguments, "limit");
    char one_more[24];
    snprintf(one_more, sizeof one_more, "%zu", limit + 1);
    GRNN_AUTO_JSON json_t *items = NULL;
    GRNN_TRY(
        database_run(operation->service->database, &items, error,
                     "SELECT document FROM items WHERE kind = ? AND id > ? ORDER BY id LIMIT ?",
                     kind, after, one_more));
    bool has_more = json_array_remove(items, limit) == 0;
    for (size_t i = 0; i < json_array_size(items); i++)
        residency_mark(operation->service, json_array_get(items, i));
    return operation_answer(operation, json_pack("{sO sb}", "data", items, "has_more", has_more),
                            error);
}

// A job that is already sampling holds its model, and finishes without the row.
static grnn_status check_unused(sqlite3 *database, const char *id, grnn_error *error) {
    GRNN_AUTO_JSON json_t *jobs = NULL;
    GRNN_TRY(database_run(database, &jobs, error,
                          "SELECT document FROM items WHERE status IN ('queued', 'running') "
                          "AND ?1 IN (id, dataset_id, iif(status = 'queued', model_id, NULL), "
                          "           json_extract(document, '$.reference_dataset_id')) LIMIT 1",
                          id));
    json_t *job = json_array_get(jobs, 0);
    if (job)
        return API_FAIL(error, API_CONFLICT, "id", "%s is %s; cancel it or wait for it first",
                        member_text(job, "id"), member_text(job, "status"));
    return GRNN_OK;
}

static grnn_status delete_rows(sqlite3 *database, json_t *arguments, json_t **ids,
                               grnn_error *error) {
    const char *id = member_text(arguments, "id");
    return database_run(database, ids, error,
                        "DELETE FROM items WHERE id = ?1 OR dataset_id = ?2 "
                        "OR (model_id = ?2 AND status IS NOT 'running') RETURNING json_quote(id)",
                        id, member_flag(arguments, "cascade") ? id : NULL);
}

grnn_status service_delete(service_operation *operation, json_t *arguments, grnn_error *error) {
    service_state *service = operation->service;
    GRNN_AUTO_JSON json_t *item = NULL;
    GRNN_AUTO_JSON json_t *ids = NULL;
    const char *id = member_text(arguments, "id");
    GRNN_TRY(item_get(service->database, member_text(arguments, "kind"), id, "id", &item, error));
    GRNN_TRY(check_unused(service->database, id, error));
    grnn_status status = delete_rows(service->database, arguments, &ids, error);
    while (state_spend_reserve(status))
        status = delete_rows(service->database, arguments, &ids, error);
    GRNN_TRY(status);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *deleted = json_string_value(json_array_get(ids, i));
        service_hold(service, deleted);
        service_release(service, deleted);
    }
    state_restore_reserve();
    return operation_answer(operation, json_pack("{ss sO}", "id", id, "deleted", ids), error);
}
