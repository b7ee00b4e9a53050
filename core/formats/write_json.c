// [{"nodes": n, "edges": [[u, v], ...]}, ...], streamed: as a tree it would take 200 bytes an edge.
#include "formats/writer.h"

void grnn_write_json(const grnn_collection *collection, FILE *stream) {
    const grnn_edge_style style = {"[", ",", "]", ",", 0};
    fputc('[', stream);
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        fprintf(stream, "%s{\"nodes\":%d,\"edges\":[", i ? "," : "", graph->nodes);
        grnn_write_edges(graph, &style, stream);
        fputs("]}", stream);
    }
    fputc(']', stream);
}
