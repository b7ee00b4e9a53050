// Datasets drawn from classic families of graphs; docs/formats.md describes each.
#pragma once

#include "base/options.h"
#include "graph/graph.h"

typedef enum {
    GRNN_FAMILY_GRID,
    GRNN_FAMILY_COMMUNITY,
    GRNN_FAMILY_ERDOS_RENYI,
    GRNN_FAMILY_BARABASI_ALBERT,
    GRNN_FAMILY_SMALL_WORLD,
    GRNN_FAMILY_LOBSTER,
    GRNN_FAMILY_SOCIAL,
    GRNN_FAMILY_COUNT,
} grnn_family;

extern const char *const grnn_family_names[]; // ends with NULL

// A number that was not given is -1, and the family's own default applies.
typedef struct {
    int family; // a grnn_family
    int64_t count, seed;
    int64_t nodes, min_nodes, max_nodes;
    int64_t rows, columns, min_side, max_side;
    int64_t communities, m, k;
    double p, bridges, p1, p2;
} grnn_family_options;

extern const grnn_option grnn_family_option_table[];

// Also refuses, by name, a field that the family does not take or that contradicts another.
grnn_status grnn_family_options_parse(const json_t *object, grnn_family_options *options,
                                      grnn_error *error);

// Adds the graphs that parsed `options` describe, in time linear in nodes and edges. Each depends
// only on the seed and its index. If the nodes or the expected edges total more than `limit`, fails
// as GRNN_TOO_LARGE before it allocates.
grnn_status grnn_family_generate(grnn_collection *collection, const grnn_family_options *options,
                                 int64_t limit, grnn_error *error);
