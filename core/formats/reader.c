#include "formats/reader.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/memory.h"

bool grnn_name_ends_with(const char *name, const char *ending) {
    size_t length = strlen(name), wanted = strlen(ending);
    if (length >= 3 && strcasecmp(name + length - 3, ".gz") == 0)
        length -= 3;
    return length >= wanted && strncasecmp(name + length - wanted, ending, wanted) == 0;
}

static grnn_status fail_limit(const grnn_importer *importer, const char *what, grnn_error *error) {
    return GRNN_FAIL(error, GRNN_TOO_LARGE, "the file has more %s than the limit of %jd", what,
                     importer->request->limits.edges);
}

grnn_status grnn_importer_check(const grnn_importer *importer, int64_t nodes, int64_t listed_edges,
                                grnn_error *error) {
    int64_t limit = importer->request->limits.edges;
    if (nodes > limit - importer->nodes)
        return fail_limit(importer, "nodes", error);
    if (nodes > INT32_MAX - 2)
        return GRNN_FAIL(error, GRNN_TOO_LARGE, "a graph can have at most %d nodes", INT32_MAX - 2);
    return (listed_edges + 1) / 2 > limit - importer->edges ? fail_limit(importer, "edges", error)
                                                            : GRNN_OK;
}

static int compare_nodes(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static grnn_status count_mutual(grnn_importer *importer, const grnn_graph *graph,
                                const grnn_edge *edges, int64_t count, grnn_error *error) {
    GRNN_AUTO_FREE uint8_t *directions = NULL; // two bits, at the lower end's entry for the edge
    GRNN_ALLOCATE(directions, 2 * graph->edges, error);
    for (int64_t i = 0; i < count; i++) {
        int32_t low = GRNN_MIN(edges[i].u, edges[i].v), high = GRNN_MAX(edges[i].u, edges[i].v);
        const int32_t *entry = bsearch(&high, grnn_graph_neighbors(graph, low),
                                       grnn_graph_degree(graph, low), sizeof high, compare_nodes);
        if (entry)
            directions[entry - graph->neighbors] |= low == edges[i].u ? 1 : 2;
    }
    for (int64_t i = 0; i < 2 * graph->edges; i++)
        importer->mutual_edges += directions[i] == 3;
    return GRNN_OK;
}

grnn_status grnn_importer_add(grnn_importer *importer, int64_t nodes, const grnn_edge *edges,
                              int64_t count, grnn_error *error) {
    int64_t charged = GRNN_MAX(nodes, 1); // an empty graph takes memory too
    GRNN_TRY(grnn_importer_check(importer, charged, count, error));
    GRNN_AUTO(grnn_graph) graph = {0};
    GRNN_TRY(grnn_graph_build(&graph, (int32_t)nodes, edges, count, error));
    importer->nodes += charged;
    importer->edges += graph.edges;
    if (importer->edges > importer->request->limits.edges)
        return fail_limit(importer, "edges", error);

    int64_t loops = 0;
    for (int64_t i = 0; i < count; i++)
        loops += edges[i].u == edges[i].v;
    int64_t repeats = count - loops - graph.edges;
    importer->result->self_loops_dropped += loops;
    importer->result->duplicates_merged += repeats;
    if (100 * repeats > graph.edges) // fewer could not make the file look directed
        GRNN_TRY(count_mutual(importer, &graph, edges, count, error));
    return grnn_collection_add(&importer->result->collection, &graph, error);
}

grnn_status grnn_membership_add(grnn_membership *partition, int32_t graph, grnn_error *error) {
    GRNN_RESERVE(partition->graph_of, partition->capacity, partition->nodes + 1, error);
    partition->graph_of[partition->nodes++] = graph;
    partition->graphs = GRNN_MAX(partition->graphs, graph + 1);
    return GRNN_OK;
}

void grnn_membership_free(grnn_membership *partition) {
    free(partition->graph_of);
    *partition = (grnn_membership){0};
}

grnn_status grnn_importer_add_parts(grnn_importer *importer, const grnn_membership *partition,
                                    const grnn_edges *edges, grnn_error *error) {
    const int32_t *graph_of = partition->graph_of;
    GRNN_AUTO_FREE int32_t *sizes = NULL, *local = NULL;
    GRNN_AUTO_FREE int64_t *next = NULL;
    GRNN_AUTO_FREE grnn_edge *sorted = NULL;
    GRNN_ALLOCATE(sizes, partition->graphs, error);
    GRNN_ALLOCATE(local, partition->nodes, error);
    GRNN_ALLOCATE(next, partition->graphs + 1, error);
    GRNN_ALLOCATE(sorted, edges->count, error);
    for (int64_t node = 0; node < partition->nodes; node++)
        local[node] = sizes[graph_of[node]]++;
    for (int64_t i = 0; i < edges->count; i++)
        next[graph_of[edges->items[i].u] + 1]++;
    for (int32_t graph = 0; graph < partition->graphs; graph++)
        next[graph + 1] += next[graph];
    for (int64_t i = 0; i < edges->count; i++) {
        grnn_edge edge = edges->items[i];
        sorted[next[graph_of[edge.u]]++] = (grnn_edge){local[edge.u], local[edge.v]};
    }
    for (int32_t graph = 0; graph < partition->graphs; graph++) {
        int64_t start = graph ? next[graph - 1] : 0;
        GRNN_TRY(
            grnn_importer_add(importer, sizes[graph], sorted + start, next[graph] - start, error));
    }
    return GRNN_OK;
}

void grnn_importer_note(grnn_importer *importer, const char *format, ...) {
    grnn_error note;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    grnn_error_set(&note, GRNN_OK, "", 0, "%s", note.message); // makes it printable UTF-8
    if (!importer->result->notes)
        importer->result->notes = json_array();
    json_array_append_new(importer->result->notes, json_string(note.message));
}

void grnn_name_list_add(grnn_name_list *list, const char *name) {
    size_t used = strlen(list->text);
    if (grnn_name_ends_with(list->text, ", ..."))
        return;
    bool fits = used + strlen(name) + sizeof ", , ..." <= sizeof list->text;
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "",
             fits ? name : "...");
}

grnn_status grnn_blame_member(grnn_status status, const grnn_member *member, grnn_error *error) {
    if (status != GRNN_BAD_DATA)
        return status;
    int64_t line = error->line;
    grnn_error_set(error, status, "", 0, "%s: %s", member->name, error->message);
    error->line = line;
    return status;
}
