// Differentially private jobs. The trainer proper never sees their data: it is handed stand-in
// graphs, built from noisy statistics, so all that it counts, plans and reports is covered.
#pragma once

#include "method/trainer.h"

// Both do nothing for a job without privacy.

// Replaces `dataset` with stand-ins and fills in the trainer's guarantee, or refuses the job.
grnn_status grnn_private_open(grnn_trainer *trainer, grnn_collection *dataset, grnn_error *error);

// Gives the guarantee to the new model.
grnn_status grnn_private_state_guarantee(grnn_trainer *trainer, grnn_error *error);

// The unit `edge`, for a dataset of one graph.
grnn_status grnn_private_network(grnn_trainer *trainer, grnn_collection *dataset,
                                 grnn_error *error);
