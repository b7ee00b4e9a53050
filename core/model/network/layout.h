// Which communities a sample has, and how many edges run between them.
#pragma once

#include "model/network/network.h"

typedef struct {
    int32_t community, nodes;
    int32_t family; // members with the same one end up connected; GRNN_POOLED for a pool
} grnn_member;

typedef struct {
    grnn_member *members; // the pools come last
    int64_t count, capacity, joined_count;
    grnn_bundle *bundles; // between the members' groups
    int64_t bundle_count, bundle_capacity;
} grnn_network_layout;

// At the network's own size, its communities and bundles. At another, communities are repeated or
// left out, and keep their sizes and their outside edges. Nodes that no member has are isolated.
grnn_status grnn_network_lay_out(grnn_network_layout *layout, const grnn_network *network,
                                 int32_t nodes, grnn_random *random, grnn_error *error);
void grnn_network_layout_free(grnn_network_layout *layout);
