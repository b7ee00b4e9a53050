// The loss of any one graph, by a feed that has only that graph.
#include <math.h>

#include "base/memory.h"
#include "model/dense/dense.h"

// Two orders, a segment at a time.
#define SHAPE ((grnn_segment_shape){2, 128})

static void start_tape(const grnn_model *model, grnn_arena *arena, grnn_tape *tape) {
    // Losses over bits are taken only on a tape that has gradients.
    float *gradients = grnn_arena_zeros(arena, model->layout.floats, sizeof(float));
    grnn_tape_start(tape, arena, model->weights, gradients,
                    grnn_arena_zeros(arena, 1, sizeof(double)));
}

static grnn_status run_feed(grnn_feed **feed, const grnn_feed_request *request, double *loss,
                            grnn_error *error) {
    grnn_tape tape;
    start_tape(request->model, request->arena, &tape);
    GRNN_TRY(grnn_dense_learner.open(feed, request, error));
    GRNN_TRY(grnn_dense_learner.draw(*feed, 0, request->arena, error));
    for (int64_t done = 0, low = request->arena->low; done < (*feed)->steps; done += SHAPE.steps) {
        grnn_dense_learner.forward(*feed, &tape, SHAPE.steps);
        grnn_tape_rewind(&tape, low);
    }
    grnn_backend *backend = request->arena->backend;
    return backend->table->download(backend, loss, tape.loss, sizeof *loss, error);
}

grnn_status grnn_dense_measure_loss(const grnn_loss_request *request, double *loss,
                                    grnn_error *error) {
    *loss = NAN;
    if (request->graph->nodes < 2)
        return GRNN_OK;
    // Any order will do. Edges beyond the window go unseen, for members and strangers alike.
    uint64_t key = request->key;
    grnn_dense dense = *(const grnn_dense *)request->model->details;
    dense.reach = request->graph->nodes;
    dense.known_keys = &key;
    grnn_model model = *request->model;
    model.details = &dense;
    grnn_collection one = {.graphs = (grnn_graph *)request->graph, .count = 1};

    GRNN_AUTO(grnn_arena) arena = {.backend = request->backend};
    grnn_tape tape;
    start_tape(&model, &arena, &tape);
    grnn_dense_learner.rehearse(&model, &one, SHAPE, &tape);
    GRNN_TRY(grnn_arena_open(&arena, request->backend, arena.peak, error));
    grnn_feed *feed = NULL;
    grnn_status status = run_feed(
        &feed, &(grnn_feed_request){&model, &one, SHAPE, key, .arena = &arena}, loss, error);
    if (feed)
        grnn_dense_learner.close(feed);
    return status;
}
