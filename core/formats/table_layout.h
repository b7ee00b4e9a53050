// Where a table's edges are: which lines, and which columns.
#pragma once

#include "formats/table_columns.h"

typedef struct {
    char separator;     // as for grnn_row_split
    int64_t first_line; // titles and the header lie above it
    int64_t width;      // of the header, or else of the first row
    int64_t source, target;
    int64_t graph, type; // the columns of a graph's id and of Gephi's Directed or Undirected, or -1
    grnn_table_columns attributes;
    grnn_text source_name, target_name; // empty without a header
    bool has_header, has_numeric_ids, is_bipartite;
    bool is_guessed;             // neither a header nor the user said which columns hold the ends
    bool may_start_with_names;   // the first row is taken for an edge, but only the rest can tell
    bool may_start_with_numbers; // the first row may be the "0,1" that pandas writes
} grnn_table_layout;

// Looks ahead without consuming, and notes what it leaves out. Where the table could be read in two
// ways, it fails and names the option that settles it.
grnn_status grnn_table_layout_find(grnn_table_layout *layout, grnn_importer *importer,
                                   const grnn_input *input, grnn_error *error);

#define GRNN_HEADER_NOTE "read line %jd as a header; give header=false if it is an edge"
#define GRNN_NAME_THE_ENDS "give source and target: each a column's name, or its number from 1"
