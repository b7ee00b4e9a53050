// Keeps a sampler running with the pinned models loaded, and mirrors what it last said of itself,
// so that showing the system or a model never waits for it.
#pragma once

#include <uv.h>

#include "api/service.h"

typedef struct {
    // Called after each attempt to start a sampler: with NULL when it has described its device.
    void (*on_sampler)(void *owner, const grnn_error *error);
    void *owner;

    json_t *system; // as from the task `system`, with model ids in place of paths
    bool is_ready;  // the pinned models are loaded
    bool is_restoring, was_lost_meanwhile;
    service_call restoration;
    uv_timer_t timer;
    uint64_t delay, started_at; // milliseconds
} model_residency;

void residency_start(service_state *service);
void residency_sampler_lost(service_state *service);

// Takes in the `resident` of one of the sampler's results.
void residency_note(service_state *service, const json_t *result);

// Adds `resident` to a model's document. Anything else, NULL included, is left alone.
void residency_mark(const service_state *service, json_t *item);

// Unloads a model whose files are gone.
void residency_forget(service_state *service, const char *id);

const char *residency_device_reason(const service_state *service);
