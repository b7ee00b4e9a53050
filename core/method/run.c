// The loop of updates, with its progress and checkpoints.
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "method/internal.h"
#include "method/private_graphs.h"

#define REPORT_SECONDS 1.0

typedef struct {
    grnn_trainer *trainer;
    const grnn_train_hooks *hooks;
    double origin; // the clock, had the run never been interrupted
    double reported_at, saved_at;
} run;

// Brings the history's seconds up to date, and returns them.
static double read_clock(const run *job) {
    return job->trainer->history.seconds = grnn_seconds() - job->origin;
}

// `part` is how much of the current update is done.
static void report(run *job, double part) {
    const grnn_history *history = &job->trainer->history;
    job->reported_at = read_clock(job);
    job->hooks->report(job->hooks->context, history,
                       grnn_schedule_spent(job->trainer, (double)history->updates + part));
}

static grnn_status save(run *job, grnn_error *error) {
    job->saved_at = read_clock(job);
    const char *path = job->hooks->checkpoint;
    return path ? grnn_checkpoint_save(job->trainer, path, error) : GRNN_OK;
}

// An update of a large graph can take minutes, so this looks up between segments. One that is cut
// short is thrown away, unless it is all that a job out of time has to show.
static grnn_status update(run *job, grnn_error *error) {
    grnn_trainer *trainer = job->trainer;
    grnn_history *history = &trainer->history;
    double start = read_clock(job), loss;
    grnn_pass pass;
    GRNN_TRY(grnn_pass_start(&pass, trainer, history->updates, error));
    while (pass.steps_left > 0) {
        grnn_pass_advance(&pass, trainer);
        double now = read_clock(job);
        if (*job->hooks->stop || grnn_schedule_is_out_of_time(trainer))
            break;
        if (pass.steps_left > 0 && now - job->reported_at >= REPORT_SECONDS)
            report(job, 1 - (double)pass.steps_left / (double)trainer->feed->steps);
    }
    bool is_whole = pass.steps_left <= 0;
    bool applies = is_whole || (history->updates == 0 && !*job->hooks->stop);
    if (applies)
        grnn_adam_step(&trainer->adam, &trainer->arena, grnn_schedule_rate(trainer),
                       trainer->learner->weight_decay);
    GRNN_TRY(grnn_pass_finish(&pass, &loss, error));
    if (!isfinite(loss))
        return grnn_fail_diverged(trainer, error);
    if (!applies)
        return GRNN_OK;
    history->update_seconds[history->updates++ % GRNN_TIMED_UPDATES] =
        (float)(read_clock(job) - start);
    loss += trainer->feed->fixed_loss;
    history->loss += (loss - history->loss) / (double)GRNN_MIN(history->updates, 10);
    history->dropped_edges += is_whole ? trainer->feed->edges_left : 0;
    return grnn_schedule_review(trainer, error);
}

grnn_status grnn_trainer_run(grnn_trainer *trainer, const grnn_train_hooks *hooks,
                             grnn_error *error) {
    if (trainer->private_graphs)
        return grnn_private_graphs_run(trainer, hooks, error);
    if (!trainer->learner)
        return GRNN_OK;
    GRNN_TRY(grnn_trainer_start(trainer, error));
    if (hooks->checkpoint)
        GRNN_TRY(grnn_checkpoint_resume(trainer, hooks->checkpoint, error));
    const grnn_history *history = &trainer->history;
    run job = {trainer, hooks, grnn_seconds() - history->seconds, history->seconds,
               history->seconds};
    while (!grnn_schedule_is_over(trainer)) {
        GRNN_TRY(update(&job, error));
        if (*hooks->stop) {
            GRNN_TRY(save(&job, error));
            return GRNN_FAIL(error, GRNN_INTERRUPTED, "training was stopped after %jd updates",
                             history->updates);
        }
        if (read_clock(&job) - job.saved_at >= hooks->checkpoint_seconds)
            GRNN_TRY(save(&job, error));
        if (history->updates == 1 || history->seconds - job.reported_at >= REPORT_SECONDS ||
            grnn_schedule_is_over(trainer))
            report(&job, 0);
    }
    return grnn_trainer_finish(trainer, error);
}
