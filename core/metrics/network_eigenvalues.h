#pragma once

#include "graph/graph.h"

// Estimates the `count` largest distinct eigenvalues of the adjacency matrix, in descending order,
// with NaN for any that the graph lacks. Time and memory are linear.
grnn_status grnn_leading_eigenvalues(double *values, int count, const grnn_graph *graph,
                                     grnn_error *error);
