// The steps that make one network of a sample's communities.
#pragma once

#include "model/network/layout.h"

// Nodes are numbered by member, and within one by side.
typedef struct {
    const grnn_network *network;
    grnn_network_layout layout;
    grnn_draft *drafts;    // one for each member
    int32_t *group_starts; // [2 * members + 1]
    int32_t *inside_bins;  // [nodes]: the bin of inside degrees that each node stands for
} grnn_join;

// settle.c: gives a drawn community its sides and its inside degrees, changing few edges and
// making it connected. Sets its nodes' bins and where its side 1 starts. A pool only loses cycles.
grnn_status grnn_settle_member(const grnn_join *join, int64_t member, grnn_error *error);

// outside.c: adds the edges of every bundle.
grnn_status grnn_join_members(const grnn_join *join, grnn_draft *whole, grnn_random *random,
                              grnn_error *error);
