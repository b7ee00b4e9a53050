#include "base/file.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

static grnn_status join(char **joined, const char *path, const char *suffix, grnn_error *error) {
    int64_t size = (int64_t)(strlen(path) + strlen(suffix) + 1);
    GRNN_ALLOCATE(*joined, size, error);
    snprintf(*joined, size, "%s%s", path, suffix);
    return GRNN_OK;
}

grnn_status grnn_output_open(grnn_output *output, const char *path, grnn_error *error) {
    *output = (grnn_output){0};
    GRNN_TRY(join(&output->path, path, "", error));
    GRNN_TRY(join(&output->temporary_path, path, ".tmp-XXXXXX", error));
    int descriptor = mkostemp(output->temporary_path, O_CLOEXEC);
    if (descriptor >= 0 && (output->stream = fdopen(descriptor, "w")))
        return GRNN_OK;
    grnn_status status = GRNN_FAIL_ERRNO(error, "create a file");
    if (descriptor >= 0) {
        close(descriptor);
        unlink(output->temporary_path);
    }
    return status;
}

grnn_status grnn_output_commit(grnn_output *output, bool durable, grnn_error *error) {
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (durable && fsync(fileno(output->stream)) != 0))
        return GRNN_FAIL_ERRNO(error, "write a file");
    if (rename(output->temporary_path, output->path) != 0)
        return GRNN_FAIL_ERRNO(error, "rename a file");
    fclose(output->stream);
    output->stream = NULL;
    return durable ? grnn_sync_folder_of(output->path, error) : GRNN_OK;
}

void grnn_output_free(grnn_output *output) {
    if (output->stream) {
        fclose(output->stream);
        unlink(output->temporary_path);
    }
    free(output->path);
    free(output->temporary_path);
    *output = (grnn_output){0};
}

grnn_status grnn_sync_folder_of(const char *path, grnn_error *error) {
    GRNN_AUTO_FREE char *copy = NULL;
    GRNN_TRY(join(&copy, path, "", error));
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return GRNN_FAIL_ERRNO(error, "open a folder");
    grnn_status status = fsync(folder) == 0 ? GRNN_OK : GRNN_FAIL_ERRNO(error, "sync a folder");
    close(folder);
    return status;
}
