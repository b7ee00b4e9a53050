// The sum of a batch's gradients, each of one graph and clipped, on any backend and many threads.
#pragma once

#include "model/sparse/alone.h"
#include "privacy/clipped_sum.h"

// One graph of a batch, and the key of its walk.
typedef struct {
    const grnn_graph *graph;
    uint64_t key;
} grnn_visit;

typedef struct {
    const grnn_model *model;
    grnn_pool *pool;
    int64_t first_float;              // the weights before it are the GRU's, which is not used
    grnn_clipped_sum sum;             // of the weights from there on
    struct grnn_gradient_lane *lanes; // one for each thread
} grnn_clipped_gradients;

// The model is a sparse one without a GRU, and is borrowed.
grnn_status grnn_clipped_gradients_open(grnn_clipped_gradients *gradients, const grnn_model *model,
                                        grnn_backend *backend, grnn_pool *pool, grnn_error *error);
void grnn_clipped_gradients_free(grnn_clipped_gradients *gradients);

// What one thread takes, on the device and on the host.
typedef struct {
    int64_t device, host;
} grnn_lane_bytes;

grnn_lane_bytes grnn_clipped_gradients_measure(const grnn_model *model, grnn_backend *backend);

// Adds to `sum` the gradients at `weights`, which are on the device and which nothing still writes.
grnn_status grnn_clipped_gradients_add(grnn_clipped_gradients *gradients, const float *weights,
                                       const grnn_visit *visits, int64_t count, grnn_error *error);
