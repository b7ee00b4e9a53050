// One <graph> element a graph. GraphML wants ids unique in the document, so node numbers run on.
#include "formats/writer.h"

void grnn_write_graphml(const grnn_collection *collection, FILE *stream) {
    grnn_edge_style style = {"<edge source=\"", "\" target=\"", "\"/>\n", "", 0};
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
          stream);
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        fprintf(stream, "<graph id=\"g%jd\" edgedefault=\"undirected\">\n", i);
        for (int32_t node = 0; node < graph->nodes; node++)
            fprintf(stream, "<node id=\"%jd\"/>\n", style.first_node + node);
        grnn_write_edges(graph, &style, stream);
        fputs("</graph>\n", stream);
        style.first_node += graph->nodes;
    }
    fputs("</graphml>\n", stream);
}
