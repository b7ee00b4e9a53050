#include "daemon/service.h"

#include "daemon/log.h"
#include "daemon/store/keys.h"
#include "daemon/store/state.h"

#define UPLOAD_FOLDER "upload_000000000000000000000000"

void service_hold(service_state *service, const char *id) {
    json_object_set_new(service->holds, id, json_integer(member_integer(service->holds, id) + 1));
}

void service_release(service_state *service, const char *id) {
    json_t *count = json_object_get(service->holds, id);
    if (json_integer_value(count) > 1) {
        json_integer_set(count, json_integer_value(count) - 1);
        return;
    }
    if (service->backups > 0 && folder_is_of_an_item(id) &&
        !folder_is_owned(service->database, id)) {
        json_array_append_new(service->spared, json_string(id));
        return;
    }
    json_object_del(service->holds, id);
    json_object_del(service->erased, id);
    if (folder_collect(service->database, id) && item_is_kind(id, "model"))
        residency_forget(service, id);
}

void service_discard(service_state *service, const json_t *ids, bool is_cascade) {
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        service_hold(service, id);
        json_object_set_new(service->erased, id, json_boolean(is_cascade));
        service_release(service, id);
    }
    state_restore_reserve();
}

void service_stop_sparing(service_state *service) {
    if (--service->backups > 0)
        return;
    for (size_t i = 0; i < json_array_size(service->spared); i++)
        service_release(service, json_string_value(json_array_get(service->spared, i)));
    json_array_clear(service->spared);
}

json_t *service_task_limits(const service_state *service) {
    return json_pack("{sI sI}", "edges", (json_int_t)service->config->max_edges, "unpacked_bytes",
                     (json_int_t)service->config->max_unpacked_bytes);
}

grnn_status service_spool(service_state *service, grnn_output *upload, grnn_error *error) {
    (void)service;
    GRNN_TRY(folder_create(UPLOAD_FOLDER, error));
    return grnn_output_open(upload, folder_file(UPLOAD_FOLDER, "body").text, error);
}

grnn_status service_complete(service_state *service, json_t *item, grnn_error *error) {
    residency_mark(service, item);
    return member_text(item, "content_hash") ? ledger_show(service->database, item, error)
                                             : GRNN_OK;
}

const char *service_reader(const service_caller *caller) {
    return caller->role <= API_OWNER ? NULL : caller->token_id;
}

grnn_status service_recall(service_state *service, const service_call *call, json_t **answer,
                           grnn_error *error) {
    GRNN_TRY(key_recall(service->database, call, answer, error));
    return service_complete(service, *answer, error);
}

void service_log_reply(json_t *fields) {
    log_event(LOG_INFO, fields, "reply");
}

bool service_is_ready(const service_state *service) {
    return service->residency.is_ready && !service->workers.on_stopped;
}

json_t *service_describe(const service_state *service) {
    json_t *system = json_pack("{ss}", "version", GRNN_VERSION);
    json_object_update(system, service->residency.system);
    json_object_set_new(system, "limits", config_limits(service->config));
    return system;
}
