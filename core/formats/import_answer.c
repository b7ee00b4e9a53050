// What a user is told about an import.
#include "base/memory.h"
#include "formats/import.h"

static json_t *list_or_empty(json_t *list) {
    return list ? json_incref(list) : json_array();
}

static json_t *describe_label(const grnn_label_set *set, const grnn_attribute_account *account) {
    if (set->count == 0)
        return json_null();
    json_t *values = json_array();
    for (const grnn_label *label = set->values; label < set->values + set->count; label++)
        json_array_append_new(values, !label->text[0]  ? json_null()
                                      : set->is_weight ? json_real(label->number)
                                                       : json_string(label->text));
    return json_pack("{ss ss ss so sI}", "name", set->name, "kind",
                     set->is_weight ? "weight" : "category", "chosen_by",
                     set->is_users_choice ? "user" : "importer", "values", values, "pooled",
                     (json_int_t)account->pooled);
}

static json_t *describe_lines(const int64_t *lines) {
    static const char *const names[GRNN_LINE_KINDS] = {"edges", "nodes", "headers", "comments",
                                                       "blank"};
    int64_t total = 0;
    for (int kind = 0; kind < GRNN_LINE_KINDS; kind++)
        total += lines[kind];
    json_t *counts = total ? json_pack("{sI}", "total", (json_int_t)total) : json_null();
    for (int kind = 0; total && kind < GRNN_LINE_KINDS; kind++)
        json_object_set_new(counts, names[kind], json_integer(lines[kind]));
    return counts;
}

json_t *grnn_imported_describe(const grnn_imported *imported) {
    const grnn_schema *schema = &imported->collection.schema;
    grnn_collection_size size = grnn_collection_measure(&imported->collection);
    return json_pack(
        "{sI sI sI si si sI sI sI sI so sb sb so so s{so so so} so}", "graphs",
        (json_int_t)imported->collection.count, "nodes", (json_int_t)size.nodes, "edges",
        (json_int_t)size.links, "least_nodes", size.least_nodes, "most_nodes", size.most_nodes,
        "edges_listed", (json_int_t)imported->edges_listed, "self_loops_dropped",
        (json_int_t)imported->self_loops_dropped, "duplicates_merged",
        (json_int_t)imported->duplicates_merged, "reverse_arcs_added",
        (json_int_t)imported->reverse_arcs_added, "lines", describe_lines(imported->lines),
        "directed", schema->is_directed, "looks_directed", imported->looks_directed, "node_label",
        describe_label(&schema->node_labels, &imported->nodes), "edge_label",
        describe_label(&schema->edge_labels, &imported->edges), "unmodelled", "node_attributes",
        list_or_empty(imported->nodes.unmodelled), "edge_attributes",
        list_or_empty(imported->edges.unmodelled), "files", list_or_empty(imported->ignored_files),
        "notes", list_or_empty(imported->notes));
}
