// Tokens are items. Of a token's secret, only the hash is stored.
#include <stdio.h>

#include "daemon/log.h"
#include "daemon/operation.h"
#include "daemon/store/state.h"

static grnn_status find_by_secret(sqlite3 *database, const char *secret, json_t **token,
                                  grnn_error *error) {
    GRNN_AUTO_JSON json_t *rows = NULL;
    GRNN_TRY(
        database_run(database, &rows, error,
                     "SELECT document FROM token_hashes JOIN items ON id = token_id WHERE hash = ?",
                     secret_hash(secret).text));
    *token = json_incref(json_array_get(rows, 0));
    return GRNN_OK;
}

static service_caller caller_of(const json_t *token) {
    service_caller caller = {API_ADMIN,
                             "",
                             {member_integer(token, "requests_per_minute"),
                              member_integer(token, "edges_per_day"),
                              member_integer(token, "active_jobs")}};
    while (caller.role < API_ANYONE && !member_is(token, "role", api_role_names[caller.role]))
        caller.role++;
    snprintf(caller.token_id, sizeof caller.token_id, "%s", member_text(token, "id"));
    return caller;
}

static bool has_expired(const json_t *token) {
    const char *expiry = member_text(token, "expires_at");
    GRNN_AUTO_JSON json_t *now = expiry ? item_now() : NULL;
    return expiry && (!now || strcmp(json_string_value(now), expiry) >= 0);
}

grnn_status service_authenticate(service_state *service, const char *token, service_caller *caller,
                                 grnn_error *error) {
    GRNN_AUTO_JSON json_t *found = NULL;
    GRNN_TRY(find_by_secret(service->database, token, &found, error));
    const char *fault = !found                             ? "is wrong"
                        : member_text(found, "revoked_at") ? "has been revoked"
                        : has_expired(found)               ? "has expired"
                                                           : NULL;
    if (fault)
        return API_FAIL(error, API_UNAUTHORIZED, "Authorization", "the token %s", fault);
    *caller = caller_of(found);
    return GRNN_OK;
}

grnn_status service_find_creator(service_state *service, const json_t *item, service_caller *caller,
                                 grnn_error *error) {
    GRNN_AUTO_JSON json_t *token = NULL;
    GRNN_TRY(item_get(service->database, NULL, "token", member_text(item, "created_by"), "", &token,
                      error));
    *caller = caller_of(token);
    return GRNN_OK;
}

static grnn_status store_hash(service_operation *operation, json_t *token, grnn_error *error) {
    return database_run(
        operation->service->database, NULL, error, "INSERT INTO token_hashes VALUES (?, ?)",
        secret_hash(member_text(operation->arguments, "secret")).text, member_text(token, "id"));
}

static grnn_status draft_token(service_operation *operation, json_t *arguments, grnn_error *error) {
    int64_t seconds = member_integer(arguments, "expires_in");
    return operation_draft(operation, "issue", "token",
                           json_pack("{ss? ss so? sn}", "name", member_text(arguments, "name"),
                                     "role", member_text(arguments, "role"), "expires_at",
                                     seconds ? item_time_in(seconds) : NULL, "revoked_at"),
                           error);
}

grnn_status service_issue_token(service_operation *operation, json_t *arguments,
                                grnn_error *error) {
    GRNN_AUTO_JSON json_t *secret = json_string(secret_draw().text);
    if (json_object_set(arguments, "secret", secret) != 0)
        return API_FAIL_MEMORY(error);
    GRNN_TRY(draft_token(operation, arguments, error));
    json_t *quotas =
        members_named(arguments, NAMES("requests_per_minute", "edges_per_day", "active_jobs"));
    if (json_object_update_new(operation->draft, quotas) != 0)
        return API_FAIL_MEMORY(error);
    operation->on_commit = store_hash;
    GRNN_TRY(operation_commit(operation, NULL, error));
    return json_object_set(operation->call->answer, "token", secret) ? API_FAIL_MEMORY(error)
                                                                     : GRNN_OK;
}

static grnn_status store_revocation(service_operation *operation, json_t *token,
                                    grnn_error *error) {
    GRNN_TRY(item_update(operation->service->database, member_text(token, "id"),
                         json_pack("{so}", "revoked_at", item_now()), error));
    return operation_audit(operation, "revoke", token, error);
}

grnn_status service_revoke_token(service_operation *operation, json_t *arguments,
                                 grnn_error *error) {
    GRNN_AUTO_JSON json_t *token = NULL;
    GRNN_TRY(operation_use(operation, "token", arguments, "id", &token, error));
    if (!member_text(token, "revoked_at"))
        GRNN_TRY(operation_withdraw(operation, store_revocation, token, error));
    api_job_changed(operation->service->api, NULL); // ends the token's waits and streams
    return service_show(operation, arguments, error);
}

// The file's tokens are those that made themselves.
static grnn_status succeed_old_token(service_operation *operation, json_t *token,
                                     grnn_error *error) {
    GRNN_AUTO_JSON json_t *old = NULL;
    GRNN_TRY(
        database_run(operation->service->database, &old, error,
                     "SELECT document FROM items WHERE kind = 'token' AND reader = id AND id != ? "
                     "AND json_extract(document, '$.revoked_at') IS NULL",
                     member_text(token, "id")));
    for (size_t i = 0; i < json_array_size(old); i++)
        GRNN_TRY(store_revocation(operation, json_array_get(old, i), error));
    return store_hash(operation, token, error);
}

static grnn_status adopt(service_operation *operation, json_t *arguments, grnn_error *error) {
    GRNN_TRY(draft_token(operation, arguments, error));
    json_t *token = operation->draft;
    operation->call->caller = caller_of(token);
    json_object_set(token, "created_by", json_object_get(token, "id"));
    operation->on_commit = succeed_old_token;
    return operation_commit(operation, NULL, error);
}

static void on_adopted(service_call *call) {
    json_decref(call->answer);
}

grnn_status service_adopt_token(service_state *service, const char *token, grnn_error *error) {
    GRNN_AUTO_JSON json_t *known = NULL;
    GRNN_TRY(find_by_secret(service->database, token, &known, error));
    if (member_text(known, "revoked_at"))
        log_warning("the token in " TOKEN_FILE
                    " has been revoked; for a new one, remove the file and restart");
    if (known)
        return GRNN_OK;
    service_call call = {.done = on_adopted}; // needs no worker, so it ends at once
    service_start(service, &call, adopt,
                  json_pack("{ss ss ss}", "name", TOKEN_FILE, "role", "admin", "secret", token));
    *error = call.error;
    return error->status;
}
