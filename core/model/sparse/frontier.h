// A walk that is cut between two arrivals, for another to go on from. All that is kept of it is its
// edges and its frontier: the open nodes, with their stubs.
#pragma once

#include "graph/graph.h"
#include "model/sparse/walk.h"

typedef struct {
    int32_t first_node; // the root's number in `edges`
    grnn_edge *edges;   // [goal.edges]: by their later end, `v`, and then loops at node 0
    int32_t *stubs;     // [goal.nodes], or NULL if no walk is to follow
} grnn_walk_store;

void grnn_walk_save(const grnn_walk *walk, grnn_walk_store store);

// Takes a new walk with the same goal through the `arrivals` that were saved. This uses the stubs
// up.
void grnn_walk_replay(grnn_walk *walk, grnn_walk_store store, int32_t arrivals);
