// The normalised adjacency D^-1/2 A D^-1/2, made as small and as narrow as is cheap. It has an
// eigenvalue 1 - x for each eigenvalue x of the normalised Laplacian, except for those set aside.
#pragma once

#include "graph/graph.h"

typedef struct {
    grnn_graph pattern; // each component is a range, in breadth-first order; lists are not sorted
    double *scale;      // [pattern.nodes]; entry (u, v) is scale[u] * scale[v]
    int32_t *starts;    // [components + 1]
    int32_t components;
    int32_t isolated; // nodes set aside; each stands for a Laplacian eigenvalue of 0
    int32_t twins;    // nodes merged into another with the same neighbours; an eigenvalue of 1 each
} grnn_walk_matrix;

// O(nodes + edges).
grnn_status grnn_walk_matrix_build(grnn_walk_matrix *matrix, const grnn_graph *graph,
                                   grnn_error *error);
void grnn_walk_matrix_free(grnn_walk_matrix *matrix);
