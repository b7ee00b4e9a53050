// The daemon's side of api/service.h.
#pragma once

#include "api/json.h"
#include "api/service.h"
#include "daemon/residency.h"
#include "daemon/scheduler.h"
#include "daemon/store/folders.h"
#include "daemon/store/items.h"
#include "daemon/workers.h"

// The files in an item's folder.
#define GRAPHS_FILE "graphs"
#define GRAPHS_JSON_FILE "graphs.json"
#define DESCRIPTORS_FILE "descriptors"
#define MODEL_FILE "model"
#define CHECKPOINT_FILE "checkpoint"

struct service_state {
    uv_loop_t *loop;
    const daemon_config *config;
    sqlite3 *database;
    api_server *api; // NULL until the daemon serves
    worker_pool workers;
    job_scheduler scheduler;
    model_residency residency;
    json_t *holds; // id: count
};

// A held item keeps its files, whether it is not yet stored or already deleted. The last release
// removes the files of an item that has no row.
void service_hold(service_state *service, const char *id);
void service_release(service_state *service, const char *id);

// New references: the `limits` of a task, and a dataset as the task `score` takes it.
json_t *service_task_limits(const service_state *service);
json_t *service_scored_dataset(const char *id);

// Refuses a sampling request that names a missing model or reference.
grnn_status service_check_sampling(service_operation *operation, json_t *request, json_t **model,
                                   grnn_error *error);

// Runs a stored training job.
service_action service_train;
