// Reads a user's file into graphs; docs/formats.md describes what is accepted.
#pragma once

#include "formats/import_options.h"
#include "graph/graph.h"

typedef struct {
    int64_t edges; // in all graphs together; bounds the nodes too
    int64_t unpacked_bytes;
} grnn_import_limits;

typedef struct {
    const char *path;
    const char *name; // what the user calls the file; may be empty
    grnn_import_options options;
    grnn_import_limits limits;
} grnn_import_request;

typedef enum {
    GRNN_LINE_EDGES,
    GRNN_LINE_NODES,
    GRNN_LINE_HEADER, // also titles, and the heads of sections
    GRNN_LINE_COMMENT,
    GRNN_LINE_BLANK,
    GRNN_LINE_KINDS,
} grnn_line_kind;

// What became of the attributes of nodes, or of edges.
typedef struct {
    int64_t pooled;     // items whose label is not their own value
    json_t *unmodelled; // the names of the other attributes
} grnn_attribute_account;

// Each json_t is an array of texts, or NULL for none.
typedef struct {
    grnn_collection collection;
    grnn_import_format format;
    int64_t edges_listed, reverse_arcs_added, self_loops_dropped, duplicates_merged;
    int64_t lines[GRNN_LINE_KINDS]; // of formats that are made of lines
    bool looks_directed;
    grnn_attribute_account nodes, edges;
    json_t *ignored_files, *notes;
} grnn_imported;

// Streams the file, in time and memory linear in its edges and ids. Nodes are numbered in the order
// they appear; their ids are neither kept nor quoted. A file that cannot be read for certain fails
// as GRNN_BAD_DATA, and one past a limit as GRNN_TOO_LARGE.
grnn_status grnn_import(grnn_imported *imported, const grnn_import_request *request,
                        grnn_error *error);
void grnn_imported_free(grnn_imported *imported);

// A new object with the counts, the labels and what was left out; NULL when out of memory.
json_t *grnn_imported_describe(const grnn_imported *imported);
