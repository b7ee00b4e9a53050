#include "method/clipped_gradients.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"

// Nearly every gradient is longer, so each graph gives a direction and no radius needs tuning.
#define RADIUS 0.05

typedef struct grnn_gradient_lane {
    grnn_backend *backend;
    grnn_arena arena;
    grnn_sparse_stage stage;
    float *gradient; // on the host
    grnn_clipped_sum sum;
} lane;

static void start_tape(grnn_tape *tape, grnn_arena *arena, const grnn_model *model,
                       const float *weights) {
    arena->low = 0;
    float *gradient = grnn_arena_zeros(arena, model->layout.floats, sizeof(float));
    grnn_tape_start(tape, arena, weights, gradient, grnn_arena_zeros(arena, 1, sizeof(double)));
}

grnn_lane_bytes grnn_clipped_gradients_measure(const grnn_model *model, grnn_backend *backend) {
    const grnn_sparse *sparse = model->details;
    grnn_arena arena = {.backend = backend};
    grnn_tape tape;
    start_tape(&tape, &arena, model, NULL);
    grnn_arena_take(&arena, sparse->gru.width, sizeof(float));
    int64_t host = grnn_sparse_rehearse_loss(sparse, GRNN_ALONE_SHAPE, &tape);
    grnn_tape_backward(&tape);
    host += model->layout.floats * (int64_t)(sizeof(float) + sizeof(int64_t));
    host += (int64_t)GRNN_ALONE_ARRIVALS * GRNN_KEPT_CHOICES *
            (int64_t)(sizeof(grnn_recorded_choice) + GRNN_MOST_ROWS * sizeof(grnn_row));
    return (grnn_lane_bytes){arena.peak, host};
}

grnn_status grnn_clipped_gradients_open(grnn_clipped_gradients *gradients, const grnn_model *model,
                                        grnn_backend *backend, grnn_pool *pool, grnn_error *error) {
    const grnn_sparse *sparse = model->details;
    *gradients = (grnn_clipped_gradients){model, pool, .first_float = sparse->context.offset};
    int64_t floats = model->layout.floats - gradients->first_float;
    int64_t bytes = grnn_clipped_gradients_measure(model, backend).device;
    GRNN_TRY(grnn_clipped_sum_create(&gradients->sum, floats, RADIUS, error));
    GRNN_ALLOCATE(gradients->lanes, grnn_pool_threads(pool), error);
    for (lane *own = gradients->lanes; own < gradients->lanes + grnn_pool_threads(pool); own++) {
        GRNN_TRY(backend->table->fork(backend, &own->backend, error));
        GRNN_TRY(grnn_arena_open(&own->arena, own->backend, bytes, error));
        GRNN_TRY(grnn_sparse_stage_create(&own->stage, sparse, GRNN_ALONE_SHAPE, error));
        GRNN_ALLOCATE(own->gradient, floats, error);
        GRNN_TRY(grnn_clipped_sum_create(&own->sum, floats, RADIUS, error));
    }
    return GRNN_OK;
}

void grnn_clipped_gradients_free(grnn_clipped_gradients *gradients) {
    for (int i = 0; gradients->lanes && i < grnn_pool_threads(gradients->pool); i++) {
        lane *own = &gradients->lanes[i];
        grnn_clipped_sum_free(&own->sum);
        free(own->gradient);
        grnn_sparse_stage_free(&own->stage);
        grnn_arena_free(&own->arena);
        if (own->backend)
            own->backend->table->close(own->backend);
    }
    free(gradients->lanes);
    grnn_clipped_sum_free(&gradients->sum);
    *gradients = (grnn_clipped_gradients){0};
}

typedef struct {
    const grnn_clipped_gradients *gradients;
    const float *weights;
    const grnn_visit *visits;
    int64_t count;
    atomic_int_fast64_t next;
} batch;

static grnn_status add_visit(const batch *job, lane *own, grnn_visit visit, grnn_error *error) {
    const grnn_clipped_gradients *gradients = job->gradients;
    GRNN_AUTO(grnn_alone) alone = {0};
    GRNN_TRY(grnn_alone_measure(&alone, visit.graph, error));
    grnn_tape tape;
    start_tape(&tape, &own->arena, gradients->model, job->weights);
    GRNN_TRY(grnn_alone_add_gradient(&alone, &own->stage, &tape, visit.key, error));
    GRNN_TRY(own->backend->table->download(own->backend, own->gradient,
                                           tape.gradients + gradients->first_float,
                                           own->sum.size * (int64_t)sizeof(float), error));
    grnn_clipped_sum_add(&own->sum, own->gradient);
    return GRNN_OK;
}

// The sums are exact, so it does not matter which lane takes which graph.
static grnn_status run_lane(void *context, int64_t index, grnn_error *error) {
    batch *job = context;
    for (int64_t i; (i = job->next++) < job->count;)
        GRNN_TRY(add_visit(job, &job->gradients->lanes[index], job->visits[i], error));
    return GRNN_OK;
}

grnn_status grnn_clipped_gradients_add(grnn_clipped_gradients *gradients, const float *weights,
                                       const grnn_visit *visits, int64_t count, grnn_error *error) {
    batch job = {gradients, weights, visits, count, 0};
    int64_t lanes = GRNN_MIN(count, grnn_pool_threads(gradients->pool));
    GRNN_TRY(grnn_parallel_try(gradients->pool, lanes, run_lane, &job, error));
    for (int64_t i = 0; i < lanes; i++)
        grnn_clipped_sum_absorb(&gradients->sum, &gradients->lanes[i].sum);
    return GRNN_OK;
}
