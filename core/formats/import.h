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

typedef struct {
    grnn_collection collection;
    grnn_import_format format;
    int64_t self_loops_dropped, duplicates_merged;
    bool looks_directed;
    json_t *notes; // an array of sentences on what was left out, or NULL for none
} grnn_imported;

// Streams the file, in time and memory linear in its edges and ids. Nodes are numbered in the order
// they appear; their ids are neither kept nor quoted. A file that cannot be read for certain fails
// as GRNN_BAD_DATA, and one past a limit as GRNN_TOO_LARGE.
grnn_status grnn_import(grnn_imported *imported, const grnn_import_request *request,
                        grnn_error *error);
void grnn_imported_free(grnn_imported *imported);
