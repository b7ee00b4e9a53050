// Merge-split: the architecture learns graphs that were coarsened `levels` times, with a label on
// each node that stands for its signature. A sample is such a graph, whose nodes then split by
// their signatures, level by level, while the refiner says how each edge splits.
#pragma once

#include "model/compound/compound.h"
#include "model/compound/refiner.h"
#include "model/compound/signatures.h"

// A level's totals for each original node, so that they hold at any size.
typedef struct {
    float nodes, edges, triangles, wedges;
    int16_t is_bipartite;
    int16_t has_extras; // some edge of the level above stands for several of this one's
} grnn_level_shares;

// The network has one profile for each *matching* of each training graph, with a graph's together.
typedef struct {
    grnn_compound compound;
    grnn_level_shares *shares; // [the network's profiles, levels + 1]: from the original level up
    grnn_catalogue catalogue;

    // Derived from those.
    int32_t *size_spreads; // [profiles]
    grnn_refiner refiner;
    grnn_layout refiner_layout;

    grnn_collection coarse; // training only: the network's graphs
} grnn_merged;

static inline grnn_level_shares *grnn_shares_of(const grnn_merged *merged, int64_t profile) {
    return merged->shares + profile * (merged->compound.levels + 1);
}

// merge_split_sampler.c
grnn_status grnn_merge_split_sample(const grnn_sampling *sampling, grnn_error *error);
