// Stores samples in groups. One sync, off the loop, makes the files of a group durable, and then
// one transaction stores its rows. Nobody is answered before that.
#pragma once

#include <sys/queue.h>
#include <uv.h>

#include "api/service.h"

typedef struct {
    STAILQ_HEAD(, service_operation) waiting, syncing;
    int waiting_count, syncing_count;
    uv_timer_t linger;
    uv_work_t sync;
    grnn_error outcome; // of the sync
} commit_groups;

void commits_start(service_state *service);

// As operation_commit, for a draft whose GRAPHS_FILE has yet to be synced.
grnn_status commits_join(service_operation *operation, grnn_error *error);
