// Idempotency keys, each kept for a week.
#pragma once

#include "daemon/store/database.h"

// Stores the id of the item that a request made or, if that is NULL, its answer.
grnn_status key_remember(sqlite3 *database, const char *key, const char *fingerprint,
                         const char *made_id, const json_t *answer, grnn_error *error);

// As service_recall.
grnn_status key_recall(sqlite3 *database, const char *key, const char *fingerprint, json_t **answer,
                       grnn_error *error);
