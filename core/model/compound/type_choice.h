// What the refiner's network sees of the edge that waits for its type.
#pragma once

#include "model/compound/refinement.h"

enum { GRNN_EDGE_FEATURES = 64, GRNN_TYPE_FEATURES = 44 };

// Features are bytes, since a round of training keeps many.
#define GRNN_TYPE_FEATURE_UNIT (1.0f / 24)

// A row for each type that the edge may have.
typedef struct {
    int32_t rows;
    uint8_t types[GRNN_TYPES - 1];
    float offsets[GRNN_TYPES - 1]; // added to each row's score
    int8_t context[GRNN_EDGE_FEATURES];
    int8_t features[GRNN_TYPES - 1][GRNN_TYPE_FEATURES];
} grnn_type_choice;

void grnn_type_choice_make(grnn_type_choice *choice, const grnn_refinement *refinement);

// For sampling. The network only saw real coarse graphs, and on drawn ones its totals stray, so
// this tilts the offsets towards the goal's.
void grnn_type_choice_steer(grnn_type_choice *choice, const grnn_refinement *refinement);
