// The architecture graphrnn-sparse: a GraphRNN whose rows are a few pointers each, so that its cost
// is linear in the edges. walk.h says how a graph is built, and choice.h what the networks see.
#pragma once

#include "model/architecture.h"
#include "model/sparse/choice.h"

// Corrections that only sampling applies, at most this large; calibrate.c sets them.
#define GRNN_MOST_TILT 2
typedef struct {
    float stubs;      // times the size of a count, added to its score
    float triangles;  // added to the score of a row that closes one
    float clustering; // times what a choice does for the arrival's clustering coefficient
    float unused;     // zero
} grnn_tilts;

// A label is drawn after its node's announcement: from one set of scores for each count below this
// many, of which the last also serves the larger counts.
enum { GRNN_LABEL_SETS = 8 };

static inline int32_t grnn_first_label_score(int32_t stubs) {
    return GRNN_LABELS * (stubs < GRNN_LABEL_SETS ? stubs : GRNN_LABEL_SETS - 1);
}

typedef struct {
    // Stored.
    struct grnn_sparse_header {
        int32_t ablation; // a grnn_ablation
        int32_t bins;     // of the announced count
        grnn_tilts tilts;
        int64_t component_count, run_count;
        int64_t is_bipartite; // every training graph is, and so every sample
    } header;
    grnn_component *components; // each training graph's, largest first
    grnn_degree_run *runs;

    // Derived from that.
    bool has_labels;
    int64_t *first_component; // [profiles + 1]
    int32_t *size_spreads;    // [profiles]: how far a sample's size may stray
    grnn_gru gru;
    grnn_layer context, memory;        // their sum, after ReLU, is the trunk
    grnn_layer count_hidden, count;    // trunk -> a score for each bin of stubs, then any labels'
    grnn_layer row_context, row_input; // trunk and row -> their sum, after ReLU
    grnn_layer row_hidden, row_score;

    // Training only.
    int32_t *members;          // [components]: one node of each
    double choices_an_arrival; // as kept for training
    double rows_an_arrival;
} grnn_sparse;

static inline bool grnn_sparse_sees_profile(const grnn_sparse *sparse) {
    return sparse->header.ablation != GRNN_WITHOUT_PROFILE;
}

static inline bool grnn_sparse_is_oldest_first(const grnn_sparse *sparse) {
    return sparse->header.ablation == GRNN_WITHOUT_ANCHOR_RULE;
}

// Of a walk through `graph`, with its guide.
static inline int64_t grnn_sparse_walk_bytes(const grnn_graph *graph) {
    return graph->nodes * ((int64_t)sizeof(grnn_walk_node) + 32) + graph->edges * 24;
}

// details.c: fills in what is derived, and the model's layout.
grnn_status grnn_sparse_derive(grnn_model *model, grnn_error *error);
// profile.c
grnn_status grnn_sparse_measure(grnn_sparse *sparse, const grnn_fit_request *request,
                                grnn_error *error);
// goal.c: the goal of component `index` at any size, blurred with draws from `key`.
grnn_goal grnn_sparse_goal(const grnn_sparse *sparse, int64_t index, int32_t nodes, uint64_t key);
grnn_status grnn_sparse_smooth(grnn_model *model, const bool *is_common, grnn_random *random,
                               grnn_error *error);

// network.c. A batch on the host: sequences of arrivals, each with its choices and their rows.
typedef struct {
    int32_t sequences, steps, states, choices;
    int32_t *step_starts;   // [sequences + 1]
    float *summaries;       // [steps, GRNN_CONTEXT_FEATURES]: of the arrival before each
    int32_t *choice_starts; // [states + 1]: the choices that each GRU state serves
    float *contexts;        // [choices, GRNN_CONTEXT_FEATURES]
    // The rows of the choices that are scored next.
    int32_t scored;
    int32_t *row_starts; // [scored + 1]
    float *rows;         // [row_starts[scored], GRNN_ROW_FEATURES]
} grnn_sparse_batch;

// Room for `steps` steps and as many states. The batch is empty.
grnn_status grnn_sparse_batch_create(grnn_sparse_batch *batch, int32_t sequences, int64_t steps,
                                     int64_t choices, int64_t rows, grnn_error *error);
void grnn_sparse_batch_free(grnn_sparse_batch *batch);
// Adds one more choice's rows to those scored next.
void grnn_sparse_batch_add_rows(grnn_sparse_batch *batch, const grnn_row *rows, int32_t count);

void grnn_sparse_lay_out(grnn_sparse *sparse, grnn_layout *layout);

// Steps the GRU from `state` [sequences, width], and returns its states [steps, width].
grnn_tensor grnn_sparse_remember(const grnn_sparse *sparse, grnn_tape *tape,
                                 const grnn_sparse_batch *batch, float *state);

typedef struct {
    grnn_tensor row_context; // [choices, width]
    grnn_tensor
        count_scores; // [choices, count.outputs]: the announcement, should the choice be to stop
} grnn_sparse_heads;

grnn_sparse_heads grnn_sparse_consider(const grnn_sparse *sparse, grnn_tape *tape,
                                       const grnn_sparse_batch *batch, grnn_tensor states);

// Scores [rows, 1] for the batch's rows. `row_context` has a row for each of their choices, whose
// bounds on the device are `choices`.
grnn_tensor grnn_sparse_score(const grnn_sparse *sparse, grnn_tape *tape, const float *rows,
                              int64_t row_count, grnn_sequences choices, grnn_tensor row_context);

extern const grnn_learner grnn_sparse_learner;
// sampler.c
typedef struct {
    double edges, triangles, clustering;
} grnn_totals;

// What a sample's components have at their sizes, and what their walks got.
typedef struct {
    grnn_totals wanted, got;
} grnn_tally;

// Adds the walks that end to the sampling's grnn_tally, if it has one.
grnn_status grnn_sparse_sample(const grnn_sampling *sampling, grnn_error *error);

// calibrate.c
grnn_status grnn_sparse_calibrate(grnn_model *model, const grnn_feed_request *request,
                                  const float *weights, grnn_error *error);

// blend.c
grnn_status grnn_sparse_blend(grnn_model *model, bool *is_blended, grnn_random *random,
                              grnn_error *error);

// likelihood.c
grnn_status grnn_sparse_measure_loss(const grnn_loss_request *request, double *loss,
                                     grnn_error *error);
