// Turns a component into a goal. Training and sampling blur it alike, by less than chance would
// in a graph of that size. An exact goal would name its graph, which the networks would learn by
// heart; and they would twist a walk's last nodes to meet it to the edge. A finished model's
// components are themselves blurred first, once, so that its file holds no exact one.
#include <math.h>

#include "base/memory.h"
#include "model/smooth.h"
#include "model/sparse/round.h"

// In standard deviations of a count.
#define SLACK 0.6
#define DEGREE_BLUR 0.4
#define CLUSTERING_BLUR 0.1

// A stored style is blurred as if its component had this many times the nodes.
#define STORED_STYLE_CALM 4.0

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

static grnn_style blur_style(grnn_style style, double nodes, grnn_random *random) {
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

// Scales the runs to `nodes`, and has neighbouring bins trade a few. No run empties.
static void smooth_degrees(grnn_degree_run *runs, const grnn_component *like, int32_t nodes,
                           grnn_random *random) {
    for (int32_t total = like->nodes; total != nodes;) {
        grnn_degree_run *run = runs;
        for (int64_t rank = grnn_random_below(random, total); rank >= run->nodes; run++)
            rank -= run->nodes;
        int32_t step = total < nodes ? 1 : -(run->nodes > 1);
        run->nodes += step;
        total += step;
    }
    for (grnn_degree_run *run = runs; run + 1 < runs + like->runs; run++) {
        if (run[1].bin != run[0].bin + 1)
            continue;
        int32_t both = run[0].nodes + run[1].nodes, fewer = run[1].nodes < run[0].nodes;
        run[fewer].nodes = (int32_t)grnn_count_blur(run[fewer].nodes, both - 1, random);
        run[!fewer].nodes = both - run[fewer].nodes;
    }
}

// Triangles follow the cycles, since the two are nearly one number in a mesh.
static void smooth_component(grnn_sparse *sparse, grnn_component *component, int32_t nodes,
                             bool keeps_edges, grnn_random *random) {
    const grnn_component like = *component;
    double scale = (double)nodes / like.nodes, cycles = (double)(like.edges - like.nodes + 1);
    int64_t blurred =
        keeps_edges ? (int64_t)cycles
                    : grnn_count_blur(scale * cycles, (nodes - 1LL) * (nodes - 2) / 2, random);
    component->nodes = nodes;
    component->edges = nodes - 1 + blurred;
    component->triangles = grnn_count_blur(
        (double)like.triangles * (double)blurred / fmax(cycles, 1), INT64_MAX, random);
    component->clustering *= scale * (1 + draw_noise(random) * CLUSTERING_BLUR / sqrt(nodes));
    component->style = blur_style(like.style, STORED_STYLE_CALM * like.nodes, random);
    smooth_degrees(sparse->runs + like.first_run, &like, nodes, random);
}

// A graph's largest component takes the change in its size.
grnn_status grnn_sparse_smooth(grnn_model *model, const bool *is_common, grnn_random *random,
                               grnn_error *error) {
    grnn_sparse *sparse = model->details;
    for (int64_t i = 0; i < model->profile_count; i++) {
        grnn_profile *size = &model->profiles[i];
        grnn_component *component = sparse->components + sparse->first_component[i];
        grnn_component *end = sparse->components + sparse->first_component[i + 1];
        for (int32_t spread = is_common[i] ? 0 : sparse->size_spreads[i];
             component < end && component->nodes >= GRNN_FEWEST_WALKED; component++, spread = 0) {
            int64_t room = GRNN_MIN(component->nodes / 10, component->nodes - component->runs);
            grnn_profile rest = {size->nodes - component->nodes, size->edges - component->edges};
            int64_t nodes = grnn_size_stray(component->nodes, GRNN_MIN(spread, room), random);
            smooth_component(sparse, component, (int32_t)nodes, is_common[i], random);
            *size = (grnn_profile){rest.nodes + nodes, rest.edges + component->edges};
        }
    }
    return grnn_size_spreads_find(sparse->size_spreads, model, error);
}
