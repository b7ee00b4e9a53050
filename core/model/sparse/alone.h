// One graph, measured and walked as if there were no other. What comes out depends on that graph
// and on no other's size, degrees or place, as a private job needs.
#pragma once

#include "model/sparse/loss.h"

typedef struct {
    const grnn_graph *graph;
    grnn_sparse sparse; // its components
} grnn_alone;

// `graph` is borrowed. O(nodes + edges).
grnn_status grnn_alone_measure(grnn_alone *alone, const grnn_graph *graph, grnn_error *error);
void grnn_alone_free(grnn_alone *alone);

enum { GRNN_ALONE_ARRIVALS = 256 };

// The shape of the stage that the next call needs.
#define GRNN_ALONE_SHAPE ((grnn_segment_shape){1, 128})

// Walks the graph with draws from `key`, and adds the gradient of the mean loss of its nodes, or of
// about GRNN_ALONE_ARRIVALS of them. The stage's model has no GRU. The tape is left as it came.
grnn_status grnn_alone_add_gradient(grnn_alone *alone, grnn_sparse_stage *stage, grnn_tape *tape,
                                    uint64_t key, grnn_error *error);
