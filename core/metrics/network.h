// The statistics by which one network is compared with another; docs/scores.md defines each.
#pragma once

#include "graph/components.h"
#include "metrics/descriptors.h"

enum {
    GRNN_NETWORK_NODES,
    GRNN_NETWORK_EDGES,
    GRNN_NETWORK_MAX_DEGREE,
    GRNN_NETWORK_TRIANGLES,
    GRNN_NETWORK_TRANSITIVITY,
    GRNN_NETWORK_MEAN_CLUSTERING,
    GRNN_NETWORK_ASSORTATIVITY,
    GRNN_NETWORK_MEAN_PATH,
    GRNN_NETWORK_MAX_CORE,
    GRNN_NETWORK_MODULARITY,
    GRNN_NETWORK_COMPONENTS,
    GRNN_NETWORK_LARGEST_COMPONENT,
    GRNN_NETWORK_ISOLATED_NODES,
    GRNN_NETWORK_FOUR_CYCLES,
    GRNN_NETWORK_FOUR_CLIQUES,
    GRNN_NETWORK_MAX_CORE_NODES,
    GRNN_NETWORK_ARCS,
    GRNN_NETWORK_RECIPROCITY,
    GRNN_NETWORK_SAME_LABEL_SHARE,
    GRNN_NETWORK_NEGATIVE_SHARE,
    GRNN_NETWORK_FIGURES,
};

typedef enum {
    GRNN_NETWORK_DEGREES, // these count nodes
    GRNN_NETWORK_IN_DEGREES,
    GRNN_NETWORK_OUT_DEGREES,
    GRNN_NETWORK_CORES,
    GRNN_NETWORK_NODE_LABELS,
    GRNN_NETWORK_EDGE_LABELS, // these count arcs, of which an undirected edge has two
    GRNN_NETWORK_MIXING,      // [tail's label, head's label]
    GRNN_NETWORK_HISTOGRAMS,
} grnn_network_histogram;

enum { GRNN_LEADING_EIGENVALUES = 5 };

typedef struct {
    int64_t *counts;
    int64_t bins; // 0 where the graph has no such attribute
} grnn_histogram;

// NaN stands for what is undefined, or does not apply.
typedef struct {
    double figures[GRNN_NETWORK_FIGURES];
    double eigenvalues[GRNN_LEADING_EIGENVALUES];
    uint64_t estimated; // a bit for each figure
    grnn_histogram histograms[GRNN_NETWORK_HISTOGRAMS];
    grnn_partition communities; // those of the modularity, which the key 0 finds
} grnn_network_statistics;

// `description` is the graph's, whose subgraph counts are then not repeated, or NULL. Near-linear,
// and the same on any number of threads.
grnn_status grnn_network_measure(grnn_network_statistics *statistics, const grnn_graph *graph,
                                 const grnn_schema *schema, const grnn_description *description,
                                 grnn_pool *pool, grnn_progress progress, grnn_error *error);
void grnn_network_statistics_free(grnn_network_statistics *statistics);

// A random graph with the degrees of `graph`, from a fixed seed. Each node keeps its label, and
// each edge has the direction and labels of a random edge of `graph`.
grnn_status grnn_network_baseline(grnn_graph *baseline, const grnn_graph *graph, grnn_error *error);
