// Coarsening by maximal matchings, and the refinement that undoes it.
#pragma once

#include "graph/graph.h"

// A node's merging history: this, and its children's signatures one level down. The paper stores
// the ratios of the three weights in a merge; these integers give them, and give the weights back
// exactly.
typedef struct {
    int32_t children[2];  // the lighter first; -1 for none. An original node has none.
    int64_t weight;       // an original node's degree, or its children's weights and their edge's
    int64_t edge_weight;  // the original edges between its children
    int64_t nodes, edges; // the original ones inside it
} grnn_signature;

// Of children of `below`. Without a second, the edge's weight is 0.
grnn_signature grnn_signature_of(const grnn_signature *below, int32_t first, int32_t second,
                                 int64_t edge_weight);

static inline grnn_signature grnn_original_signature(int64_t degree) {
    return (grnn_signature){{-1, -1}, .weight = degree, .nodes = 1};
}

static inline bool grnn_is_merged(const grnn_signature *signature) {
    return signature->children[1] >= 0;
}

// The original edges that leave the node. An edge inside it counts three times in its weight.
static inline int64_t grnn_outward_weight(const grnn_signature *signature) {
    return signature->weight - 3 * signature->edges;
}

// The type of an edge from u to v says which of u's children link to which of v's: a bit for each.
enum { GRNN_TYPES = 16 };

static inline int32_t grnn_type_bit(int32_t of_u, int32_t of_v) {
    return 1 << (2 * of_u + of_v);
}

// The children of v that `child` of u links to, as two bits.
static inline int32_t grnn_type_targets(int32_t type, int32_t child) {
    return type >> (2 * child) & 3;
}

// The bits that are set in a type, or in its targets.
static inline int32_t grnn_count_links(int32_t type) {
    return (int32_t)(0x4332322132212110ULL >> (4 * type) & 7);
}

// The same edge from v to u.
static inline int32_t grnn_type_reversed(int32_t type) {
    return (type & 9) | (type & 2) << 1 | (type & 4) >> 1;
}

typedef struct {
    grnn_graph graph;
    grnn_signature *signatures; // [nodes]
    // Laid out like the neighbours. Both are NULL at the original level, which borrows its graph.
    uint8_t *types;
    int32_t *weights; // the original edges in each
} grnn_level;

grnn_status grnn_level_start(grnn_level *level, const grnn_graph *graph, grnn_error *error);
void grnn_level_free(grnn_level *level);

// Merges the pairs of the maximal matching that `key` names. O(nodes + edges log degree).
grnn_status grnn_coarsen(grnn_level *coarse, const grnn_level *fine, uint64_t key,
                         grnn_error *error);

// Coarsens `*level` in place, and leaves the level that it was in `below`, which must be zeroed or
// a level.
static inline grnn_status grnn_level_climb(grnn_level *level, grnn_level *below, uint64_t key,
                                           grnn_error *error) {
    grnn_level_free(below);
    *below = *level;
    return grnn_coarsen(level, below, key, error);
}

// Adds the edges of the level below `graph`, between the children in its signatures.
grnn_status grnn_refine(grnn_edges *edges, const grnn_graph *graph,
                        const grnn_signature *signatures, const uint8_t *types, grnn_error *error);
