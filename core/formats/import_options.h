// What a user may say about an upload. Linking this pulls in no reader.
#pragma once

#include "base/options.h"

typedef enum {
    GRNN_IMPORT_AUTO,
    GRNN_IMPORT_EDGELIST,
    GRNN_IMPORT_CSV,
    GRNN_IMPORT_TSV,
    GRNN_IMPORT_GRAPH6,
    GRNN_IMPORT_SPARSE6,
    GRNN_IMPORT_TU,
    GRNN_IMPORT_GRAPHML,
    GRNN_IMPORT_GEXF,
    GRNN_IMPORT_GML,
    GRNN_IMPORT_JSON,
    GRNN_IMPORT_PAJEK,
    GRNN_IMPORT_MTX,
    GRNN_IMPORT_KONECT,
    GRNN_IMPORT_FORMAT_COUNT,
} grnn_import_format;

extern const char *const grnn_import_format_names[]; // ends with NULL

typedef enum {
    GRNN_HEADER_AUTO,
    GRNN_HEADER_PRESENT,
    GRNN_HEADER_ABSENT,
} grnn_header_choice;

typedef struct {
    grnn_import_format format;
    bool directed, literal_ids;
    grnn_text source, target;         // a column's name, or its number from 1; empty to find them
    grnn_text node_label, edge_label; // likewise, or "none"
    grnn_header_choice header;
} grnn_import_options;

extern const grnn_option grnn_import_option_table[];

// Refuses what no file could satisfy, so that a caller need not wait for the upload.
grnn_status grnn_import_options_check(const grnn_import_options *options, grnn_error *error);
