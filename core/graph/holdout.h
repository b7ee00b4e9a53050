// Splits a dataset into graphs to train on and graphs to score against. Training and scoring call
// this with the same share and seed, so the split itself is never stored.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int32_t *training; // indices into the dataset; owns the memory of both lists
    int32_t *held_out;
    int32_t training_count, held_out_count;
} grnn_holdout;

// Holds out `share` of the graphs, rounded, but leaves two to train on; or none, if that comes to
// under two.
grnn_status grnn_holdout_split(grnn_holdout *holdout, int32_t graphs, double share, uint64_t seed,
                               grnn_error *error);
void grnn_holdout_free(grnn_holdout *holdout);
