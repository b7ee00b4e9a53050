// "u v" lines. Node numbers run on from one graph to the next, so a tool that skips the comments
// sees the graphs side by side and not on top of each other.
#include "formats/writer.h"

void grnn_write_edgelist(const grnn_collection *collection, FILE *stream) {
    bool is_plain = grnn_edges_say_everything(collection);
    grnn_edge_style style = {"", " ", "\n", "", 0};
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        if (!is_plain)
            fprintf(stream, "# graph %jd: %d nodes\n", i, graph->nodes);
        grnn_write_edges(graph, &style, stream);
        style.first_node += graph->nodes;
    }
}
