// The only questions that the unit `edge` asks of a real network, each with its sensitivity: the
// most that the answer can change when one edge is added or removed. No answer depends on how the
// nodes are numbered, or on nodes without edges, since an edge list gives away both. All are
// integers. docs/privacy-edge.md has the arguments.
#pragma once

#include "base/pool.h"
#include "graph/graph.h"

// Fills `cells` [2 * split] with the `split` largest degrees, in falling order, and then with how
// many of the other nodes have a degree of at least 1, 2, ... `split`. O(nodes + edges).
grnn_status grnn_query_degrees(int64_t *cells, const grnn_graph *graph, int64_t split,
                               grnn_error *error);
enum { GRNN_DEGREES_SENSITIVITY = 2 }; // summed over the cells

// Its sensitivity depends on the graph, and is at most the next answer.
grnn_status grnn_query_triangles(int64_t *triangles, const grnn_graph *graph, grnn_pool *pool,
                                 grnn_error *error);

// The largest of: the neighbours that any two nodes share; the largest degree after `hubs` nodes;
// and 1. Its sensitivity is 1. O(nodes + hubs * edges) at worst.
grnn_status grnn_query_shared_neighbors(int64_t *bound, const grnn_graph *graph, int32_t hubs,
                                        grnn_error *error);

// The sum of the nodes' clustering coefficients, rounded down. Each node spreads a vote over the
// pairs of its neighbours, and an edge collects at most `cap` votes. Time is the sum over edges of
// the smaller end's degree.
grnn_status grnn_query_clustering(int64_t *sum, const grnn_graph *graph, int64_t cap,
                                  grnn_error *error);
int64_t grnn_clustering_sensitivity(int64_t cap);

// A degree counts as min(degree, cap) - center, where 1 <= center <= cap <= GRNN_LARGEST_CLIP.
typedef struct {
    int64_t cap, center;
} grnn_degree_clip;
enum { GRNN_LARGEST_CLIP = 1 << 14 };

// The sum over edges of the product of their ends' clipped degrees. O(nodes + edges).
int64_t grnn_query_mixing(const grnn_graph *graph, grnn_degree_clip clip);
int64_t grnn_mixing_sensitivity(grnn_degree_clip clip);
