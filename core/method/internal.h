// What the trainer's files share.
#pragma once

#include "method/trainer.h"

// trainer.c. Starting opens the arena, Adam and the feed; finishing completes the model.
grnn_status grnn_trainer_start(grnn_trainer *trainer, grnn_error *error);
grnn_status grnn_trainer_finish(grnn_trainer *trainer, grnn_error *error);
// Copies Adam's weights into the model, and fails if one is not finite.
grnn_status grnn_trainer_fetch_weights(grnn_trainer *trainer, grnn_error *error);
grnn_status grnn_fail_diverged(const grnn_trainer *trainer, grnn_error *error);

// plan.c
grnn_status grnn_make_plan(grnn_trainer *trainer, grnn_error *error);
// The process, the graphs and the weights.
int64_t grnn_plan_host_bytes(const grnn_collection *graphs, const grnn_model *model);
// Refuses a plan that needs more than the job's limit or the device has.
grnn_status grnn_plan_check_memory(const grnn_trainer *trainer, grnn_error *error);
// Sizes the plan's arena and memory for segments of `steps`.
void grnn_plan_segments(grnn_trainer *trainer, int64_t steps);

// truncated.c: one update's gradient, a segment at a time. `full` is the case of one segment.
typedef struct {
    grnn_tape tape;
    int64_t first_low, segment_low; // the arena below these outlives the pass, and a segment
    int64_t segment_steps, steps_left;
} grnn_pass;

// Draws the batch of update number `update`.
grnn_status grnn_pass_start(grnn_pass *pass, grnn_trainer *trainer, int64_t update,
                            grnn_error *error);
// Adds the next segment's loss and gradient; call it while `steps_left` is positive.
void grnn_pass_advance(grnn_pass *pass, grnn_trainer *trainer);
// Waits for the loss so far, and returns the pass's memory.
grnn_status grnn_pass_finish(grnn_pass *pass, double *loss, grnn_error *error);

// schedule.c: how far a job has come, its learning rate, and when it ends.
double grnn_schedule_spent(const grnn_trainer *trainer, double updates);
bool grnn_schedule_is_out_of_time(const grnn_trainer *trainer);
bool grnn_schedule_is_over(const grnn_trainer *trainer);
double grnn_schedule_rate(const grnn_trainer *trainer);
// After each update: validates when that is due, and may bring the end forward.
grnn_status grnn_schedule_review(grnn_trainer *trainer, grnn_error *error);

// checkpoint.c
grnn_status grnn_checkpoint_save(grnn_trainer *trainer, const char *path, grnn_error *error);
// Succeeds, changing nothing, when no checkpoint is usable.
grnn_status grnn_checkpoint_resume(grnn_trainer *trainer, const char *path, grnn_error *error);
