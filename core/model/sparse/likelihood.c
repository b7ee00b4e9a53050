// The loss of any one graph. Its goal is measured afresh, whether or not the model has one like it,
// so that a training graph and a stranger are treated alike.
#include <math.h>

#include "base/memory.h"
#include "model/sparse/alone.h"

// One lane of this many segments: a few walks of a small graph, or stretches of a large one's.
#define SHAPE ((grnn_segment_shape){1, 64})
enum { SEGMENTS = 8 };

typedef struct {
    grnn_alone alone;
    grnn_round round;
    grnn_sparse_stage stage;
    grnn_arena arena;
} trial;

static void trial_free(trial *t) {
    grnn_round_free(&t->round);
    grnn_sparse_stage_free(&t->stage);
    grnn_arena_free(&t->arena);
    grnn_alone_free(&t->alone);
}

static void start_tape(trial *t, const grnn_model *model, grnn_tape *tape) {
    grnn_tape_start(tape, &t->arena, model->weights, NULL,
                    grnn_arena_zeros(&t->arena, 1, sizeof(double)));
}

grnn_status grnn_sparse_measure_loss(const grnn_loss_request *request, double *loss,
                                     grnn_error *error) {
    const grnn_sparse *sparse = request->model->details;
    grnn_collection one = {.graphs = (grnn_graph *)request->graph, .count = 1};
    GRNN_AUTO(trial) t = {.arena = {.backend = request->backend}};
    GRNN_TRY(grnn_alone_measure(&t.alone, request->graph, error));
    grnn_sparse *own = &t.alone.sparse;
    grnn_span span = request->model->span;
    bool is_walked = request->graph->nodes && grnn_is_walked(span, own->components->nodes);
    *loss = is_walked ? INFINITY : NAN;
    if (!is_walked || own->header.bins > sparse->header.bins) // it cannot announce such degrees
        return GRNN_OK;
    int64_t first_component[] = {0, own->header.component_count}, drawable = 0;
    own->first_component = first_component;
    own->has_labels = sparse->has_labels;
    own->header.ablation = sparse->header.ablation;
    own->header.bins = sparse->header.bins;
    t.round = (grnn_round){own, &one,         GRNN_ROUND_VALIDATES, &drawable,
                           1,   .span = span, .shape = SHAPE,       .updates = SEGMENTS};
    GRNN_TRY(grnn_round_record(&t.round, (grnn_random){request->key, 0}, error));
    GRNN_TRY(grnn_round_deal(&t.round, (grnn_random){~request->key, 0}, error));
    GRNN_TRY(grnn_sparse_stage_create(&t.stage, sparse, SHAPE, error));

    grnn_tape tape;
    start_tape(&t, request->model, &tape);
    grnn_arena_take(&t.arena, sparse->gru.width, sizeof(float));
    grnn_sparse_rehearse_loss(sparse, SHAPE, &tape);
    GRNN_TRY(grnn_arena_open(&t.arena, request->backend, t.arena.peak, error));
    start_tape(&t, request->model, &tape);
    return grnn_sparse_mean_loss(&t.stage, &t.round, &tape, loss, error);
}
