// Tells adjacency matrices and lists from edge lists: their first two columns would pass for edges.
#pragma once

#include "formats/table_sample.h"

// `top` is the table's first row, which may hold labels.
bool grnn_is_adjacency_matrix(const grnn_table_sample *sample, int top, int64_t width);

// Whether each row from `first` on seems to hold a node and then several neighbours, a column each.
bool grnn_has_neighbor_columns(const grnn_table_sample *sample, int first);

// The same, with the neighbours in the one column `target`.
bool grnn_has_neighbor_cells(const grnn_table_sample *sample, int first, int64_t source,
                             int64_t target);
