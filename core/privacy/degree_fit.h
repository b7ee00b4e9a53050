// A degree sequence from the noisy answer to grnn_query_degrees.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int32_t nodes;
    int32_t *of; // [nodes], falling; each is positive and below `nodes`
} grnn_degrees;

// The sequence whose own cells are nearest to `cells` [2 * split], by isotonic regression. It has
// at least 2 nodes and at most `most_nodes`, which is at least 2. O(split^2 + nodes).
grnn_status grnn_degrees_fit(grnn_degrees *degrees, const int64_t *cells, int64_t split,
                             int32_t most_nodes, grnn_error *error);
void grnn_degrees_free(grnn_degrees *degrees);
