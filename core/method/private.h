// Differentially private jobs. The trainer proper never sees their data, so all that it counts,
// plans and reports is covered.
#pragma once

#include "method/trainer.h"

// Both do nothing for a job without privacy.

// Fills in the trainer's guarantee, or refuses the job. The unit `edge` replaces `dataset` with a
// stand-in. The unit `graph` takes it, and sets the trainer's `private_graphs`, model and plan.
grnn_status grnn_private_open(grnn_trainer *trainer, grnn_collection *dataset, grnn_error *error);

// Gives the guarantee to the new model.
grnn_status grnn_private_state_guarantee(grnn_trainer *trainer, grnn_error *error);

// The unit `edge`, for a dataset of one graph.
grnn_status grnn_private_network(grnn_trainer *trainer, grnn_collection *dataset,
                                 grnn_error *error);
