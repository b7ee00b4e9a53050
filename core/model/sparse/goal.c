// Turns a component into a goal. Training and sampling blur it alike, by less than chance would
// in a graph of that size. An exact goal would name its graph, which the networks would learn by
// heart; and they would twist a walk's last nodes to meet it to the edge.
#include <math.h>

#include "base/memory.h"
#include "model/sparse/sparse.h"

// In standard deviations of a count.
#define SLACK 0.6
#define DEGREE_BLUR 0.4
#define CLUSTERING_BLUR 0.1

// With mean 0 and variance 1.
static double draw_noise(grnn_random *random) {
    double first = grnn_random_unit(random);
    return sqrt(6) * (first - grnn_random_unit(random));
}

// The edges are a ceiling, so a total only rises. Zero stays zero: that is what keeps trees trees.
static double add_slack(double total, grnn_random *random) {
    double slack = SLACK * sqrt(total) * grnn_random_unit(random);
    return total > 0 ? floor(total + slack + grnn_random_unit(random)) : 0;
}

static grnn_style blur_style(grnn_style style, int32_t nodes, grnn_random *random) {
    enum { SHARES = GRNN_COUNT(style.by_clustering) + GRNN_COUNT(style.by_triangles) };
    for (int i = 0; i < GRNN_STYLE_FEATURES; i++) {
        double variance = i < SHARES ? fmax(0, style.all[i] * (1 - style.all[i])) : 1;
        style.all[i] += (float)(draw_noise(random) * sqrt((variance + 0.01) / nodes));
    }
    return style;
}

// Cycles are what scales, not edges, so that a tree's goal is a tree's at any size.
grnn_goal grnn_sparse_goal(const grnn_sparse *sparse, int64_t index, int32_t nodes, uint64_t key) {
    const grnn_component *like = &sparse->components[index];
    grnn_random random = {key, 0};
    double scale = (double)nodes / like->nodes;
    double cycles = add_slack(scale * (double)(like->edges - like->nodes + 1), &random);
    double triangles = add_slack(scale * (double)like->triangles, &random);
    if (!grnn_sparse_sees_profile(sparse)) { // only a bound on memory is left
        cycles = 3 * (cycles + nodes);
        triangles = INFINITY;
    }
    grnn_goal goal = {nodes, .bins = sparse->header.bins};
    goal.edges = nodes - 1 + (int64_t)fmin(cycles, (nodes - 1.0) * (nodes - 2.0) / 2);
    goal.triangles = (int64_t)fmin(triangles, 0x1p62);
    goal.clustering =
        scale * like->clustering * (1 + draw_noise(&random) * CLUSTERING_BLUR / sqrt(nodes));
    goal.style = blur_style(like->style, like->nodes, &random);
    for (int64_t i = like->first_run; i < like->first_run + like->runs; i++) {
        double count = scale * sparse->runs[i].nodes;
        goal.degrees[sparse->runs[i].bin] =
            (float)fmax(0, count + draw_noise(&random) * DEGREE_BLUR * sqrt(count));
    }
    return goal;
}
