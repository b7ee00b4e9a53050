// What a walk starts from: the totals of one connected component, and its degrees in bins.
#pragma once

#include "graph/bins.h"
#include "graph/texture.h"

typedef struct {
    int32_t bin, nodes;
} grnn_degree_run;

enum { GRNN_STYLE_FEATURES = 16 };

typedef union {
    struct {
        float by_clustering[9]; // shares of nodes: at 0, in seven even steps, and at 1
        float by_triangles[5];  // shares of edges: in 0 to 3 triangles, and in more
        float assortativity, clustering_by_degree; // correlations, with the degree's logarithm
    };
    float all[GRNN_STYLE_FEATURES];
} grnn_style;

// As a model stores it.
typedef struct {
    int32_t nodes;
    int32_t copies; // isolated nodes share one entry, and so do lone edges
    int64_t edges, triangles;
    double clustering; // the sum of the nodes' coefficients
    grnn_style style;
    int64_t first_run, runs; // its non-empty degree bins, in a list that the model keeps
} grnn_component;

// The same at the size that is wanted. Nodes are met exactly, edges are never passed, a goal of no
// triangles gets none, and the rest only steers.
typedef struct {
    int32_t nodes;
    int64_t edges, triangles;
    double clustering;
    grnn_style style;
    int32_t bins;                  // those from here on are empty
    float degrees[GRNN_MOST_BINS]; // nodes in each bin
} grnn_goal;
