// The models that stay loaded, with their weights on the device. When they pass the budget the
// least recently used go first; pinned ones never do. Safe from any thread: each call takes the
// caller's own backend on the worker's device.
#pragma once

#include <pthread.h>

#include "compute/backend.h"
#include "model/model.h"

typedef struct worker_resident {
    grnn_model model;
    float *weights;
    int64_t bytes;

    char *path;
    bool is_pinned;
    int references; // one for the list, and one for each user
    struct worker_resident *next;
} worker_resident;

typedef struct {
    pthread_mutex_t lock;
    int64_t budget_bytes;    // 0 until first use for a quarter of the available memory
    worker_resident *newest; // a list by last use
} worker_residents;

// The model at `path`, loaded if need be. It stays valid until released, even if it is evicted. One
// that does not fit beside the pinned models is loaded for this user alone.
grnn_status worker_residents_acquire(worker_residents *residents, grnn_backend *backend,
                                     const char *path, worker_resident **resident,
                                     grnn_error *error);
void worker_residents_release(worker_residents *residents, grnn_backend *backend,
                              worker_resident *resident);

// Loads a model to stay, or fails as GRNN_TOO_LARGE.
grnn_status worker_residents_load(worker_residents *residents, grnn_backend *backend,
                                  const char *path, bool is_pinned, grnn_error *error);

// Unloads the model at `path` if it is loaded; or every model, for NULL.
void worker_residents_unload(worker_residents *residents, grnn_backend *backend, const char *path);

// A new object: `resident`, `resident_bytes` and `resident_budget_bytes`.
json_t *worker_residents_describe(worker_residents *residents, grnn_backend *backend);
