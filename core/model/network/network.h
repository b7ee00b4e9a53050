// The community level, which lets a model of collections stand in for one large network. The
// network is cut into communities, and those are the training graphs. A sample draws each of them
// anew, joins them, and is then steered to the network's texture.
//
// A *group* is one side of a community: 2 * community + side. Only a bipartite network has a
// side 1. A node's *inside* edges stay in its community, and its *outside* edges leave it.
#pragma once

#include "graph/texture.h"
#include "model/architecture.h"
#include "model/network/histograms.h"

// Small components are learned in pools, which are communities that join nothing.
enum { GRNN_POOLED = -1 };

typedef struct {
    int32_t nodes;
    int32_t component; // its first community, or GRNN_POOLED
    int64_t ends;      // of edges, at its nodes
} grnn_community;

// The edges between two groups.
typedef struct {
    int32_t left, right;
    int64_t edges;
} grnn_bundle;

typedef struct {
    struct grnn_network_header {
        int64_t nodes, edges, isolated_nodes;
        int64_t community_count, bundle_count;
        int32_t is_bipartite, is_forest;                // the pools apart
        int32_t pools_are_bipartite, pools_are_forests; // set if the whole network is
        double mean_path;
        grnn_texture texture; // the pools apart
    } header;
    grnn_community *communities; // one for each of the model's profiles
    grnn_bundle *bundles;        // if bipartite, from side 0 to side 1
    grnn_histograms inside;      // degrees, for each group
    grnn_histograms outside;     // degrees, for each 2 * inside bin + side
} grnn_network;

extern const grnn_part_kind grnn_network_part;
void grnn_network_free(grnn_network *network);

// Fills `communities`, in random order. It stays empty for a graph of small components only,
// which is better learned whole. Without `shares_pools`, each pool is one small component.
// Near-linear.
grnn_status grnn_network_cut(grnn_network *network, grnn_collection *communities,
                             const grnn_graph *graph, bool shares_pools, uint64_t seed,
                             grnn_pool *pool, grnn_error *error);

// Fills each draft's edges with a network of its size.
grnn_status grnn_network_sample(const grnn_network *network, const grnn_sampling *sampling,
                                grnn_error *error);
