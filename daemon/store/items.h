// The rows of items. A `json_t **` receives a new reference.
#pragma once

#include <stdbool.h>

#include "daemon/store/database.h"

// "KIND_" and 24 hex digits, of which the first 14 are the time, so that ids sort by age.
typedef struct {
    char text[40];
} item_id;

item_id item_new_id(const char *kind);
bool item_is_kind(const char *id, const char *kind);

// The time as a new JSON string, in the form that documents use.
json_t *item_now(void);

// Fails as API_NOT_FOUND, blaming `param`.
grnn_status item_get(sqlite3 *database, const char *kind, const char *id, const char *param,
                     json_t **item, grnn_error *error);

// Inserts or replaces.
grnn_status item_put(sqlite3 *database, const json_t *item, grnn_error *error);

// Sets the members of `changes`, whose reference it takes. An item that is gone stays gone,
// and one that would not change is not written.
grnn_status item_update(sqlite3 *database, const char *id, json_t *changes, grnn_error *error);
