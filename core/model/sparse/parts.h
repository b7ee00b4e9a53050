// The components that a sample's graphs are made of, each of which is one walk.
#pragma once

#include "model/sparse/sparse.h"

typedef struct {
    int64_t draft, component;
    int32_t first_node, nodes;
    uint64_t goal_key, walk_key;
    int64_t first_edge; // its stretch of the draft's edges
    // Set by its walk, if that ends in this span.
    bool has_ended;
    int64_t dropped_stubs;
    grnn_totals got;
} grnn_part;

typedef struct {
    grnn_part *items; // largest first
    int64_t count, capacity;
} grnn_parts;

// Lists the parts of every draft; isolated nodes need none. Each draft's edges become self-loops,
// one for every edge of its parts' goals, for the walks to overwrite; a graph is built without
// those that are left. Every span plans the same parts, and a later one keeps the edges.
grnn_status grnn_parts_plan(grnn_parts *parts, const grnn_sampling *sampling, grnn_error *error);
void grnn_parts_free(grnn_parts *parts);
