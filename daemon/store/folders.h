// Each item keeps its files in the folder KINDs/ID of the state directory, which is the working
// directory of the daemon and its workers. The kinds "upload" and "export" have folders but no
// rows. So has MEMORY_KIND, whose folders are in memory, for when the disk is full. Reports and
// tokens have rows but no folders.
#pragma once

#include <stdbool.h>

#include "daemon/store/database.h"

#define MEMORY_KIND "memory"

typedef struct {
    char text[128];
} item_path;

// `id` must be one that was stored or just made: it is not checked.
item_path folder_file(const char *id, const char *name);

grnn_status folder_create(const char *id, grnn_error *error);

// Makes the folder's own name durable. Whoever writes a file in it syncs that.
grnn_status folder_sync(const char *id, grnn_error *error);

// Removes the folder unless it belongs to a stored item, or to a job that has not ended. Returns
// whether it is gone.
bool folder_collect(sqlite3 *database, const char *id);

// Removes what an interrupted write left in the folder. Nobody may be writing there.
void folder_tidy(const char *id);

bool folders_exist(void);

// At start: collects or tidies every folder.
void folders_sweep(sqlite3 *database);
