// The privacy budget of each content hash, and what jobs have spent of it. Epsilons add up, and so
// do deltas. The caller holds a transaction around a write and what it pays for.
#pragma once

#include "daemon/store/database.h"
#include "daemon/store/secret.h"

// The key of content hashes, drawn at the first start.
grnn_status ledger_key(sqlite3 *database, hex_secret *key, grnn_error *error);

// Opens a budget for `dataset`, with the `privacy_budget` and `privacy_budget_delta` that `asked`
// may have. One that is already open can only be lowered.
grnn_status ledger_open(sqlite3 *database, const json_t *dataset, const json_t *asked,
                        grnn_error *error);

// Adds `privacy_budget`, `privacy_budget_delta` and `privacy_spent` to a dataset's document.
grnn_status ledger_show(sqlite3 *database, json_t *dataset, grnn_error *error);

// Both fail as API_OVER_BUDGET unless the dataset can afford `cost`, which is {epsilon, delta}.
grnn_status ledger_check(sqlite3 *database, json_t *dataset, const json_t *cost, grnn_error *error);
grnn_status ledger_charge(sqlite3 *database, json_t *dataset, const json_t *cost,
                          const char *job_id, grnn_error *error);
