// A real walk ends with its last stubs side by side, and a sampled one with a few scattered, so its
// clustering falls a little short. This measures by how much, and aims that much higher. Aiming for
// more edges or triangles would not help: those must agree with the degrees.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/sparse/sparse.h"

enum {
    ROUNDS = 2,
    MOST_GRAPHS = 4096
};

// Of nodes and edges: in a round, and in one graph.
#define ROUND_SIZE 2e5
#define LARGEST_GRAPH 1e5

// The same draws in every round, so that only the gain differs.
static void draft_graphs(grnn_sampling *sampling, uint64_t seed) {
    const grnn_model *model = sampling->model;
    grnn_random random = grnn_random_stream(seed, GRNN_STREAM_CALIBRATION, 0);
    sampling->count = 0;
    for (double total = 0; total < ROUND_SIZE && sampling->count < MOST_GRAPHS; sampling->count++) {
        int32_t profile = (int32_t)grnn_random_below(&random, model->profile_count);
        grnn_profile like = model->profiles[profile];
        double size = (double)(like.nodes + like.edges + 1), scale = fmin(1, LARGEST_GRAPH / size);
        sampling->drafts[sampling->count] = (grnn_draft){(int32_t)ceil(scale * (double)like.nodes),
                                                         profile, .key = grnn_random_next(&random)};
        total += scale * size;
    }
}

grnn_status grnn_sparse_calibrate(grnn_model *model, const grnn_feed_request *request,
                                  const float *weights, grnn_error *error) {
    grnn_sparse *sparse = model->details;
    GRNN_AUTO_FREE grnn_draft *drafts = NULL;
    GRNN_ALLOCATE(drafts, MOST_GRAPHS, error);
    grnn_sampling sampling = {model,  request->arena->backend, weights, request->pool,
                              drafts, .edge_limit = INT64_MAX};
    for (int round = 0; round < ROUNDS && grnn_sparse_sees_profile(sparse); round++) {
        draft_graphs(&sampling, request->seed);
        double met;
        grnn_status status = grnn_sparse_run_walks(&sampling, &met, error);
        for (int64_t i = 0; i < sampling.count; i++)
            grnn_edges_free(&drafts[i].edges);
        GRNN_TRY(status);
        sparse->header.clustering_gain = fmax(1, fmin(1 / met, GRNN_MOST_GAIN));
    }
    return GRNN_OK;
}
