// GraphML. Most tools read only a file's first <graph>, so a collection is one, with a graph_index
// at each node.
#include "formats/writer.h"

static void write_key(grnn_writing *writing, const char *start, const grnn_label_set *set) {
    if (set->count == 0)
        return;
    grnn_write_text(writing, start);
    fprintf(writing->stream, " attr.type=\"%s\"/>\n", set->is_weight ? "double" : "string");
}

void grnn_write_graphml(grnn_writing *writing) {
    const grnn_schema *schema = &writing->collection->schema;
    grnn_pattern node = {.start = "<node id=\"$u\">",
                         .label = "<data key=\"n\">$a</data>",
                         .graph = "<data key=\"g\">$g</data>",
                         .end = "</node>\n"};
    grnn_pattern edge = {.start = "<edge source=\"$u\" target=\"$v\">",
                         .label = "<data key=\"e\">$l</data>",
                         .end = "</edge>\n"};
    grnn_writing_spell(writing, grnn_spell_xml, "");
    grnn_write_text(writing, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                             "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    write_key(writing, "<key id=\"n\" for=\"node\" attr.name=\"$N\"", &schema->node_labels);
    write_key(writing, "<key id=\"e\" for=\"edge\" attr.name=\"$E\"", &schema->edge_labels);
    if (writing->collection->count > 1)
        grnn_write_text(
            writing, "<key id=\"g\" for=\"node\" attr.name=\"graph_index\" attr.type=\"int\"/>\n");
    fprintf(writing->stream, "<graph edgedefault=\"%s\">\n",
            schema->is_directed ? "directed" : "undirected");
    grnn_write_all(writing, grnn_write_nodes, &node);
    grnn_write_all(writing, grnn_write_edges, &edge);
    grnn_write_text(writing, "</graph>\n</graphml>\n");
}
