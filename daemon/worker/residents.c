#include "residents.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void drop_reference(worker_resident *resident, grnn_backend *backend) {
    if (--resident->references > 0)
        return;
    if (resident->weights)
        backend->table->release(backend, resident->weights);
    grnn_model_free(&resident->model);
    free(resident->path);
    free(resident);
}

static int64_t budget(worker_residents *residents, grnn_backend *backend) {
    if (!residents->budget_bytes)
        residents->budget_bytes = backend->table->available_bytes(backend) / 4;
    return residents->budget_bytes;
}

static int64_t count_bytes(const worker_residents *residents, bool only_pinned) {
    int64_t bytes = 0;
    for (const worker_resident *each = residents->newest; each; each = each->next)
        bytes += each->is_pinned || !only_pinned ? each->bytes : 0;
    return bytes;
}

static worker_resident *unlink_at(worker_resident **link) {
    worker_resident *resident = *link;
    *link = resident->next;
    return resident;
}

static worker_resident **find(worker_residents *residents, const char *path) {
    worker_resident **link = &residents->newest;
    while (*link && path && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    return link;
}

// Evicts nothing unless that makes room.
static bool make_room(worker_residents *residents, grnn_backend *backend, int64_t bytes) {
    int64_t room = budget(residents, backend) - count_bytes(residents, true) - bytes;
    if (room < 0)
        return false;
    for (worker_resident **link = &residents->newest; *link;) {
        room -= (*link)->is_pinned ? 0 : (*link)->bytes;
        if (room < 0 && !(*link)->is_pinned)
            drop_reference(unlink_at(link), backend);
        else
            link = &(*link)->next;
    }
    return true;
}

static grnn_status read_model(worker_resident *resident, const char *path, grnn_error *error) {
    GRNN_ALLOCATE(resident->path, (int64_t)strlen(path) + 1, error);
    memcpy(resident->path, path, strlen(path));
    GRNN_TRY(grnn_model_load(&resident->model, path, error));
    resident->bytes = resident->model.layout.floats * (int64_t)sizeof(float) +
                      resident->model.profile_count * (int64_t)sizeof(grnn_profile);
    return GRNN_OK;
}

static grnn_status upload_weights(worker_resident *resident, grnn_backend *backend,
                                  grnn_error *error) {
    grnn_model *model = &resident->model;
    int64_t bytes = model->layout.floats * (int64_t)sizeof(float);
    if (bytes == 0)
        return GRNN_OK;
    void *weights;
    GRNN_TRY(backend->table->allocate(backend, bytes, &weights, error));
    resident->weights = weights;
    backend->table->upload(backend, weights, model->weights, bytes);
    // Other lanes' calls are not ordered after this one's, so wait until the weights are there.
    return backend->table->download(backend, &(float){0}, weights, sizeof(float), error);
}

// Gives the caller a reference, also on failure unless `*found` is NULL.
static grnn_status find_or_load(worker_residents *residents, grnn_backend *backend,
                                const char *path, worker_resident **found, grnn_error *error) {
    worker_resident **link = find(residents, path), *resident;
    if (*link) {
        *found = resident = unlink_at(link);
    } else {
        GRNN_ALLOCATE(*found, 1, error);
        resident = *found;
        resident->references = 1;
        GRNN_TRY(read_model(resident, path, error));
        bool stays = make_room(residents, backend, resident->bytes);
        GRNN_TRY(upload_weights(resident, backend, error));
        if (!stays)
            return GRNN_OK;
    }
    resident->references++;
    resident->next = residents->newest;
    residents->newest = resident;
    return GRNN_OK;
}

grnn_status worker_residents_acquire(worker_residents *residents, grnn_backend *backend,
                                     const char *path, worker_resident **resident,
                                     grnn_error *error) {
    pthread_mutex_lock(&residents->lock);
    grnn_status status = find_or_load(residents, backend, path, resident, error);
    if (status != GRNN_OK && *resident)
        drop_reference(*resident, backend);
    pthread_mutex_unlock(&residents->lock);
    return status;
}

void worker_residents_release(worker_residents *residents, grnn_backend *backend,
                              worker_resident *resident) {
    pthread_mutex_lock(&residents->lock);
    drop_reference(resident, backend);
    pthread_mutex_unlock(&residents->lock);
}

grnn_status worker_residents_load(worker_residents *residents, grnn_backend *backend,
                                  const char *path, bool is_pinned, grnn_error *error) {
    worker_resident *resident;
    pthread_mutex_lock(&residents->lock);
    grnn_status status = find_or_load(residents, backend, path, &resident, error);
    if (status == GRNN_OK && residents->newest != resident)
        status = GRNN_FAIL(error, GRNN_TOO_LARGE,
                           "the model needs %jd bytes, and pinned models hold %jd of the %jd that "
                           "may be resident",
                           resident->bytes, count_bytes(residents, true), residents->budget_bytes);
    if (resident) {
        resident->is_pinned = is_pinned;
        drop_reference(resident, backend);
    }
    pthread_mutex_unlock(&residents->lock);
    return status;
}

void worker_residents_unload(worker_residents *residents, grnn_backend *backend, const char *path) {
    pthread_mutex_lock(&residents->lock);
    for (worker_resident **link; *(link = find(residents, path));)
        drop_reference(unlink_at(link), backend);
    pthread_mutex_unlock(&residents->lock);
}

json_t *worker_residents_describe(worker_residents *residents, grnn_backend *backend) {
    json_t *list = json_array();
    pthread_mutex_lock(&residents->lock);
    for (const worker_resident *each = residents->newest; each; each = each->next)
        json_array_append_new(list, json_pack("{ss sI sb}", "model", each->path, "bytes",
                                              each->bytes, "pinned", each->is_pinned));
    json_t *description =
        json_pack("{so sI sI}", "resident", list, "resident_bytes", count_bytes(residents, false),
                  "resident_budget_bytes", budget(residents, backend));
    pthread_mutex_unlock(&residents->lock);
    return description;
}
