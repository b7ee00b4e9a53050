// A private job of the unit graph: a noisy census gives the goals, stand-ins give the networks a
// start, and clipped gradients with noise do the rest. It has a plan and a loop of its own, since
// the ordinary ones follow the data's size and its validation loss.
#pragma once

#include "method/census.h"
#include "method/clipped_gradients.h"
#include "method/trainer.h"

enum { GRNN_PRACTICE_BATCH = 2 };

typedef struct grnn_private_graphs {
    grnn_collection graphs; // the real ones; the trainer's own stay empty
    grnn_noise noise;
    grnn_census census;
    float *resumed; // [3, resumed_floats]: the weights and moments that an earlier try left
    int64_t resumed_floats;

    // The plan, from the options and the census alone.
    double rate, multiplier;
    int64_t practice_updates;

    grnn_clipped_gradients gradients;
    grnn_visit *visits;
    int64_t visit_capacity;
    float *gradient; // on the host
} grnn_private_graphs;

// private_plan.c. Takes the graphs, and gives the trainer its model, plan and guarantee.
grnn_status grnn_private_graphs_open(grnn_trainer *trainer, grnn_collection *dataset,
                                     grnn_error *error);
void grnn_private_graphs_close(grnn_private_graphs *job);

// private_run.c: as grnn_trainer_run and grnn_trainer_estimate.
grnn_status grnn_private_graphs_run(grnn_trainer *trainer, const grnn_train_hooks *hooks,
                                    grnn_error *error);
grnn_status grnn_private_graphs_estimate(grnn_trainer *trainer, double *seconds_per_update,
                                         grnn_error *error);

// private_file.c: the job's file at `options.release`, which is also its checkpoint. Saving keeps
// the census, and Adam's state once an update is done.
grnn_status grnn_private_graphs_save(grnn_trainer *trainer, grnn_error *error);
// Leaves the census zeroed if there is no file. A damaged one fails: its noise may not be redrawn.
grnn_status grnn_private_graphs_load(grnn_trainer *trainer, grnn_error *error);
