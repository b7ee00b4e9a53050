#include "daemon/store/keys.h"

#include "api/errors.h"
#include "api/json.h"
#include "base/memory.h"
#include "base/options.h"

grnn_status key_remember(sqlite3 *database, const char *key, const char *fingerprint,
                         const char *made_id, const json_t *answer, grnn_error *error) {
    GRNN_AUTO_FREE char *text = made_id ? NULL : json_dumps(answer, JSON_COMPACT);
    GRNN_TRY(database_run(database, NULL, error,
                          "DELETE FROM idempotency_keys "
                          "WHERE created_at < datetime('now', '-7 days')"));
    return database_run(database, NULL, error,
                        "INSERT INTO idempotency_keys (key, fingerprint, item_id, answer) "
                        "VALUES (?, ?, ?, ?)",
                        key, fingerprint, made_id, text);
}

grnn_status key_recall(sqlite3 *database, const char *key, const char *fingerprint, json_t **answer,
                       grnn_error *error) {
    GRNN_AUTO_JSON json_t *rows = NULL;
    GRNN_TRY(database_run(database, &rows, error,
                          "SELECT json_object('fingerprint', fingerprint, "
                          "                   'answer', json(coalesce(document, answer))) "
                          "FROM idempotency_keys LEFT JOIN items ON id = item_id WHERE key = ?",
                          key));
    json_t *row = json_array_get(rows, 0), *stored = json_object_get(row, "answer");
    if (row && !member_is(row, "fingerprint", fingerprint))
        return API_FAIL(error, API_CONFLICT, "Idempotency-Key",
                        "this Idempotency-Key was used for another request");
    if (json_is_null(stored))
        return API_FAIL(error, API_NOT_FOUND, "Idempotency-Key",
                        "what this Idempotency-Key made has since been deleted");
    *answer = json_incref(stored);
    return GRNN_OK;
}
