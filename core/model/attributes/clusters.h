// Clusters of items that are bags of labels: graphs by their labels, or nodes by their edges'.
#pragma once

#include "graph/graph.h"

enum { GRNN_MOST_CLUSTERS = 16 };

// One bag of each item. A token is below `vocabulary`, or is GRNN_NO_ARC and ignored.
typedef struct {
    const uint16_t *tokens;
    const int64_t *offsets; // [items + 1]
    int32_t vocabulary;     // 0 for bags to leave out
} grnn_bags;

typedef struct {
    grnn_bags bags[3];
    int64_t items;
    int32_t clusters;    // at most
    int32_t least_items; // in a cluster that has any, unless it has them all
} grnn_cluster_request;

// Fits a mixture of multinomials to a bounded sample, and draws `clusters` [items] from it. Linear.
grnn_status grnn_clusters_find(uint8_t *clusters, const grnn_cluster_request *request,
                               grnn_random *random, grnn_error *error);
