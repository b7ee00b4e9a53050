// Two kinds of JSON, both streamed: as a tree either would take 200 bytes an edge.
#include "formats/writer.h"

// [{"nodes": n, "edges": [[u, v], ...]}, ...], with labels in arrays of their own.
void grnn_write_json(grnn_writing *writing) {
    const grnn_schema *schema = &writing->collection->schema;
    grnn_writing_spell(writing, grnn_spell_json, "null");
    do {
        writing->first_node = 0;
        fprintf(writing->stream, "%c{%s\"nodes\":%d,", writing->graph ? ',' : '[',
                schema->is_directed ? "\"directed\":true," : "",
                writing->collection->graphs[writing->graph].nodes);
        grnn_write_text(writing, "\"edges\":[");
        grnn_write_edges(writing, &(grnn_pattern){.separator = ",", .start = "[$u,$v]"});
        if (schema->node_labels.count) {
            grnn_write_text(writing, "],\"node_labels\":[");
            grnn_write_nodes(writing, &(grnn_pattern){.separator = ",", .start = "$a"});
        }
        if (schema->edge_labels.count) {
            grnn_write_text(writing, "],\"edge_labels\":[");
            grnn_write_edges(writing, &(grnn_pattern){.separator = ",", .start = "$l"});
        }
        grnn_write_text(writing, "]}");
    } while (grnn_writing_next(writing));
    grnn_write_text(writing, "]");
}

// networkx's node-link form. A collection is one graph, with a graph_index at each node.
void grnn_write_node_link(grnn_writing *writing) {
    grnn_pattern node = {",\n", "{\"id\":$u", ",$N:$a", ",\"graph_index\":$g", .end = "}"};
    grnn_pattern edge = {",\n", "{\"source\":$u,\"target\":$v", ",$E:$l", .end = "}"};
    grnn_writing_spell(writing, grnn_spell_json, "null");
    fprintf(writing->stream, "{\"directed\":%s,\"multigraph\":false,\"graph\":{},\"nodes\":[\n",
            writing->collection->schema.is_directed ? "true" : "false");
    grnn_write_all(writing, grnn_write_nodes, &node);
    grnn_write_text(writing, "\n],\"edges\":[\n");
    grnn_write_all(writing, grnn_write_edges, &edge);
    grnn_write_text(writing, "\n]}\n");
}
