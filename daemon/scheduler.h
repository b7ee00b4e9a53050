// Runs queued jobs, oldest first, each in a slot: one for training on the CPU, one for training on
// each GPU, and a few for samples and reports. The queue itself is the database.
#pragma once

#include <uv.h>

#include "api/service.h"

typedef struct job_slot job_slot;

typedef struct {
    job_slot *slots;
    int slot_count;
    uv_timer_t timer;
} job_scheduler;

// Also queues again the jobs that were running when the daemon last stopped.
grnn_status scheduler_start(service_state *service, int gpus, grnn_error *error);
void scheduler_wake(service_state *service);

// Stops the work of a job that has just been stored as cancelled.
void scheduler_cancel(service_state *service, const char *id);

void scheduler_free(job_scheduler *scheduler);
