// The model part behind `copies: "reject"`: the shapes of the rare training graphs.
#pragma once

#include "graph/holdout.h"
#include "model/model.h"

typedef struct {
    int64_t count;
    uint64_t *shapes; // ascending, so that none can be paired with its profile
} grnn_fingerprints;

extern const grnn_part_kind grnn_fingerprints_part;

// Held-out graphs count towards a shape's being common, but are not remembered.
grnn_status grnn_fingerprints_take(grnn_fingerprints *fingerprints, const grnn_collection *dataset,
                                   const grnn_holdout *holdout, grnn_pool *pool, grnn_error *error);
void grnn_fingerprints_free(grnn_fingerprints *fingerprints);

// Moves them into the model.
grnn_status grnn_fingerprints_attach(grnn_fingerprints *fingerprints, grnn_model *model,
                                     grnn_error *error);

bool grnn_fingerprints_have(const grnn_fingerprints *fingerprints, uint64_t shape);
