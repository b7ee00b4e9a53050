// Resolves a job's defaults, and sizes its segments and memory by rehearsing one.

#include "base/memory.h"
#include "method/internal.h"

// The program, its libraries and BLAS's buffers.
#define PROCESS_BYTES (24LL << 20)

// Without a budget. Steering settles a single network's statistics, and more training adds little.
#define MOST_NETWORK_UPDATES 2000

// Rows are numbered in 32 bits.
#define MOST_SEGMENT_ROWS INT32_MAX

int64_t grnn_plan_host_bytes(const grnn_collection *graphs, const grnn_model *model) {
    grnn_collection_size size = grnn_collection_measure(graphs);
    // Besides its lists, a graph has its profile and the allocator's headers.
    return PROCESS_BYTES + 128 * graphs->count + 8 * (size.nodes + size.edges) +
           model->layout.floats * (int64_t)sizeof(float);
}

void grnn_plan_segments(grnn_trainer *trainer, int64_t steps) {
    grnn_plan *plan = &trainer->plan;
    plan->shape = (grnn_segment_shape){(int32_t)trainer->options.batch_size, steps};
    grnn_workload load = trainer->learner->workload(&trainer->model, &trainer->graphs, plan->shape);
    plan->shape.sequences = load.sequences;
    plan->work_per_update = load.work;
    plan->updates = load.updates;
    grnn_arena arena = {.backend = trainer->arena.backend};
    grnn_adam adam = grnn_adam_start(&arena, NULL, trainer->model.layout.floats);
    int64_t adam_bytes = arena.peak;
    grnn_tape tape;
    grnn_tape_start(&tape, &arena, adam.weights, adam.gradients,
                    grnn_arena_zeros(&arena, 1, sizeof(double)));
    int64_t feed_bytes =
        trainer->learner->rehearse(&trainer->model, &trainer->graphs, plan->shape, &tape);
    grnn_tape_backward(&tape);

    plan->activation_bytes = arena.peak_without_scratch - adam_bytes;
    plan->memory_bytes = plan->arena_bytes = arena.peak;
    if (arena.backend->device == GRNN_DEVICE_CPU)
        plan->memory_bytes += feed_bytes + grnn_plan_host_bytes(&trainer->graphs, &trainer->model);
}

static void choose_segments(grnn_trainer *trainer, int64_t limit) {
    const grnn_train_options *options = &trainer->options;
    const grnn_learner *learner = trainer->learner;
    int64_t whole = GRNN_MAX(learner->longest(&trainer->model, &trainer->graphs), 1);
    if (options->method == GRNN_METHOD_FULL || options->segments || options->segment_length) {
        grnn_plan_segments(trainer, options->segments ? GRNN_CEIL_DIV(whole, options->segments)
                                    : options->segment_length
                                        ? GRNN_MIN(whole, options->segment_length)
                                        : whole);
        return;
    }
    // A method with levels has shortened the sequences already.
    bool fills_limit =
        (options->memory_limit_bytes || options->levels) && learner->prefers_long_segments;
    int64_t steps = fills_limit ? whole : GRNN_MIN(whole, learner->segment_length);
    for (grnn_plan_segments(trainer, steps); trainer->plan.memory_bytes > limit && steps > 1;)
        grnn_plan_segments(trainer, steps = steps * 3 / 4);
}

static void plan_network(grnn_trainer *trainer, int64_t limit) {
    const grnn_train_options *options = &trainer->options;
    grnn_plan *plan = &trainer->plan;
    choose_segments(trainer, limit);
    plan->learning_rate =
        options->learning_rate != 0 ? options->learning_rate : trainer->learner->learning_rate;
    // A learner that cannot tell when it is done uses all the time that it is given.
    if (options->updates)
        plan->updates = options->updates;
    else if (options->max_seconds != 0 && !trainer->learner->validate)
        plan->updates = INT64_MAX;
    else if (trainer->model.parts.of[GRNN_PART_NETWORK])
        plan->updates = GRNN_MIN(plan->updates, MOST_NETWORK_UPDATES);
}

static int64_t find_limit(const grnn_trainer *trainer) {
    grnn_backend *backend = trainer->arena.backend;
    int64_t asked = trainer->options.memory_limit_bytes;
    int64_t available = backend->table->available_bytes(backend);
    return asked && asked < available ? asked : available;
}

grnn_status grnn_plan_check_memory(const grnn_trainer *trainer, grnn_error *error) {
    int64_t limit = find_limit(trainer), needed = trainer->plan.memory_bytes;
    if (needed <= limit)
        return GRNN_OK;
    bool is_asked = limit == trainer->options.memory_limit_bytes;
    grnn_error_set(error, GRNN_TOO_LARGE, is_asked ? "memory_limit_bytes" : "", 0,
                   "the job needs an estimated %jd bytes of memory, and %s %jd", needed,
                   is_asked ? "its limit is" : "the device has", limit);
    return GRNN_TOO_LARGE;
}

grnn_status grnn_make_plan(grnn_trainer *trainer, grnn_error *error) {
    grnn_plan *plan = &trainer->plan;
    if (trainer->learner)
        plan_network(trainer, find_limit(trainer));
    else
        plan->memory_bytes = grnn_plan_host_bytes(&trainer->graphs, &trainer->model);
    GRNN_TRY(grnn_plan_check_memory(trainer, error));
    if (plan->shape.sequences * plan->shape.steps > MOST_SEGMENT_ROWS)
        return GRNN_FAIL(error, GRNN_TOO_LARGE, "a segment may hold %d nodes at most",
                         MOST_SEGMENT_ROWS);
    return GRNN_OK;
}
