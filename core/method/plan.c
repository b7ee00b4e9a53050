// Resolves a job's defaults, and sizes its segments and memory by rehearsing one.
#include <math.h>

#include "base/memory.h"
#include "method/internal.h"

// Without a budget a job gets this many multiply-adds, some minutes of two cores, within bounds.
#define DEFAULT_WORK 6e12
enum {
    LEAST_DEFAULT_UPDATES = 100,
    MOST_DEFAULT_UPDATES = 3000
};

// The program, its libraries and BLAS's buffers.
#define PROCESS_BYTES (24LL << 20)

// Rows are numbered in 32 bits.
#define MOST_SEGMENT_ROWS INT32_MAX

static int64_t count_host_bytes(const grnn_trainer *trainer) {
    grnn_collection_size size = grnn_collection_measure(&trainer->graphs);
    // Besides its lists, a graph has its profile and the allocator's headers.
    return PROCESS_BYTES + 128 * trainer->graphs.count + 8 * (size.nodes + size.edges) +
           trainer->model.layout.floats * (int64_t)sizeof(float);
}

void grnn_plan_segments(grnn_trainer *trainer, int64_t steps) {
    grnn_plan *plan = &trainer->plan;
    plan->shape.steps = steps;
    grnn_arena arena = {.backend = trainer->arena.backend};
    grnn_adam adam = grnn_adam_start(&arena, NULL, trainer->model.layout.floats);
    int64_t adam_bytes = arena.peak;
    grnn_tape tape = {&arena, adam.weights, adam.gradients,
                      .loss = grnn_arena_zeros(&arena, 1, sizeof(double))};
    int64_t feed_bytes = trainer->learner->rehearse(&trainer->model, plan->shape, &tape);
    grnn_tape_backward(&tape);

    plan->activation_bytes = arena.peak - adam_bytes;
    plan->memory_bytes = plan->arena_bytes = arena.peak;
    if (arena.backend->device == GRNN_DEVICE_CPU)
        plan->memory_bytes += feed_bytes + count_host_bytes(trainer);
}

static int64_t choose_updates(const grnn_train_options *options, double work_per_update) {
    if (options->updates)
        return options->updates;
    if (options->max_seconds != 0)
        return INT64_MAX;
    return (int64_t)fmax(LEAST_DEFAULT_UPDATES,
                         fmin(DEFAULT_WORK / fmax(work_per_update, 1), MOST_DEFAULT_UPDATES));
}

static void plan_network(grnn_trainer *trainer, int64_t limit) {
    const grnn_train_options *options = &trainer->options;
    const grnn_learner *learner = trainer->learner;
    grnn_plan *plan = &trainer->plan;
    grnn_workload load = learner->workload(&trainer->model, &trainer->graphs);
    plan->shape.sequences =
        options->batch_size ? (int32_t)options->batch_size : learner->batch_size;
    plan->learning_rate =
        options->learning_rate != 0 ? options->learning_rate : learner->learning_rate;
    plan->work_per_update = load.mean_work * plan->shape.sequences;
    plan->updates = choose_updates(options, plan->work_per_update);

    int64_t whole = GRNN_MAX(load.most_steps, 1);
    if (options->method == GRNN_METHOD_FULL || options->segments || options->segment_length) {
        grnn_plan_segments(trainer, options->segments ? GRNN_CEIL_DIV(whole, options->segments)
                                    : options->segment_length
                                        ? GRNN_MIN(whole, options->segment_length)
                                        : whole);
        return;
    }
    int64_t steps = options->memory_limit_bytes ? whole : GRNN_MIN(whole, learner->segment_length);
    for (grnn_plan_segments(trainer, steps); plan->memory_bytes > limit && steps > 1;)
        grnn_plan_segments(trainer, steps = steps * 3 / 4);
}

grnn_status grnn_make_plan(grnn_trainer *trainer, grnn_error *error) {
    grnn_backend *backend = trainer->arena.backend;
    int64_t asked = trainer->options.memory_limit_bytes;
    int64_t available = backend->table->available_bytes(backend);
    bool is_asked = asked && asked < available;
    int64_t limit = is_asked ? asked : available;
    grnn_plan *plan = &trainer->plan;
    if (trainer->learner)
        plan_network(trainer, limit);
    else
        plan->memory_bytes = count_host_bytes(trainer);

    if (plan->memory_bytes > limit) {
        grnn_error_set(error, GRNN_TOO_LARGE, is_asked ? "memory_limit_bytes" : "", 0,
                       "the job needs an estimated %jd bytes of memory, and %s %jd",
                       plan->memory_bytes, is_asked ? "its limit is" : "the device has", limit);
        return GRNN_TOO_LARGE;
    }
    if (plan->shape.sequences * plan->shape.steps > MOST_SEGMENT_ROWS)
        return GRNN_FAIL(error, GRNN_TOO_LARGE, "a segment may hold %d nodes at most",
                         MOST_SEGMENT_ROWS);
    return GRNN_OK;
}
