// What the writers share. None checks its stream: the commit in export.c does.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "graph/graph.h"

typedef void grnn_writer(const grnn_collection *collection, FILE *stream);

grnn_writer grnn_write_sparse6, grnn_write_edgelist, grnn_write_csv, grnn_write_json,
    grnn_write_graphml;

// An edge is written as before, u, between, v, after; `separator` goes between two edges.
typedef struct {
    const char *before, *between, *after, *separator; // each under 32 bytes
    int64_t first_node;                               // the number written for node 0
} grnn_edge_style;

// Writes each edge once, with u < v, in ascending order.
void grnn_write_edges(const grnn_graph *graph, const grnn_edge_style *style, FILE *stream);

// Whether its edges alone describe the collection: one graph, with an edge at every node.
bool grnn_edges_say_everything(const grnn_collection *collection);
