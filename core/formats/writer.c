#include "formats/writer.h"

#include <string.h>

#include "base/memory.h"

// Writers put an attribute's name beside their own keys and columns.
static bool is_reserved(const char *name, bool is_of_edges) {
    static const char *const names[] = {"source", "target",      "key",     "id",
                                        "graph",  "graph_index", "graph_id"};
    for (int i = is_of_edges ? 0 : 3; i < GRNN_COUNT(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static void spell_set(grnn_spelled_labels *spelled, const grnn_label_set *set, bool is_of_edges,
                      grnn_speller *spell, const char *missing) {
    spell(is_reserved(set->name, is_of_edges) ? "label" : set->name, spelled->name);
    for (int32_t i = 0; i < set->count; i++)
        if (!set->values[i].text[0])
            snprintf(spelled->values[i], sizeof(grnn_spelling), "%s", missing);
        else if (set->is_weight)
            snprintf(spelled->values[i], sizeof(grnn_spelling), "%.15g", set->values[i].number);
        else
            spell(set->values[i].text, spelled->values[i]);
}

void grnn_writing_spell(grnn_writing *writing, grnn_speller *spell, const char *missing) {
    const grnn_schema *schema = &writing->collection->schema;
    spell_set(&writing->node_labels, &schema->node_labels, false, spell, missing);
    spell_set(&writing->edge_labels, &schema->edge_labels, true, spell, missing);
}

void grnn_spell_xml(const char *text, grnn_spelling spelling) {
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            spelling += sprintf(spelling, "&#%d;", *text);
        else
            *spelling++ = *text;
    *spelling = '\0';
}

// Markup is escaped too, as JSON is often pasted into a page.
void grnn_spell_json(const char *text, grnn_spelling spelling) {
    *spelling++ = '"';
    for (; *text; text++)
        if (strchr("\\\"<>&", *text))
            spelling += sprintf(spelling, "\\u%04x", *text);
        else
            *spelling++ = *text;
    memcpy(spelling, "\"", 2);
}

static void put_text(const char *text, FILE *stream) {
    while (*text)
        putc_unlocked(*text++, stream);
}

// Several times faster than printf, which would be most of an export's time.
static void put_number(uint64_t number, FILE *stream) {
    char digits[21] = {0}, *at = digits + 20;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    put_text(at, stream);
}

typedef struct {
    int32_t u, v;
    uint16_t arc;
} item;

static void put_variable(const grnn_writing *writing, char name, item what) {
    const uint16_t *labels = writing->collection->graphs[writing->graph].node_labels;
    if (name == 'u' || name == 'v')
        put_number(writing->first_node + (name == 'u' ? what.u : what.v), writing->stream);
    else if (name == 'a' || name == 'b')
        put_text(writing->node_labels.values[labels[name == 'a' ? what.u : what.v]],
                 writing->stream);
    else if (name == 'l')
        put_text(writing->edge_labels.values[what.arc], writing->stream);
    else if (name == 'N' || name == 'E')
        put_text(name == 'N' ? writing->node_labels.name : writing->edge_labels.name,
                 writing->stream);
    else
        put_number(name == 'i' ? writing->edge : writing->graph, writing->stream);
}

static void put_part(const grnn_writing *writing, const char *part, item what) {
    for (; part && *part; part++)
        if (*part == '$')
            put_variable(writing, *++part, what);
        else
            putc_unlocked(*part, writing->stream);
}

static void put_item(grnn_writing *writing, const grnn_pattern *pattern, item what,
                     bool has_label) {
    put_part(writing, writing->needs_separator ? pattern->separator : NULL, what);
    put_part(writing, pattern->start, what);
    put_part(writing, has_label ? pattern->label : NULL, what);
    put_part(writing, writing->collection->count > 1 ? pattern->graph : NULL, what);
    put_part(writing, pattern->end, what);
    writing->needs_separator = true;
}

void grnn_write_text(grnn_writing *writing, const char *text) {
    put_part(writing, text, (item){0});
    writing->needs_separator = false;
}

void grnn_write_nodes(grnn_writing *writing, const grnn_pattern *pattern) {
    const grnn_graph *graph = &writing->collection->graphs[writing->graph];
    const grnn_label_set *set = &writing->collection->schema.node_labels;
    for (int32_t node = 0; node < graph->nodes; node++)
        if (!pattern->is_for_lone_nodes || grnn_graph_degree(graph, node) == 0)
            put_item(writing, pattern, (item){.u = node},
                     set->count && set->values[graph->node_labels[node]].text[0]);
}

void grnn_write_edges(grnn_writing *writing, const grnn_pattern *pattern) {
    const grnn_graph *graph = &writing->collection->graphs[writing->graph];
    const grnn_schema *schema = &writing->collection->schema;
    const grnn_label_set *set = &schema->edge_labels;
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            item edge = {u, graph->neighbors[i], grnn_schema_has_arcs(schema) ? graph->arcs[i] : 0};
            if (schema->is_directed ? edge.arc == GRNN_NO_ARC : edge.v < u)
                continue;
            put_item(writing, pattern, edge, set->count && set->values[edge.arc].text[0]);
            writing->edge++;
        }
}

bool grnn_writing_next(grnn_writing *writing) {
    writing->first_node += writing->collection->graphs[writing->graph].nodes;
    if (++writing->graph < writing->collection->count)
        return true;
    writing->graph = writing->first_node = 0;
    return false;
}

void grnn_write_all(grnn_writing *writing, grnn_list_writer *write, const grnn_pattern *pattern) {
    do
        write(writing, pattern);
    while (grnn_writing_next(writing));
}

bool grnn_edges_say_everything(const grnn_collection *collection) {
    if (collection->count != 1)
        return false;
    for (int32_t node = 0; node < collection->graphs->nodes; node++)
        if (grnn_graph_degree(collection->graphs, node) == 0)
            return false;
    return true;
}
