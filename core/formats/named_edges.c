#include "formats/named_edges.h"

#include "base/memory.h"

// Why a field cannot be the id that was meant, or NULL.
static const char *fault_of(grnn_span id) {
    if (memchr(id.at, '\n', id.length))
        return "an id runs over several lines; close or remove its quote";
    if (*id.at == '#' && grnn_span_matches("#@(N/A|NAME\\?|@(REF|VALUE|NUM|NULL|DIV/0)!)", id))
        return "a spreadsheet's error value stands for an id; correct or remove the line";
    if (memmem(id.at, id.length, "E+", 2) &&
        grnn_span_matches("[1-9]?([.,]+([0-9]))E+[0-9][0-9]", id))
        return "a spreadsheet has rounded an id to E notation; save the column as text";
    if (memmem(id.at, id.length, " #", 2) && grnn_span_matches("+([0-9])+( )# *", id))
        return "a comment follows an id; move it to a line of its own";
    return NULL;
}

static int32_t scope_of(const grnn_named_edges *named, const grnn_named_edge *edge, int end) {
    return named->is_bipartite && end ? ~edge->graph : edge->graph;
}

static grnn_status number_end(grnn_named_edges *named, const grnn_named_edge *edge, int end,
                              int32_t *node, grnn_error *error) {
    int32_t known = named->ids.count;
    GRNN_TRY(
        grnn_ids_number(&named->ids, scope_of(named, edge, end), edge->ends[end], node, error));
    if (named->ids.count == known)
        return GRNN_OK;
    const char *fault = fault_of(edge->ends[end]);
    if (fault)
        return GRNN_FAIL_LINE(error, edge->line, "%s", fault);
    GRNN_TRY(grnn_importer_check(named->importer, named->ids.count, 0, error));
    return named->has_graphs ? grnn_partition_add(&named->partition, edge->graph, error) : GRNN_OK;
}

static grnn_status add_now(grnn_named_edges *named, const grnn_named_edge *edge,
                           grnn_error *error) {
    int32_t u, v;
    GRNN_TRY(number_end(named, edge, 0, &u, error));
    if (edge->ends[1].length == 0)
        return GRNN_OK;
    GRNN_TRY(number_end(named, edge, 1, &v, error));
    return grnn_edges_add(&named->edges, u, v, error);
}

grnn_status grnn_named_edges_flush(grnn_named_edges *named, grnn_error *error) {
    for (int i = 0; i < named->pending_count; i++)
        GRNN_TRY(add_now(named, &named->pending[i], error));
    named->pending_count = 0;
    return grnn_importer_check(named->importer, 0, named->edges.count, error);
}

grnn_status grnn_named_edges_add(grnn_named_edges *named, const grnn_named_edge *edge,
                                 grnn_error *error) {
    bool fits = GRNN_MAX(edge->ends[0].length, edge->ends[1].length) <=
                (int64_t)sizeof named->pending_text[0][0];
    if (!fits || named->pending_count == GRNN_PENDING_EDGES)
        GRNN_TRY(grnn_named_edges_flush(named, error));
    if (!fits)
        return add_now(named, edge, error);
    int place = named->pending_count++;
    named->pending[place] = *edge;
    for (int end = 0; end < 2 && edge->ends[end].length; end++) {
        grnn_span id = edge->ends[end];
        grnn_ids_prefetch(&named->ids, scope_of(named, edge, end), id);
        named->pending[place].ends[end].at =
            memmove(named->pending_text[place][end], id.at, id.length);
    }
    return GRNN_OK;
}

grnn_status grnn_named_edges_finish(grnn_named_edges *named, int64_t declared_nodes,
                                    grnn_error *error) {
    GRNN_TRY(grnn_named_edges_flush(named, error));
    int64_t nodes = GRNN_MAX(named->ids.count, declared_nodes);
    grnn_ids_free(&named->ids); // before the graph is built, to lower the peak
    if (named->has_graphs)
        GRNN_TRY(grnn_importer_add_parts(named->importer, &named->partition, &named->edges, error));
    else if (nodes > 0 || declared_nodes == 0)
        GRNN_TRY(grnn_importer_add(named->importer, nodes, named->edges.items, named->edges.count,
                                   error));
    named->edges.count = 0;
    grnn_partition_free(&named->partition);
    return GRNN_OK;
}

void grnn_named_edges_free(grnn_named_edges *named) {
    grnn_ids_free(&named->ids);
    grnn_edges_free(&named->edges);
    grnn_partition_free(&named->partition);
}
