// Breadth-first searches from 64 sources at once, a bit each. In a small world they share nearly
// all of their work, and elsewhere they cost no more than they would apart.
#include "graph/paths.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { LANES = 64 };

typedef struct {
    const grnn_graph *graph;
    uint64_t *seen, *front, *arriving; // [nodes]: the sources so far, at this distance, at the next
    int32_t *level, *next;             // [nodes]: where `front` and `arriving` are not zero
} searches;

static void searches_free(searches *work) {
    free(work->seen);
    free(work->front);
    free(work->arriving);
    free(work->level);
    free(work->next);
}

// Both take a step and count the nodes reached. Pushing costs the level's edges alone.
static int32_t push(searches *work, int32_t count) {
    const grnn_graph *graph = work->graph;
    int32_t reached = 0;
    for (int32_t k = 0; k < count; k++) {
        int32_t u = work->level[k];
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            int32_t v = graph->neighbors[i];
            uint64_t fresh = work->front[u] & ~work->seen[v];
            if (fresh && !work->arriving[v])
                work->next[reached++] = v;
            work->arriving[v] |= fresh;
        }
    }
    return reached;
}

// Pulling reads the whole graph, but in order and without a branch to mispredict.
static int32_t pull(searches *work) {
    const grnn_graph *graph = work->graph;
    int32_t reached = 0;
    for (int32_t u = 0; u < graph->nodes; u++) {
        if (work->seen[u] == UINT64_MAX)
            continue;
        uint64_t around = 0;
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            around |= work->front[graph->neighbors[i]];
        if ((work->arriving[u] = around & ~work->seen[u]))
            work->next[reached++] = u;
    }
    return reached;
}

static double sum_distances(searches *work, const int32_t *sources, int32_t count) {
    const grnn_graph *graph = work->graph;
    memset(work->seen, 0, graph->nodes * sizeof *work->seen);
    for (int32_t k = 0; k < count; k++)
        work->arriving[work->next[k] = sources[k]] = UINT64_C(1) << k;
    double sum = 0;
    for (int32_t distance = 0; count > 0; distance++) {
        int64_t pairs = 0, ends = 0;
        for (int32_t k = 0; k < count; k++) {
            int32_t u = work->level[k] = work->next[k];
            work->seen[u] |= work->front[u] = work->arriving[u];
            work->arriving[u] = 0;
            pairs += __builtin_popcountll(work->front[u]);
            ends += grnn_graph_degree(graph, u);
        }
        sum += (double)pairs * distance;
        int32_t reached = 4 * ends > graph->edges + graph->nodes ? pull(work) : push(work, count);
        for (int32_t k = 0; k < count; k++)
            work->front[work->level[k]] = 0;
        count = reached;
    }
    return sum;
}

grnn_status grnn_mean_path(double *mean, const grnn_graph *graph, const grnn_partition *components,
                           int64_t sources, grnn_error *error) {
    int32_t component = grnn_partition_largest(components);
    GRNN_AUTO(searches) work = {.graph = graph};
    GRNN_AUTO_FREE int32_t *members = NULL;
    GRNN_ALLOCATE(members, components->sizes[component], error);
    GRNN_ALLOCATE(work.seen, graph->nodes, error);
    GRNN_ALLOCATE(work.front, graph->nodes, error);
    GRNN_ALLOCATE(work.arriving, graph->nodes, error);
    GRNN_ALLOCATE(work.level, graph->nodes, error);
    GRNN_ALLOCATE(work.next, graph->nodes, error);
    int32_t count = 0;
    for (int32_t u = 0; u < graph->nodes; u++)
        if (components->of[u] == component)
            members[count++] = u;
    grnn_random random = grnn_random_stream(2, GRNN_STREAM_SCORE, 0);
    grnn_random_shuffle(&random, members, count);

    sources = GRNN_MIN(sources, count);
    double sum = 0;
    for (int32_t first = 0; first < sources; first += LANES)
        sum += sum_distances(&work, members + first, (int32_t)GRNN_MIN(LANES, sources - first));
    *mean = sum / (double)sources / (count - 1);

    return GRNN_OK;
}
