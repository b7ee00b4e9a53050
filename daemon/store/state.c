#include "daemon/store/state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "daemon/store/backup.h"
#include "daemon/store/folders.h"
#include "daemon/store/secret.h"

#define RESERVE_FILE "reserve"

enum {
    LEAST_TOKEN_LENGTH = 16,
    RESERVE_BYTES = 2 << 20,
    RESERVE_STEP_BYTES = 64 << 10,
};

static bool is_empty(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    int entries = 0;
    while (readdir(folder))
        entries++;
    closedir(folder);
    return entries <= 2;
}

static grnn_status enter(state_directory *state, const char *path, grnn_error *error) {
    umask(0077);
    grnn_text parent;
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
    if (mkdir(path, 0700) != 0 && errno != EEXIST)
        return GRNN_FAIL_ERRNO(error, "create the directory");
    state->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (state->lock < 0 || fchdir(state->lock) != 0)
        return GRNN_FAIL_ERRNO(error, "open the directory");
    if (flock(state->lock, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK
                   ? GRNN_FAIL(error, GRNN_IO, "the directory is in use by another graphrnnd")
                   : GRNN_FAIL_ERRNO(error, "lock the directory");
    // A directory that holds other things keeps its mode; the umask keeps our part of it private.
    if (is_empty("."))
        fchmod(state->lock, 0700);
    return GRNN_OK;
}

static grnn_status create_token(grnn_error *error) {
    GRNN_AUTO(grnn_output) output = {0};
    GRNN_TRY(grnn_output_open(&output, TOKEN_FILE, error));
    fprintf(output.stream, "%s\n", secret_draw().text);
    return grnn_output_commit(&output, true, error);
}

static grnn_status read_token(state_directory *state, grnn_error *error) {
    if (access(TOKEN_FILE, F_OK) != 0)
        GRNN_TRY(create_token(error));
    FILE *file = fopen(TOKEN_FILE, "re");
    if (!file)
        return GRNN_FAIL_ERRNO(error, "read " TOKEN_FILE);
    bool is_read = fscanf(file, "%255s", state->token) == 1;
    fclose(file);
    if (!is_read || strlen(state->token) < LEAST_TOKEN_LENGTH)
        return GRNN_FAIL(error, GRNN_CORRUPT,
                         TOKEN_FILE " is shorter than %d characters; remove it to get a new one",
                         LEAST_TOKEN_LENGTH);
    return GRNN_OK;
}

static grnn_status open_database(state_directory *state, grnn_error *error) {
    // With an empty database, the sweep would take every stored file for an orphan.
    struct stat file;
    if ((stat(DATABASE_FILE, &file) != 0 || file.st_size == 0) && folders_exist())
        return GRNN_FAIL(error, GRNN_CORRUPT,
                         "there are stored files but no database; restore " DATABASE_FILE);
    grnn_status status = database_open(&state->database, DATABASE_FILE, error);
    while (state_spend_reserve(status)) { // even a read needs room for the WAL's index
        database_close(state->database);
        status = database_open(&state->database, DATABASE_FILE, error);
    }
    if (status == GRNN_OK) {
        folders_sweep(state->database);
        state_restore_reserve();
    }
    return status;
}

grnn_status state_open(state_directory *state, const char *path, grnn_error *error) {
    if (sodium_init() < 0)
        return GRNN_FAIL(error, GRNN_IO, "cannot start libsodium");
    if (enter(state, path, error) != GRNN_OK || open_database(state, error) != GRNN_OK ||
        read_token(state, error) != GRNN_OK)
        return GRNN_FAIL(error, GRNN_IO, "%s: %s", path, error->message);
    return GRNN_OK;
}

grnn_status state_restore(state_directory *state, const char *path, const char *backup_path,
                          grnn_error *error) {
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &backup_file, backup_path, error));
    GRNN_TRY(enter(state, path, error));
    return backup_restore(&reader, error);
}

void state_close(state_directory *state) {
    database_close(state->database);
    if (state->lock > 0)
        close(state->lock);
}

// A step at a time, since whatever filled the disk may take what the write leaves.
bool state_spend_reserve(grnn_status status) {
    struct stat file;
    return status == GRNN_NO_SPACE && stat(RESERVE_FILE, &file) == 0 && file.st_size > 0 &&
           truncate(RESERVE_FILE, GRNN_MAX(file.st_size - RESERVE_STEP_BYTES, 0)) == 0;
}

void state_restore_reserve(void) {
    int file = open(RESERVE_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    off_t size = lseek(file, 0, SEEK_END);
    while (size < RESERVE_BYTES && posix_fallocate(file, size, RESERVE_STEP_BYTES) == 0)
        size += RESERVE_STEP_BYTES;
    close(file);
}
