// The failures that a service has beyond those of the core. They travel in the same grnn_error.
#pragma once

#include <jansson.h>

#include "base/error.h"

#define API_UNAUTHORIZED ((grnn_status)(GRNN_STATUS_COUNT + 0))
#define API_FORBIDDEN ((grnn_status)(GRNN_STATUS_COUNT + 1))
#define API_NOT_FOUND ((grnn_status)(GRNN_STATUS_COUNT + 2))
#define API_WRONG_METHOD ((grnn_status)(GRNN_STATUS_COUNT + 3))
#define API_CONFLICT ((grnn_status)(GRNN_STATUS_COUNT + 4))
#define API_QUEUE_FULL ((grnn_status)(GRNN_STATUS_COUNT + 5))
#define API_WORKER_FAILED ((grnn_status)(GRNN_STATUS_COUNT + 6))
#define API_NOT_READY ((grnn_status)(GRNN_STATUS_COUNT + 7))
#define API_OVER_BUDGET ((grnn_status)(GRNN_STATUS_COUNT + 8))
#define API_OVER_QUOTA ((grnn_status)(GRNN_STATUS_COUNT + 9))

// GRNN_FAIL with a field to blame.
#define API_FAIL(error, status, param, ...)                                                        \
    (grnn_error_set(error, status, param, 0, __VA_ARGS__), status)

#define API_FAIL_MEMORY(error) GRNN_FAIL(error, GRNN_NO_MEMORY, "the daemon is out of memory")

unsigned api_http_status(grnn_status status);

// To and from {code, message, param, line}. An unknown code becomes API_WORKER_FAILED.
json_t *api_error_to_json(const grnn_error *error);
void api_error_from_json(grnn_error *error, const json_t *object);
