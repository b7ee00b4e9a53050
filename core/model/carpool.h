// Draws the small samples of several threads in one batch. A lone walk reads all the weights for
// each choice, and so takes half as long again as one of a team. No graph changes by a bit.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "model/architecture.h"

// Fill in the lock and zero the rest. It owns nothing.
typedef struct grnn_carpool {
    pthread_mutex_t lock;
    sem_t *places; // if every caller holds one of these, it gives that up while it rides; or NULL
    atomic_bool has_had_riders;
    struct grnn_rider *waiting; // oldest first; each lives on its caller's stack
    int drivers;
} grnn_carpool;

static inline void grnn_take_place(sem_t *places) {
    while (sem_wait(places) != 0) // a signal
        continue;
}

// As grnn_fill_drafts. It waits for company only while each of the pool's threads has a batch to
// draw. `carpool` may be NULL.
grnn_status grnn_carpool_fill(grnn_carpool *carpool, const grnn_sampling *sampling,
                              grnn_error *error);
