// Payload: the job's fingerprint, its grnn_history, then float32 weights and Adam's two moments.
// Nothing in it depends on the device.
#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "method/internal.h"

static const grnn_record_kind checkpoint_file = {"GRNNCKPT", 1, "checkpoint"};

enum {
    BUFFERS = 3
};

static float *device_buffer(const grnn_adam *adam, int index) {
    return (float *[BUFFERS]){adam->weights, adam->means, adam->squares}[index];
}

// Tells this job's checkpoint from one that another left at the same path.
static uint64_t fingerprint(const grnn_trainer *trainer) {
    grnn_collection_size size = grnn_collection_measure(&trainer->graphs);
    const int64_t facts[] = {trainer->options.seed,
                             trainer->options.architecture,
                             trainer->adam.floats,
                             trainer->plan.shape.sequences,
                             trainer->graphs.count,
                             size.nodes,
                             size.edges};
    uint64_t hash = 0;
    for (int i = 0; i < GRNN_COUNT(facts); i++)
        hash = grnn_random_at(hash, facts[i]);
    return hash;
}

static void name_previous(char previous[PATH_MAX], const char *path) {
    snprintf(previous, PATH_MAX, "%s.previous", path);
}

grnn_status grnn_checkpoint_save(grnn_trainer *trainer, const char *path, grnn_error *error) {
    GRNN_AUTO(grnn_record_writer) writer = {0};
    GRNN_TRY(grnn_record_create(&writer, &checkpoint_file, path, error));
    uint64_t job = fingerprint(trainer);
    grnn_record_write(&writer, &job, 1, sizeof job);
    grnn_record_write(&writer, &trainer->history, 1, sizeof trainer->history);
    // The model's own weights are not read until training ends, so they serve as staging.
    float *staging = trainer->model.weights;
    grnn_backend *backend = trainer->arena.backend;
    for (int i = 0; i < BUFFERS; i++) {
        GRNN_TRY(backend->table->download(backend, staging, device_buffer(&trainer->adam, i),
                                          trainer->adam.floats * (int64_t)sizeof(float), error));
        grnn_record_write(&writer, staging, trainer->adam.floats, sizeof(float));
    }
    char previous[PATH_MAX];
    name_previous(previous, path);
    if (rename(path, previous) != 0 && errno != ENOENT)
        return GRNN_FAIL_ERRNO(error, "keep the previous checkpoint");
    return grnn_record_commit(&writer, error);
}

static grnn_status load(grnn_trainer *trainer, const char *path, grnn_error *error) {
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &checkpoint_file, path, error));
    uint64_t job = 0;
    grnn_history history;
    GRNN_TRY(grnn_record_read(&reader, &job, 1, sizeof job, error));
    GRNN_TRY(grnn_record_read(&reader, &history, 1, sizeof history, error));
    if (job != fingerprint(trainer))
        return GRNN_FAIL_DAMAGED(error, &reader, "it is another job's");
    int64_t floats = trainer->adam.floats;
    GRNN_AUTO_FREE float *buffers =
        grnn_record_read_array(&reader, BUFFERS * floats, sizeof(float), error);
    if (!buffers)
        return error->status;
    GRNN_TRY(grnn_record_finish(&reader, error));

    for (int i = 0; i < BUFFERS; i++)
        GRNN_RUN(&trainer->arena, upload, device_buffer(&trainer->adam, i), buffers + i * floats,
                 floats * (int64_t)sizeof(float));
    trainer->history = history;
    trainer->resumed_at = trainer->adam.steps = history.updates;
    return GRNN_OK;
}

grnn_status grnn_checkpoint_resume(grnn_trainer *trainer, const char *path, grnn_error *error) {
    char previous[PATH_MAX];
    name_previous(previous, path);
    const char *candidates[] = {path, previous};
    for (int i = 0; i < GRNN_COUNT(candidates); i++) {
        if (access(candidates[i], F_OK) != 0)
            continue;
        grnn_status status = load(trainer, candidates[i], error);
        if (status != GRNN_CORRUPT)
            return status;
        // Left in place, it would displace the good one at the next save.
        unlink(candidates[i]);
        trainer->damaged_checkpoints++;
    }
    return GRNN_OK;
}
