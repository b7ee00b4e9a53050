// GEXF 1.2. A file holds one graph, so a collection has a graph_index at each node.
#include <string.h>

#include "formats/writer.h"

static void write_attribute(grnn_writing *writing, const char *start, const grnn_label_set *set) {
    grnn_write_text(writing, start);
    fprintf(writing->stream, " type=\"%s\"/>", set->is_weight ? "double" : "string");
}

// Readers let a node's own `label` hide an attribute of that name.
static grnn_pattern declare_nodes(grnn_writing *writing) {
    const grnn_label_set *set = &writing->collection->schema.node_labels;
    bool is_own = set->count && strcmp(writing->node_labels.name, "label") == 0;
    bool has_label = set->count && !is_own, has_graph = writing->collection->count > 1;
    if (!has_label && !has_graph)
        return (grnn_pattern){.start = is_own ? "<node id=\"$u\" label=\"$a\"/>\n"
                                              : "<node id=\"$u\"/>\n"};
    grnn_write_text(writing, "<attributes class=\"node\">");
    if (has_label)
        write_attribute(writing, "<attribute id=\"n\" title=\"$N\"", set);
    if (has_graph)
        grnn_write_text(writing,
                        "<attribute id=\"graph_index\" title=\"graph_index\" type=\"integer\"/>");
    grnn_write_text(writing, "</attributes>\n");
    return (grnn_pattern){.start = is_own ? "<node id=\"$u\" label=\"$a\"><attvalues>"
                                          : "<node id=\"$u\"><attvalues>",
                          .label = has_label ? "<attvalue for=\"n\" value=\"$a\"/>" : NULL,
                          .graph = "<attvalue for=\"graph_index\" value=\"$g\"/>",
                          .end = "</attvalues></node>\n"};
}

// Gephi lays out by an edge's own `weight`.
static grnn_pattern declare_edges(grnn_writing *writing) {
    const grnn_label_set *set = &writing->collection->schema.edge_labels;
    if (set->count == 0 || (set->is_weight && strcmp(set->name, "weight") == 0))
        return (grnn_pattern){.start = "<edge id=\"$i\" source=\"$u\" target=\"$v\"",
                              .label = " weight=\"$l\"",
                              .end = "/>\n"};
    write_attribute(writing, "<attributes class=\"edge\"><attribute id=\"e\" title=\"$E\"", set);
    grnn_write_text(writing, "</attributes>\n");
    return (grnn_pattern){.start = "<edge id=\"$i\" source=\"$u\" target=\"$v\">",
                          .label = "<attvalues><attvalue for=\"e\" value=\"$l\"/></attvalues>",
                          .end = "</edge>\n"};
}

void grnn_write_gexf(grnn_writing *writing) {
    grnn_writing_spell(writing, grnn_spell_xml, "");
    fprintf(writing->stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">\n"
            "<graph mode=\"static\" defaultedgetype=\"%s\">\n",
            writing->collection->schema.is_directed ? "directed" : "undirected");
    grnn_pattern node = declare_nodes(writing);
    grnn_pattern edge = declare_edges(writing);
    grnn_write_text(writing, "<nodes>\n");
    grnn_write_all(writing, grnn_write_nodes, &node);
    grnn_write_text(writing, "</nodes>\n<edges>\n");
    grnn_write_all(writing, grnn_write_edges, &edge);
    grnn_write_text(writing, "</edges>\n</graph>\n</gexf>\n");
}
