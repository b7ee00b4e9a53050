// A row an edge. With a graph column, a row without a target is a node that has no edge, and one
// without either end is a graph that has no node. Node numbers run on, as in an edge list.
#include "formats/writer.h"

void grnn_write_csv(const grnn_collection *collection, FILE *stream) {
    bool is_plain = grnn_edges_say_everything(collection);
    fputs(is_plain ? "source,target\n" : "source,target,graph\n", stream);
    char row_end[32] = "\n";
    grnn_edge_style style = {"", ",", row_end, "", 0};
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        if (!is_plain)
            snprintf(row_end, sizeof row_end, ",%jd\n", i);
        grnn_write_edges(graph, &style, stream);
        for (int32_t node = 0; node < graph->nodes; node++)
            if (grnn_graph_degree(graph, node) == 0)
                fprintf(stream, "%jd,%s", style.first_node + node, row_end);
        if (graph->nodes == 0)
            fprintf(stream, ",%s", row_end);
        style.first_node += graph->nodes;
    }
}
