#include "graph/components.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void grnn_partition_free(grnn_partition *partition) {
    free(partition->of);
    free(partition->sizes);
    *partition = (grnn_partition){0};
}

int32_t grnn_partition_largest(const grnn_partition *partition) {
    int32_t largest = 0;
    for (int32_t i = 1; i < partition->count; i++)
        largest = partition->sizes[i] > partition->sizes[largest] ? i : largest;
    return largest;
}

// `groups` and `sides` may be NULL.
static grnn_status flood(grnn_partition *found, const grnn_graph *graph, const int32_t *groups,
                         uint8_t *sides, grnn_error *error) {
    GRNN_AUTO_FREE int32_t *queue = NULL;
    GRNN_ALLOCATE(queue, graph->nodes, error);
    *found = (grnn_partition){0};
    GRNN_ALLOCATE(found->of, graph->nodes, error);
    GRNN_ALLOCATE(found->sizes, graph->nodes, error);
    memset(found->of, -1, graph->nodes * sizeof *found->of);
    for (int32_t root = 0; root < graph->nodes; root++) {
        if (found->of[root] >= 0)
            continue;
        int32_t size = 0;
        found->of[queue[size++] = root] = found->count;
        for (int32_t next = 0; next < size; next++)
            for (int64_t u = queue[next], i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
                int32_t v = graph->neighbors[i];
                if (found->of[v] >= 0 || (groups && groups[v] != groups[u]))
                    continue;
                found->of[queue[size++] = v] = found->count;
                if (sides)
                    sides[v] = !sides[u];
            }
        found->sizes[found->count++] = size;
    }
    return GRNN_OK;
}

grnn_status grnn_components_find(grnn_partition *components, const grnn_graph *graph,
                                 const int32_t *groups, grnn_error *error) {
    return flood(components, graph, groups, NULL, error);
}

grnn_status grnn_sides_find(uint8_t *sides, bool *is_bipartite, const grnn_graph *graph,
                            grnn_error *error) {
    memset(sides, 0, graph->nodes);
    GRNN_AUTO(grnn_partition) components = {0};
    GRNN_TRY(flood(&components, graph, NULL, sides, error));
    *is_bipartite = true;
    for (int32_t u = 0; u < graph->nodes && *is_bipartite; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            *is_bipartite &= sides[graph->neighbors[i]] != sides[u];
    return GRNN_OK;
}

grnn_status grnn_subgraphs_build(grnn_graph *subgraphs, const grnn_partition *partition,
                                 const grnn_graph *graph, grnn_error *error) {
    const int32_t *groups = partition->of;
    GRNN_AUTO_FREE int32_t *names = NULL;
    GRNN_ALLOCATE(names, graph->nodes, error);
    for (int32_t u = 0; u < graph->nodes; u++) {
        if (groups[u] < 0)
            continue;
        names[u] = subgraphs[groups[u]].nodes++;
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            subgraphs[groups[u]].edges +=
                graph->neighbors[i] < u && groups[graph->neighbors[i]] == groups[u];
    }
    for (grnn_graph *part = subgraphs; part < subgraphs + partition->count; part++) {
        GRNN_ALLOCATE(part->offsets, (int64_t)part->nodes + 1, error);
        GRNN_ALLOCATE(part->neighbors, 2 * part->edges, error);
    }
    for (int32_t u = 0; u < graph->nodes; u++) {
        if (groups[u] < 0)
            continue;
        grnn_graph *part = &subgraphs[groups[u]];
        int64_t used = part->offsets[names[u]];
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            if (groups[graph->neighbors[i]] == groups[u])
                part->neighbors[used++] = names[graph->neighbors[i]];
        part->offsets[names[u] + 1] = used;
    }
    return GRNN_OK;
}
