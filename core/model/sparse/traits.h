// A graph's goals as one vector, whose mean and spread over a collection can be measured with
// noise; and the way back, from such a vector to goals.
#pragma once

#include "model/sparse/sparse.h"

// What a sample must keep exactly, and a mean would blur.
enum {
    GRNN_KIND_ANY,
    GRNN_KIND_NO_TRIANGLES,
    GRNN_KIND_BIPARTITE,
    GRNN_KIND_FOREST,
    GRNN_KIND_IN_PIECES, // added to the last of those that applies
    GRNN_KINDS = 2 * GRNN_KIND_IN_PIECES,
};

// The first trait is this times the logarithm of the nodes.
#define GRNN_SIZE_WEIGHT 0.1

// The traits from GRNN_FIXED_TRAITS on are one for each bin of degrees, from 1.
enum {
    GRNN_FIXED_TRAITS = 7 + GRNN_STYLE_FEATURES,
    GRNN_MOST_TRAITS = GRNN_FIXED_TRAITS + GRNN_MOST_BINS,
};

typedef struct {
    int32_t kind, nodes;
    int32_t top_bin; // the last bin of degrees that has a trait
    float *values;   // [GRNN_FIXED_TRAITS + top_bin]
} grnn_traits;

// Of one graph with at least one node. The caller frees the values.
grnn_status grnn_traits_measure(grnn_traits *traits, const grnn_graph *graph, grnn_error *error);

// The values as they would be with another top bin: higher degrees count in that one.
void grnn_traits_fold(const grnn_traits *traits, int32_t top_bin, float *values);

// What to assume of a collection of which nothing is known.
void grnn_traits_assume(int32_t top_bin, double mean_log_nodes, float *values);

// Completes a zeroed model of this architecture, with untrained weights, no GRU, and a profile for
// each of `count` traits. Any finite values will do: they are moved to what a graph could have.
grnn_status grnn_traits_make_model(grnn_model *model, const grnn_traits *traits, int64_t count,
                                   uint64_t seed, grnn_error *error);
