// Payload: the header below, the census, then in float32 the weights and Adam's two moments. It
// holds what noise has released, and never the noise itself or a generator's state.
#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "method/private_graphs.h"

static const grnn_record_kind release_file = {"GRNNPRIV", 1, "release"};

typedef struct {
    struct identity {
        double epsilon, delta, max_seconds, learning_rate;
        int64_t seed, updates, batch_size;
    } job;
    int64_t updates, floats; // both 0 before the first update
    double seconds;
} header;

static struct identity identify(const grnn_train_options *options) {
    return (struct identity){options->privacy.epsilon, options->privacy.delta, options->max_seconds,
                             options->learning_rate,   options->seed,          options->updates,
                             options->batch_size};
}

static bool is_same(struct identity a, struct identity b) {
    return a.epsilon == b.epsilon && a.delta == b.delta && a.max_seconds == b.max_seconds &&
           a.learning_rate == b.learning_rate && a.seed == b.seed && a.updates == b.updates &&
           a.batch_size == b.batch_size;
}

grnn_status grnn_private_graphs_save(grnn_trainer *trainer, grnn_error *error) {
    if (!trainer->options.release || trainer->options.is_estimate)
        return GRNN_OK;
    const grnn_history *history = &trainer->history;
    const grnn_adam *adam = &trainer->adam;
    header head = {identify(&trainer->options), history->updates,
                   history->updates ? adam->floats : 0, history->seconds};
    GRNN_AUTO(grnn_record_writer) writer = {0};
    GRNN_TRY(grnn_record_create(&writer, &release_file, trainer->options.release, error));
    grnn_record_write(&writer, &head, 1, sizeof head);
    grnn_record_write(&writer, &trainer->private_graphs->census, 1, sizeof(grnn_census));
    GRNN_AUTO_FREE float *copy = NULL;
    GRNN_ALLOCATE(copy, head.floats, error);
    const float *buffers[] = {adam->weights, adam->means, adam->squares};
    grnn_backend *backend = trainer->arena.backend;
    for (int i = 0; i < GRNN_COUNT(buffers) && head.floats; i++) {
        GRNN_TRY(backend->table->download(backend, copy, buffers[i],
                                          head.floats * (int64_t)sizeof(float), error));
        grnn_record_write(&writer, copy, head.floats, sizeof(float));
    }
    return grnn_record_commit(&writer, error);
}

grnn_status grnn_private_graphs_load(grnn_trainer *trainer, grnn_error *error) {
    const char *path = trainer->options.release;
    if (!path || (access(path, F_OK) != 0 && errno == ENOENT))
        return GRNN_OK;
    grnn_private_graphs *job = trainer->private_graphs;
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &release_file, path, error));
    header head;
    GRNN_TRY(grnn_record_read(&reader, &head, 1, sizeof head, error));
    GRNN_TRY(grnn_record_read(&reader, &job->census, 1, sizeof job->census, error));
    job->resumed = grnn_record_read_array(&reader, head.floats, 3 * sizeof(float), error);
    if (!job->resumed)
        return error->status;
    GRNN_TRY(grnn_record_finish(&reader, error));
    if (!is_same(head.job, identify(&trainer->options)))
        return GRNN_FAIL_PARAM(error, "release", "the release file is another job's");
    job->resumed_floats = head.floats;
    trainer->resumed_at = trainer->history.updates = head.updates;
    trainer->history.seconds = head.seconds;
    return GRNN_OK;
}
