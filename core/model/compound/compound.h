// What split-merge and merge-split share. Each makes one model of several networks, its *members*,
// whose weights lie end to end. An update trains them one after another, so the activations are one
// member's. To the trainer, the model file and the sampler, that is a model like any other.
#pragma once

#include <math.h>

#include "model/architecture.h"

// Borrows everything.
typedef struct {
    grnn_model model; // without weights
    const grnn_learner *learner;
    const grnn_collection *graphs; // that it learns from
    int64_t offset;                // of its weights
} grnn_subnetwork;

// The first member of each method's details.
typedef struct grnn_compound {
    int32_t levels;
    grnn_model network; // the architecture's, without weights
    int32_t members;
    // The first is the architecture's. `graphs` are the training graphs, or NULL.
    grnn_subnetwork (*member)(const struct grnn_compound *compound, const grnn_collection *graphs,
                              int32_t index);
    grnn_learner learner;
} grnn_compound;

// Gives the model zeroed details of `size` bytes, with a network yet to be fitted or read.
grnn_status grnn_compound_create(grnn_model *model, size_t size, grnn_error *error);
// Once there are members: sets the layout's length and the learner.
grnn_status grnn_compound_lay_out(grnn_model *model, grnn_error *error);

// The levels and the network's counts.
void grnn_compound_write(const grnn_model *model, grnn_record_writer *writer);
grnn_status grnn_compound_read(grnn_model *model, grnn_record_reader *reader, grnn_error *error);

void grnn_compound_initialize(grnn_model *model, uint64_t seed);
void grnn_compound_describe(const grnn_model *model, json_t *description);

// The loss of a member that is the architecture's, on a graph such as it learns from.
grnn_status grnn_compound_measure_loss(const grnn_loss_request *request, int32_t index,
                                       double *loss, grnn_error *error);

// NaN stands for none.
static inline double grnn_add_losses(double sum, double loss) {
    return isnan(sum) ? loss : isnan(loss) ? sum : sum + loss;
}

// learner.c: trains every member, with the settings of the architecture's learner.
grnn_learner grnn_compound_learner(const grnn_learner *architecture);
