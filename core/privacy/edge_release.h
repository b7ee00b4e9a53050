// All that leaves a network under the unit `edge`: six noisy answers. Together they are
// epsilon-differentially private, with a delta of 0.
#pragma once

#include "privacy/degree_fit.h"
#include "privacy/edge_queries.h"
#include "privacy/noise.h"

// In the order asked. A later question's settings follow from the noisy answers before it.
typedef enum {
    GRNN_ASK_EDGES,
    GRNN_ASK_DEGREES,
    GRNN_ASK_TRIANGLES,
    GRNN_ASK_CLUSTERING,
    GRNN_ASK_HIGH_MIXING,
    GRNN_ASK_LOW_MIXING,
    GRNN_QUESTIONS,
} grnn_question;

typedef struct {
    const char *name;
    double share; // of epsilon; they sum to 1
} grnn_budget_line;
extern const grnn_budget_line grnn_edge_budget[GRNN_QUESTIONS];

typedef struct {
    grnn_degree_clip clip;
    int64_t sum;
} grnn_mixing_answer;

typedef struct {
    double epsilon;
    int64_t public_nodes; // 0 when the node count is protected too
    int64_t split, vote_cap;
    int64_t edges, triangles, clustering;
    grnn_mixing_answer high_mixing, low_mixing;
} grnn_edge_answers;

typedef struct {
    grnn_edge_answers answers;
    int64_t *degree_cells; // [2 * split]
} grnn_edge_release;

// Spends `epsilon`, which is at least 0.01. What the graph holds never makes it fail, memory aside.
grnn_status grnn_edge_release_draw(grnn_edge_release *release, const grnn_graph *graph,
                                   double epsilon, int32_t public_nodes, grnn_noise *noise,
                                   grnn_pool *pool, grnn_error *error);
void grnn_edge_release_free(grnn_edge_release *release);

// Saving is atomic and durable.
grnn_status grnn_edge_release_save(const grnn_edge_release *release, const char *path,
                                   grnn_error *error);
grnn_status grnn_edge_release_load(grnn_edge_release *release, const char *path, grnn_error *error);

// The part of epsilon that a question spends.
double grnn_edge_epsilon(const grnn_edge_answers *answers, grnn_question question);

grnn_status grnn_edge_release_degrees(grnn_degrees *degrees, const grnn_edge_release *release,
                                      grnn_error *error);
