// A backup is a record (base/record.h) of files, each a backup_entry and then its bytes. The
// database comes first, and an entry without an id ends the list.
#pragma once

#include "base/record.h"
#include "daemon/store/database.h"

#define BACKUP_DATABASE_ID "database"

static const grnn_record_kind backup_file = {"GRNNBKUP", 1, "backup"};

typedef struct {
    char id[40], name[32]; // of the item, and in its folder
    int64_t size;
} backup_entry;

// Fills the working directory, which must hold no state, from the backup that `reader` has opened.
// The database appears last, once all is checked and durable; a failure leaves nothing.
grnn_status backup_restore(grnn_record_reader *reader, grnn_error *error);
