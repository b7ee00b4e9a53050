#include "graph/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

bool grnn_graph_has_edge(const grnn_graph *graph, int32_t u, int32_t v) {
    int64_t low = graph->offsets[u], high = graph->offsets[u + 1];
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (graph->neighbors[middle] == v)
            return true;
        if (graph->neighbors[middle] < v)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

grnn_status grnn_edges_add(grnn_edges *edges, int32_t u, int32_t v, grnn_error *error) {
    GRNN_RESERVE(edges->items, edges->capacity, edges->count + 1, error);
    edges->items[edges->count++] = (grnn_edge){u, v};
    return GRNN_OK;
}

void grnn_edges_free(grnn_edges *edges) {
    free(edges->items);
    *edges = (grnn_edges){0};
}

static void merge_repeats(grnn_graph *graph) {
    int64_t kept = 0, start = 0;
    for (int32_t node = 0; node < graph->nodes; node++) {
        int64_t end = graph->offsets[node + 1];
        for (int64_t i = start; i < end; i++)
            if (i == start || graph->neighbors[i] != graph->neighbors[kept - 1])
                graph->neighbors[kept++] = graph->neighbors[i];
        start = end;
        graph->offsets[node + 1] = kept;
    }
    graph->edges = kept / 2;
}

grnn_status grnn_graph_build(grnn_graph *graph, int32_t nodes, const grnn_edge *edges,
                             int64_t count, grnn_error *error) {
    *graph = (grnn_graph){.nodes = nodes};
    GRNN_ALLOCATE(graph->offsets, (int64_t)nodes + 1, error);
    int64_t *offsets = graph->offsets;
    for (int64_t i = 0; i < count; i++)
        if (edges[i].u != edges[i].v) {
            offsets[edges[i].u + 1]++;
            offsets[edges[i].v + 1]++;
        }
    for (int32_t node = 0; node < nodes; node++)
        offsets[node + 1] += offsets[node];

    GRNN_AUTO_FREE int64_t *next = NULL;
    GRNN_AUTO_FREE int32_t *unsorted = NULL;
    GRNN_ALLOCATE(next, nodes, error);
    GRNN_ALLOCATE(unsorted, offsets[nodes], error);
    GRNN_ALLOCATE(graph->neighbors, offsets[nodes], error);
    memcpy(next, offsets, nodes * sizeof *next);
    for (int64_t i = 0; i < count; i++)
        if (edges[i].u != edges[i].v) {
            unsorted[next[edges[i].u]++] = edges[i].v;
            unsorted[next[edges[i].v]++] = edges[i].u;
        }
    // The matrix is symmetric, so transposing it changes nothing but sorts every list.
    memcpy(next, offsets, nodes * sizeof *next);
    for (int32_t node = 0; node < nodes; node++)
        for (int64_t i = offsets[node]; i < offsets[node + 1]; i++)
            graph->neighbors[next[unsorted[i]]++] = node;
    merge_repeats(graph);
    return GRNN_OK;
}

grnn_status grnn_graph_build_shuffled(grnn_graph *graph, int32_t nodes, grnn_edges *edges,
                                      grnn_random *random, grnn_error *error) {
    GRNN_AUTO_FREE int32_t *name = NULL;
    GRNN_ALLOCATE(name, nodes, error);
    grnn_random_permutation(random, name, nodes);
    for (int64_t i = 0; i < edges->count; i++)
        edges->items[i] = (grnn_edge){name[edges->items[i].u], name[edges->items[i].v]};
    return grnn_graph_build(graph, nodes, edges->items, edges->count, error);
}

void grnn_graph_free(grnn_graph *graph) {
    free(graph->offsets);
    free(graph->neighbors);
    *graph = (grnn_graph){0};
}

grnn_status grnn_collection_add(grnn_collection *collection, grnn_graph *graph, grnn_error *error) {
    GRNN_RESERVE(collection->graphs, collection->capacity, collection->count + 1, error);
    collection->graphs[collection->count++] = *graph;
    *graph = (grnn_graph){0};
    return GRNN_OK;
}

void grnn_collection_free(grnn_collection *collection) {
    for (int64_t i = 0; i < collection->count; i++)
        grnn_graph_free(&collection->graphs[i]);
    free(collection->graphs);
    *collection = (grnn_collection){0};
}

grnn_collection_size grnn_collection_measure(const grnn_collection *collection) {
    grnn_collection_size size = {.least_nodes = collection->count ? INT32_MAX : 0};
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        size.nodes += graph->nodes;
        size.edges += graph->edges;
        size.least_nodes = GRNN_MIN(size.least_nodes, graph->nodes);
        size.most_nodes = GRNN_MAX(size.most_nodes, graph->nodes);
    }
    return size;
}
