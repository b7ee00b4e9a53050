// One service call on its way: a chain of actions, each but the first run with the result of a
// worker's task. It ends with the first action that fails, or that starts no further task.
#pragma once

#include "daemon/service.h"

struct service_operation {
    service_state *service;
    service_call *call;
    json_t *arguments;
    json_t *draft; // the item being made
    json_t *held;  // ids, released when the operation ends
    worker_task task;
    service_action *next;
    bool is_task_optional; // if so, `next` also follows a failure, with no result
    bool is_committed;
    service_action *on_commit; // given the new item, inside the transaction that stores it
};

// For a caller that sets hooks before it begins. NULL if the call has already failed.
service_operation *operation_create(service_state *service, service_call *call);
void operation_begin(service_operation *operation, service_action *action, json_t *arguments);

// Hands `request`, whose reference it takes, to a worker; `next` is given the result.
grnn_status operation_run(service_operation *operation, worker_role role, json_t *request,
                          service_action *next, grnn_error *error);

// Holds the item that the member `param` of `request` names. `item` may be NULL.
grnn_status operation_use(service_operation *operation, const char *kind, const json_t *request,
                          const char *param, json_t **item, grnn_error *error);

// Begins an item with a new id, an empty folder and `members`, whose reference it takes.
grnn_status operation_draft(service_operation *operation, const char *kind, json_t *members,
                            grnn_error *error);
item_path operation_file(const service_operation *operation, const char *name);

// An action that adds the members of `result`, if any, to the draft, stores that and answers with
// it. The draft's files must be durable by now.
service_action operation_commit;

// Takes the reference.
grnn_status operation_answer(service_operation *operation, json_t *answer, grnn_error *error);

// Answers with a stored file.
grnn_status operation_send_file(service_operation *operation, item_path path, grnn_error *error);
