#include "daemon/store/backup.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "daemon/store/folders.h"
#include "daemon/store/state.h"

#define ARRIVING_FILE DATABASE_FILE ".restoring"

static grnn_status copy_out(grnn_record_reader *reader, int64_t size, const char *path,
                            grnn_error *error) {
    GRNN_AUTO(grnn_output) output = {0};
    GRNN_TRY(grnn_output_open(&output, path, error));
    char block[64 << 10];
    for (int64_t left = size; left != 0 && !ferror(output.stream);) {
        int64_t count = GRNN_MIN(left, (int64_t)sizeof block);
        GRNN_TRY(grnn_record_read(reader, block, count, 1, error));
        fwrite(block, 1, count, output.stream);
        left -= count;
    }
    return grnn_output_commit(&output, false, error);
}

// The checksum comes last, so a name is used before it can be trusted.
static bool names_a_stored_file(const backup_entry *entry) {
    return memchr(entry->id, 0, sizeof entry->id) && memchr(entry->name, 0, sizeof entry->name) &&
           folder_is_of_an_item(entry->id) && entry->name[0] && entry->name[0] != '.' &&
           !strchr(entry->name, '/');
}

static grnn_status unpack(grnn_record_reader *reader, grnn_error *error) {
    backup_entry entry;
    GRNN_TRY(grnn_record_read(reader, &entry, 1, sizeof entry, error));
    if (strncmp(entry.id, BACKUP_DATABASE_ID, sizeof entry.id) != 0 || entry.size <= 0)
        return GRNN_FAIL_DAMAGED(error, reader, "it has no database");
    GRNN_TRY(copy_out(reader, entry.size, ARRIVING_FILE, error));
    for (;;) {
        GRNN_TRY(grnn_record_read(reader, &entry, 1, sizeof entry, error));
        if (!entry.id[0])
            return grnn_record_finish(reader, error);
        if (!names_a_stored_file(&entry))
            return GRNN_FAIL_DAMAGED(error, reader, "it names a file that no item can have");
        GRNN_TRY(folder_create(entry.id, error));
        GRNN_TRY(copy_out(reader, entry.size, folder_file(entry.id, entry.name).text, error));
    }
}

static grnn_status install(grnn_error *error) {
    sqlite3 *database;
    grnn_status status = database_open(&database, ARRIVING_FILE, error);
    database_close(database);
    GRNN_TRY(status);
    GRNN_TRY(folders_sync_all(error));
    if (rename(ARRIVING_FILE, DATABASE_FILE) != 0)
        return GRNN_FAIL_ERRNO(error, "rename the database");
    return GRNN_OK;
}

grnn_status backup_restore(grnn_record_reader *reader, grnn_error *error) {
    // A log left from another database would be replayed into this one.
    if (access(DATABASE_FILE, F_OK) == 0 || access(DATABASE_FILE "-wal", F_OK) == 0 ||
        folders_exist())
        return GRNN_FAIL(error, GRNN_INVALID,
                         "the state directory is not empty; move it away, or name another");
    if (unpack(reader, error) == GRNN_OK && install(error) == GRNN_OK)
        return grnn_sync_folder_of(DATABASE_FILE, error);
    unlink(ARRIVING_FILE);
    folders_remove_all();
    return error->status;
}
