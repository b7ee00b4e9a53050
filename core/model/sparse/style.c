// A component's style: shares and correlations that do not depend on its size. They tell one kind
// of graph in a collection from another, which a walk could otherwise only guess as it went.
#include <math.h>

#include "base/memory.h"

#include "model/sparse/walk.h"

typedef struct {
    double count, x, y, xx, yy, xy;
} moments;

static void observe(moments *m, double x, double y) {
    *m = (moments){m->count + 1, m->x + x, m->y + y, m->xx + x * x, m->yy + y * y, m->xy + x * y};
}

// Zero where either side hardly varies.
static float correlate(const moments *m) {
    double n = fmax(m->count, 1), x = m->x / n, y = m->y / n;
    double spread = (m->xx / n - x * x) * (m->yy / n - y * y);
    return spread > 1e-9 ? (float)((m->xy / n - x * y) / sqrt(spread)) : 0;
}

grnn_style grnn_walk_style(const grnn_walk *walk) {
    grnn_style style = {0};
    int64_t by_clustering[GRNN_COUNT(style.by_clustering)] = {0};
    int64_t by_triangles[GRNN_COUNT(style.by_triangles)] = {0};
    moments ends = {0}, nodes = {0};
    for (const grnn_walk_node *node = walk->nodes; node < walk->nodes + walk->goal.nodes; node++) {
        double clustering = (double)node->triangles * grnn_clustering_step(node->links);
        float size = grnn_size_of((float)node->links);
        by_clustering[(int)ceil(clustering * (GRNN_COUNT(by_clustering) - 2) - 1e-9) +
                      (clustering > 0.999)]++;
        observe(&nodes, size, clustering);
        for (int64_t i = node->first_link; i < node->first_link + node->links; i++) {
            by_triangles[GRNN_MIN(walk->links[i].triangles, GRNN_COUNT(by_triangles) - 1)]++;
            observe(&ends, size, grnn_size_of((float)walk->nodes[walk->links[i].node].links));
        }
    }
    for (int i = 0; i < GRNN_COUNT(by_clustering); i++)
        style.by_clustering[i] = (float)((double)by_clustering[i] / nodes.count);
    for (int i = 0; i < GRNN_COUNT(by_triangles); i++)
        style.by_triangles[i] = (float)((double)by_triangles[i] / fmax(ends.count, 1));
    style.assortativity = correlate(&ends);
    style.clustering_by_degree = correlate(&nodes);
    return style;
}
