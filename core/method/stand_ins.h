// Graphs made to a sparse model's goals, for its networks to practise on before they see real ones.
// They come from the goals and the seed alone, so they cost no privacy.
#pragma once

#include "model/model.h"

enum { GRNN_STAND_IN_NODES = 160 }; // at most, since making one takes their square

// Fills an empty collection.
grnn_status grnn_stand_ins_make(grnn_collection *graphs, const grnn_model *model, int64_t count,
                                uint64_t seed, grnn_pool *pool, grnn_error *error);
