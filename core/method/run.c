// The loop of updates: budgets, the learning rate's decay, progress and checkpoints.
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "method/internal.h"

#define REPORT_SECONDS 1.0

typedef struct {
    grnn_trainer *trainer;
    const grnn_train_hooks *hooks;
    double origin; // the clock, had the run never been interrupted
    double reported_at, saved_at;
} run;

static double time_spent(const run *job) {
    double budget = job->trainer->options.max_seconds;
    return budget != 0 ? (grnn_seconds() - job->origin) / budget : 0;
}

// The rate follows the count of updates wherever one is set, so that such a job is repeatable.
static double learning_rate(const run *job) {
    const grnn_plan *plan = &job->trainer->plan;
    double spent = plan->updates == INT64_MAX
                       ? time_spent(job)
                       : (double)job->trainer->history.updates / (double)plan->updates;
    return plan->learning_rate * (spent < 0.6 ? 1 : spent < 0.85 ? 0.3 : 0.09);
}

// `part` is how much of the current update is done.
static void report(run *job, double part) {
    grnn_history *history = &job->trainer->history;
    job->reported_at = grnn_seconds();
    history->seconds = job->reported_at - job->origin;
    double updates = ((double)history->updates + part) / (double)job->trainer->plan.updates;
    job->hooks->report(job->hooks->context, history, fmin(1, fmax(updates, time_spent(job))));
}

static grnn_status save(run *job, grnn_error *error) {
    job->saved_at = grnn_seconds();
    job->trainer->history.seconds = job->saved_at - job->origin;
    const char *path = job->hooks->checkpoint;
    return path ? grnn_checkpoint_save(job->trainer, path, error) : GRNN_OK;
}

static grnn_status fail_diverged(const grnn_trainer *trainer, grnn_error *error) {
    return GRNN_FAIL(error, GRNN_DIVERGED,
                     "training diverged after %jd updates; try a lower learning_rate",
                     trainer->history.updates);
}

// An update of a large graph can take minutes, so this looks up between segments. One that is cut
// short is thrown away, unless it is all that a job out of time has to show.
static grnn_status update(run *job, grnn_error *error) {
    grnn_trainer *trainer = job->trainer;
    grnn_history *history = &trainer->history;
    double start = grnn_seconds(), loss;
    grnn_pass pass;
    grnn_pass_start(&pass, trainer, history->updates);
    while (pass.steps_left > 0) {
        grnn_pass_advance(&pass, trainer);
        if (*job->hooks->stop || time_spent(job) >= 1)
            break;
        if (pass.steps_left > 0 && grnn_seconds() - job->reported_at >= REPORT_SECONDS)
            report(job, 1 - (double)pass.steps_left / (double)trainer->feed->steps);
    }
    bool is_whole = pass.steps_left <= 0;
    bool applies = is_whole || (history->updates == 0 && !*job->hooks->stop);
    if (applies)
        grnn_adam_step(&trainer->adam, &trainer->arena, learning_rate(job));
    GRNN_TRY(grnn_pass_finish(&pass, &loss, error));
    if (!isfinite(loss))
        return fail_diverged(trainer, error);
    if (!applies)
        return GRNN_OK;
    history->update_seconds[history->updates++ % GRNN_TIMED_UPDATES] =
        (float)(grnn_seconds() - start);
    history->loss += (loss - history->loss) / (double)GRNN_MIN(history->updates, 10);
    history->dropped_edges += is_whole ? trainer->feed->edges_left : 0;
    return GRNN_OK;
}

grnn_status grnn_trainer_run(grnn_trainer *trainer, const grnn_train_hooks *hooks,
                             grnn_error *error) {
    if (!trainer->learner)
        return GRNN_OK;
    GRNN_TRY(grnn_trainer_start(trainer, error));
    if (hooks->checkpoint)
        GRNN_TRY(grnn_checkpoint_resume(trainer, hooks->checkpoint, error));
    const grnn_history *history = &trainer->history;
    double now = grnn_seconds();
    run job = {trainer, hooks, now - history->seconds, now, now};
    while (history->updates < trainer->plan.updates &&
           (history->updates == 0 || time_spent(&job) < 1)) {
        GRNN_TRY(update(&job, error));
        if (*hooks->stop) {
            GRNN_TRY(save(&job, error));
            return GRNN_FAIL(error, GRNN_INTERRUPTED, "training was stopped after %jd updates",
                             history->updates);
        }
        if (grnn_seconds() - job.saved_at >= hooks->checkpoint_seconds)
            GRNN_TRY(save(&job, error));
        if (history->updates == 1 || grnn_seconds() - job.reported_at >= REPORT_SECONDS)
            report(&job, 0);
    }
    report(&job, 0);

    grnn_model *model = &trainer->model;
    grnn_backend *backend = trainer->arena.backend;
    GRNN_TRY(backend->table->download(backend, model->weights, trainer->adam.weights,
                                      model->layout.floats * (int64_t)sizeof(float), error));
    return grnn_all_finite(model->weights, model->layout.floats) ? GRNN_OK
                                                                 : fail_diverged(trainer, error);
}
