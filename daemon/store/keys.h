// Idempotency keys, each kept for a week and known only to the token that sent it.
#pragma once

#include "api/service.h"
#include "daemon/store/database.h"

// Stores the call's key with the id of `answer` if that is an item, and else with all of it.
// `dataset_id`, which may be NULL, is the real data that the answer tells of.
grnn_status key_remember(sqlite3 *database, const service_call *call, const json_t *answer,
                         const char *dataset_id, grnn_error *error);

// As service_recall.
grnn_status key_recall(sqlite3 *database, const service_call *call, json_t **answer,
                       grnn_error *error);

// Drops the stored answers that tell of a dataset. Their keys stay used.
grnn_status keys_forget_dataset(sqlite3 *database, const char *id, grnn_error *error);
