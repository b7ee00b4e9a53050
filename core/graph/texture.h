// How a network's edges lie, given its degrees: a few hundred numbers that do not depend on its
// size.
#pragma once

#include "base/pool.h"
#include "graph/graph.h"

// Nodes are classed by degree: 0, 1, 2, 3, 4 to 5, 6 to 7, and then one class a doubling.
enum { GRNN_DEGREE_CLASSES = 24 };

typedef struct {
    int64_t top_class; // which holds all higher degrees too, so that it is no single node's
    double triangles;  // an edge
    double clustering; // the mean over all nodes
    double assortativity;
    double class_clustering[GRNN_DEGREE_CLASSES];
    double mixing[GRNN_DEGREE_CLASSES][GRNN_DEGREE_CLASSES]; // shares of edge ends; symmetric
} grnn_texture;

static inline int32_t grnn_texture_class(const grnn_texture *texture, int32_t degree) {
    int32_t class = degree < 4 ? degree : degree < 8 ? 2 + degree / 2 : 34 - __builtin_clz(degree);
    return class < texture->top_class ? class : (int32_t)texture->top_class;
}

// What one more triangle adds to the clustering coefficient of a node of this degree.
static inline double grnn_clustering_step(int64_t degree) {
    return degree < 2 ? 0 : 2 / ((double)degree * (double)(degree - 1));
}

// Assortativity is (the mean over edges of the ends' product - mean^2) / variance.
typedef struct {
    double mean, variance; // of the degree at an edge's end
} grnn_end_degrees;

grnn_end_degrees grnn_end_degrees_of(const grnn_graph *graph);

// Pearson's correlation of the degrees at an edge's ends; NaN if they are all the same.
double grnn_assortativity(const grnn_graph *graph);

// What a graph leaves undefined, such as the clustering of an empty class, is NaN.
grnn_status grnn_texture_measure(grnn_texture *texture, const grnn_graph *graph, grnn_pool *pool,
                                 grnn_error *error);

// Every measure is NaN, for the caller to set those that it knows.
grnn_texture grnn_texture_unknown(void);
