// What a reader is given, and how it hands graphs back. A new format is a file with a reader and
// its recogniser, a name in import_options, and a row in import.c.
#pragma once

#include "formats/archive.h"
#include "formats/import.h"

typedef enum {
    GRNN_DIRECTION_UNSAID,
    GRNN_DIRECTION_DIRECTED,
    GRNN_DIRECTION_UNDIRECTED,
} grnn_direction;

typedef struct {
    const grnn_import_request *request;
    grnn_imported *result;
    const char *name;         // of the file being read, which may be an archive's member
    grnn_direction direction; // as the file declares it
    int64_t nodes, edges;     // in the graphs added so far
    int64_t mutual_edges;     // those listed in both directions
} grnn_importer;

// A recogniser sees the first line that is neither blank nor a comment, trimmed and perhaps cut.
typedef bool grnn_recognizer(grnn_span line);
typedef grnn_status grnn_reader(grnn_importer *importer, grnn_input *input, grnn_error *error);

grnn_recognizer grnn_is_graph6, grnn_is_sparse6;
grnn_reader grnn_read_graph6, grnn_read_table;

// A TU collection is several files, so it is read from an archive.
bool grnn_is_tu(const grnn_archive *archive);
grnn_status grnn_read_tu(grnn_importer *importer, grnn_archive *archive, grnn_error *error);

// Fails, naming the format, on a file that no reader takes and that could pass for an edge list.
grnn_status grnn_refuse_foreign(const grnn_importer *importer, const grnn_input *input,
                                grnn_span line, grnn_error *error);

// Whether a name ends with `ending`, in any case, perhaps before ".gz".
bool grnn_name_ends_with(const char *name, const char *ending);

// Fails as GRNN_TOO_LARGE if a graph in the making is already past the limit. Each edge may be
// listed twice, as it is in files that give both directions.
grnn_status grnn_importer_check(const grnn_importer *importer, int64_t nodes, int64_t listed_edges,
                                grnn_error *error);

// Adds a graph, and counts the self-loops and repeats that it drops.
grnn_status grnn_importer_add(grnn_importer *importer, int64_t nodes, const grnn_edge *edges,
                              int64_t count, grnn_error *error);

// Which graph each node of a file belongs to.
typedef struct {
    int32_t *graph_of; // [nodes]
    int64_t nodes, capacity;
    int32_t graphs;
} grnn_membership;

grnn_status grnn_membership_add(grnn_membership *partition, int32_t graph, grnn_error *error);
void grnn_membership_free(grnn_membership *partition);

// Adds each graph of the partition. No edge may join two of them.
grnn_status grnn_importer_add_parts(grnn_importer *importer, const grnn_membership *partition,
                                    const grnn_edges *edges, grnn_error *error);

__attribute__((format(printf, 2, 3))) void grnn_importer_note(grnn_importer *importer,
                                                              const char *format, ...);

// Names for a message, joined by commas. A long list ends with "...".
typedef struct {
    char text[320];
} grnn_name_list;

void grnn_name_list_add(grnn_name_list *list, const char *name);

// Puts a member's name before the message of a failure in it, and returns `status`.
grnn_status grnn_blame_member(grnn_status status, const grnn_member *member, grnn_error *error);
