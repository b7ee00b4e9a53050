// A breadth-first search from the arrival that gives up after a fixed number of edges.
#pragma once

#include "model/sparse/walk.h"

enum { GRNN_SEARCH_EDGES = 160 };

typedef struct {
    int32_t node, distance;
    float paths;       // shortest ones
    float three_paths; // of three steps
    // Of its paths of two steps, how many start on an edge in 0 and in 1 triangle, and how many of
    // those also end on an edge in at most one: where a surface has a border, these follow it.
    uint8_t from_bare, from_border, along_border;
} grnn_found;

typedef struct {
    int32_t count;
    grnn_found found[GRNN_SEARCH_EDGES]; // nearest first
} grnn_search;

void grnn_search_run(grnn_search *search, grnn_walk *walk);

// What the walk's latest search found of a node, or NULL.
static inline const grnn_found *grnn_search_find(const grnn_search *search, const grnn_walk *walk,
                                                 int32_t node) {
    const grnn_walk_node *entry = &walk->nodes[node];
    return entry->search_stamp == walk->searches ? &search->found[entry->search_place] : 0;
}
