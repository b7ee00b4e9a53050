// Collects edges whose ends are ids, and hands them to the importer as graphs.
#pragma once

#include "formats/ids.h"
#include "formats/reader.h"

// An edge, or with an empty second end, a node alone.
typedef struct {
    grnn_span ends[2];
    int32_t graph; // 0 unless `has_graphs`
    int64_t line;
} grnn_named_edge;

enum { GRNN_PENDING_EDGES = 32 };

// How many of a column's ids are numbers, and how many are words.
typedef struct {
    int64_t numbers, words, line_of_first_word;
} grnn_id_tally;

// For each id once.
void grnn_id_tally_add(grnn_id_tally *tally, grnn_span id, int64_t line);

// Fails if a few words stand among numbers: they are units, totals or missing values.
grnn_status grnn_id_tally_check(const grnn_id_tally *tally, grnn_error *error);

#define GRNN_IF_IT_IS_AN_ID "; remove the line, or give literal_ids=true if it is an edge"

// Set the first three members, and zero the rest.
typedef struct {
    grnn_importer *importer;
    bool has_graphs;   // each graph has ids of its own
    bool is_bipartite; // and so has each end

    grnn_ids ids;
    grnn_edges edges;
    grnn_membership partition;
    grnn_id_tally tallies[2]; // by the end at which an id first came

    // Edges wait here while their ids' slots load: a large file's time would go to those misses.
    grnn_named_edge pending[GRNN_PENDING_EDGES];
    char pending_text[GRNN_PENDING_EDGES][2][64];
    int pending_count;
} grnn_named_edges;

// Copies what it needs. A fault in an id may be reported by a later call.
grnn_status grnn_named_edges_add(grnn_named_edges *named, const grnn_named_edge *edge,
                                 grnn_error *error);

// Brings `ids` and `edges` up to date.
grnn_status grnn_named_edges_flush(grnn_named_edges *named, grnn_error *error);

// After a flush, for a single graph: the edges whose two ends have no other edge. `is_first` tells
// whether the first edge is one.
grnn_status grnn_named_edges_count_apart(const grnn_named_edges *named, int64_t *count,
                                         bool *is_first, grnn_error *error);

// Removes such a first edge and its ends. Only grnn_named_edges_finish may follow.
void grnn_named_edges_drop_first(grnn_named_edges *named);

// Adds the graphs collected so far, and starts anew. A single graph gets lone nodes up to
// `declared_nodes`; if that is -1 and it has none, it is left out.
grnn_status grnn_named_edges_finish(grnn_named_edges *named, int64_t declared_nodes,
                                    grnn_error *error);

void grnn_named_edges_free(grnn_named_edges *named);
