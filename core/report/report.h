// The privacy report: what synthetic graphs give away of the real ones, beyond what chance would.
// docs/privacy-report.md explains each check.
#pragma once

#include "graph/holdout.h"
#include "model/sample.h"

// At least one of `graphs` and `sampler` is given.
typedef struct {
    const grnn_collection *dataset; // one graph is judged as a network
    const grnn_holdout *holdout;    // as the model's training split it
    const grnn_collection *graphs;  // to judge; without them the model is sampled
    const grnn_sampler *sampler;    // on the CPU
    uint64_t seed;
    grnn_pool *pool;
} grnn_report_request;

// Makes `*report` a new object, which depends only on the request. Near-linear in the edges.
grnn_status grnn_report_make(json_t **report, const grnn_report_request *request,
                             grnn_error *error);
