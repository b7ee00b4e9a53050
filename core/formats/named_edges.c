#include "formats/named_edges.h"

#include "base/memory.h"
#include "formats/row.h"

enum { MOST_STRAY_WORDS = 5 };

static bool is_word(grnn_span id) {
    for (int64_t i = 0; i < id.length; i++)
        if (grnn_is_digit(id.at[i]))
            return false;
    return true;
}

void grnn_id_tally_add(grnn_id_tally *tally, grnn_span id, int64_t line) {
    tally->numbers += grnn_is_number(id);
    if (is_word(id) && tally->words++ == 0)
        tally->line_of_first_word = line;
}

grnn_status grnn_id_tally_check(const grnn_id_tally *tally, grnn_error *error) {
    if (tally->words == 0 || tally->words > GRNN_MIN(tally->numbers, MOST_STRAY_WORDS))
        return GRNN_OK;
    return GRNN_FAIL_LINE(error, tally->line_of_first_word,
                          "a word stands in a column of numbers, as in a row of units, names or "
                          "totals" GRNN_IF_IT_IS_AN_ID);
}

static bool is_one_of(const char *const *words, grnn_span id) {
    for (; *words; words++)
        if (**words == *id.at && grnn_span_equals((grnn_span){*words, (int64_t)strlen(*words)}, id))
            return true;
    return false;
}

// What a field more likely is than an id, or NULL.
static const char *doubt_of(const grnn_named_edge *edge, int end) {
    static const char *const missing[] = {"NA",  "N/A", "<NA>", "NULL", "null",
                                          "\\N", "NaN", "nan",  "None", NULL};
    static const char *const totals[] = {
        "Total", "total", "TOTAL", "Total:", "Totals", "Grand Total", "Sum", NULL};
    if (is_one_of(missing, edge->ends[end]))
        return "an end is a mark for a missing value";
    bool is_total = end == 0 && is_one_of(totals, edge->ends[0]) && grnn_is_number(edge->ends[1]);
    return is_total ? "this looks like a row of totals" : NULL;
}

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
    const char *doubt = doubt_of(edge, end);
    if (doubt && !named->importer->request->options.literal_ids)
        return GRNN_FAIL_LINE(error, edge->line, "%s" GRNN_IF_IT_IS_AN_ID, doubt);
    grnn_id_tally_add(&named->tallies[end], edge->ends[end], edge->line);
    GRNN_TRY(grnn_importer_check(named->importer, named->ids.count, 0, error));
    return named->has_graphs ? grnn_membership_add(&named->partition, edge->graph, error) : GRNN_OK;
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

grnn_status grnn_named_edges_count_apart(const grnn_named_edges *named, int64_t *count,
                                         bool *is_first, grnn_error *error) {
    const grnn_edge *edges = named->edges.items;
    GRNN_AUTO_FREE int64_t *mentions = NULL;
    GRNN_ALLOCATE(mentions, named->ids.count, error);
    for (int64_t i = 0; i < named->edges.count; i++)
        mentions[edges[i].u]++, mentions[edges[i].v]++;
    *count = 0;
    for (int64_t i = named->edges.count - 1; i >= 0; i--) {
        *is_first = mentions[edges[i].u] == 1 && mentions[edges[i].v] == 1;
        *count += *is_first;
    }
    return GRNN_OK;
}

void grnn_named_edges_drop_first(grnn_named_edges *named) {
    grnn_edge *edges = named->edges.items;
    for (int64_t i = 1; i < named->edges.count; i++)
        edges[i - 1] = (grnn_edge){edges[i].u - 2, edges[i].v - 2};
    named->edges.count--;
    named->ids.count -= 2;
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
    grnn_membership_free(&named->partition);
    return GRNN_OK;
}

void grnn_named_edges_free(grnn_named_edges *named) {
    grnn_ids_free(&named->ids);
    grnn_edges_free(&named->edges);
    grnn_membership_free(&named->partition);
}
