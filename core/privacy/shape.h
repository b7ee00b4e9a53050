// Hashes that do not depend on how a graph's nodes are numbered. They see only the skeleton.
#pragma once

#include "base/pool.h"
#include "graph/graph.h"

// Whatever occurs this often points to no one graph or node.
enum { GRNN_FEWEST_COMMON = 5 };

// Fills `colors` [nodes] by colour refinement: after no round a node's colour tells its degree,
// after one its neighbours' degrees, and so on. O(rounds * edges).
grnn_status grnn_colors_find(uint64_t *colors, const grnn_graph *graph, int rounds,
                             grnn_error *error);

// Fills `shapes` [graphs]. Isomorphic graphs have one shape. Others seldom do: strongly regular
// graphs of equal parameters, or graphs that differ only in the lengths of long plain stretches.
// Isolated nodes count only in a graph without edges, since an edge list does not show them.
// Linear in the nodes and edges. Models store these, so a change needs a new model version.
grnn_status grnn_shapes_find(uint64_t *shapes, const grnn_collection *graphs, grnn_pool *pool,
                             grnn_error *error);

// Fills `is_rare` [graphs]. A graph is rare unless it is shown to be one of GRNN_FEWEST_COMMON
// isomorphic graphs; equal `shapes` are not enough. The search for that is bounded.
grnn_status grnn_shapes_find_rare(bool *is_rare, const grnn_collection *graphs,
                                  const uint64_t *shapes, grnn_pool *pool, grnn_error *error);
