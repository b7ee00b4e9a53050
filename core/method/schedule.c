// A job's course follows its count of updates, so that it is repeatable. Validation can bring the
// end forward. The clock takes over only for a job that max_seconds is going to end.
#include <math.h>

#include "base/memory.h"
#include "method/internal.h"

// A job is validated this many times, but not more often than this.
enum { VALIDATIONS = 50, LEAST_UPDATES_BETWEEN = 100 };

// It cools down once it has gone this much further without lowering the validation loss by a step.
#define PATIENCE 1.6
#define LEAST_STEP 0.002
enum { LEAST_PATIENCE = 1500 };

static double time_spent(const grnn_trainer *trainer) {
    double budget = trainer->options.max_seconds;
    return budget != 0 ? trainer->history.seconds / budget : 0;
}

double grnn_schedule_spent(const grnn_trainer *trainer, double updates) {
    return fmin(1, fmax(updates / (double)trainer->history.last_update, time_spent(trainer)));
}

bool grnn_schedule_is_out_of_time(const grnn_trainer *trainer) {
    return time_spent(trainer) >= 1;
}

bool grnn_schedule_is_over(const grnn_trainer *trainer) {
    const grnn_history *history = &trainer->history;
    return history->updates >= history->last_update ||
           (history->updates > 0 && grnn_schedule_is_out_of_time(trainer));
}

static double course(const grnn_trainer *trainer) {
    const grnn_history *history = &trainer->history;
    return history->last_update == INT64_MAX
               ? time_spent(trainer)
               : (double)history->updates / (double)history->last_update;
}

double grnn_schedule_rate(const grnn_trainer *trainer) {
    return trainer->plan.learning_rate *
           trainer->learner->decay(trainer->history.updates, course(trainer));
}

static grnn_status validate(grnn_trainer *trainer, grnn_error *error) {
    grnn_history *history = &trainer->history;
    grnn_arena *arena = &trainer->arena;
    int64_t low = arena->low;
    grnn_tape tape;
    grnn_tape_start(&tape, arena, trainer->adam.weights, NULL,
                    grnn_arena_zeros(arena, 1, sizeof(double)));
    GRNN_TRY(trainer->learner->validate(trainer->feed, &tape, &history->validation_loss, error));
    grnn_tape_rewind(&tape, low);
    if (history->validation_loss < history->best_validation_loss - LEAST_STEP) {
        history->best_validation_loss = history->validation_loss;
        history->best_update = history->updates;
    }
    return GRNN_OK;
}

static bool has_stalled(const grnn_history *history) {
    return history->best_update > 0 && history->updates >= history->best_update + LEAST_PATIENCE &&
           (double)history->updates >= PATIENCE * (double)history->best_update;
}

grnn_status grnn_schedule_review(grnn_trainer *trainer, grnn_error *error) {
    grnn_history *history = &trainer->history;
    bool may_move = !trainer->options.updates && course(trainer) < GRNN_COOLING_STARTS;
    if (may_move && time_spent(trainer) >= GRNN_COOLING_STARTS) {
        history->last_update = INT64_MAX;
        may_move = false;
    }
    int64_t between = GRNN_MAX(trainer->plan.updates / VALIDATIONS, LEAST_UPDATES_BETWEEN);
    if (!trainer->learner->validate ||
        (history->updates % between != 0 && !grnn_schedule_is_over(trainer)))
        return GRNN_OK;
    GRNN_TRY(validate(trainer, error));
    if (may_move && has_stalled(history))
        history->last_update = history->updates + history->updates / 4;
    return GRNN_OK;
}
