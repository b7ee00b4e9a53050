// What an architecture provides. To add one, write its file and give it a row in architecture.c.
#pragma once

#include "compute/tape.h"
#include "model/model.h"

enum {
    GRNN_MAX_WINDOW = 1 << 20
};

// One graph of a sample.
typedef struct {
    int32_t nodes;
    int32_t profile;  // the training graph that it takes after
    uint64_t key;     // all its random draws come from this
    grnn_edges edges; // for the architecture to fill
} grnn_draft;

typedef struct {
    const grnn_model *model;
    grnn_backend *backend;
    const float *weights; // on the backend's device
    grnn_pool *pool;
    grnn_draft *drafts;
    int64_t count;
    int64_t edge_limit; // past this total, fail with grnn_fail_sample_size
} grnn_sampling;

grnn_status grnn_fail_sample_size(int64_t limit, grnn_error *error);

// Hands a method its batches. This is the first member of each learner's own feed.
typedef struct {
    int64_t steps;      // of the drawn batch's longest sequence
    int64_t edges_left; // its edges that no segment has held yet: after the last, the dropped ones
    double work;        // multiply-adds of its forward passes so far
} grnn_feed;

typedef struct {
    int64_t most_steps; // of any sequence
    double mean_work;   // multiply-adds of one sequence's forward pass
} grnn_workload;

typedef struct {
    int32_t sequences;
    int64_t steps;
} grnn_segment_shape;

// How a network turns graphs into sequences, and sequences into a loss.
typedef struct {
    int32_t batch_size, segment_length; // defaults
    double learning_rate;

    grnn_workload (*workload)(const grnn_model *model, const grnn_collection *graphs);
    // Takes from a measuring tape what `draw` and the largest `forward` would take. Returns the
    // bytes that a feed would need on the host.
    int64_t (*rehearse)(const grnn_model *model, grnn_segment_shape shape, grnn_tape *tape);

    // The feed borrows the model and the graphs. Close it even if opening fails.
    grnn_status (*open)(grnn_feed **feed, const grnn_model *model, const grnn_collection *graphs,
                        grnn_segment_shape shape, grnn_error *error);
    void (*close)(grnn_feed *feed);
    // Starts a batch that depends only on `random`, with its carried state taken from `arena`.
    void (*draw)(grnn_feed *feed, grnn_random *random, grnn_arena *arena);
    // Adds the loss of each sequence's next `steps`, as a share of the whole batch's mean.
    void (*forward)(grnn_feed *feed, grnn_tape *tape, int64_t steps);
} grnn_learner;

// Only `sample` is required.
typedef struct {
    bool has_window;
    const grnn_learner *learner; // NULL for a baseline, which only counts

    // Both set the model's details and layout. `read` checks what it reads.
    grnn_status (*fit)(grnn_model *model, const grnn_fit_request *request, grnn_error *error);
    grnn_status (*read)(grnn_model *model, grnn_record_reader *reader, grnn_error *error);
    void (*write)(const grnn_model *model, grnn_record_writer *writer);
    void (*free_details)(void *details);
    void (*describe)(const grnn_model *model, json_t *description);

    grnn_status (*sample)(const grnn_sampling *sampling, grnn_error *error);
} grnn_architecture;

extern const grnn_architecture grnn_graphrnn, grnn_graphrnn_s, grnn_erdos_renyi_baseline,
    grnn_degree_matched_baseline;

// In step with each other; the first is the default, and the names end with NULL.
extern const grnn_architecture *const grnn_architectures[];
extern const char *const grnn_architecture_names[];
