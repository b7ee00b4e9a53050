// Payload: the schema; int64 graphs; then for each, int32 nodes, int64 offsets[nodes + 1], int32
// neighbors[], and where the schema calls for them uint16 node_labels[] and uint16 arcs[].
#include "graph/graph_file.h"

#include "base/memory.h"
#include "base/record.h"

static const grnn_record_kind graph_file = {"GRNNGRPH", 1, "graph"};

grnn_status grnn_collection_save(const grnn_collection *collection, const char *path, bool durable,
                                 grnn_error *error) {
    GRNN_AUTO(grnn_record_writer) writer = {.is_unsynced = !durable};
    GRNN_TRY(grnn_record_create(&writer, &graph_file, path, error));
    grnn_schema_write(&collection->schema, &writer);
    grnn_record_write(&writer, &collection->count, 1, sizeof collection->count);
    for (int64_t i = 0; i < collection->count; i++) {
        const grnn_graph *graph = &collection->graphs[i];
        grnn_record_write(&writer, &graph->nodes, 1, sizeof graph->nodes);
        grnn_record_write(&writer, graph->offsets, (int64_t)graph->nodes + 1, sizeof(int64_t));
        grnn_record_write(&writer, graph->neighbors, 2 * graph->edges, sizeof(int32_t));
        if (collection->schema.node_labels.count > 0)
            grnn_record_write(&writer, graph->node_labels, graph->nodes, sizeof(uint16_t));
        if (grnn_schema_has_arcs(&collection->schema))
            grnn_record_write(&writer, graph->arcs, 2 * graph->edges, sizeof(uint16_t));
    }
    return grnn_record_commit(&writer, error);
}

static grnn_status read_graph(grnn_record_reader *reader, grnn_graph *graph, grnn_error *error) {
    GRNN_TRY(grnn_record_read(reader, &graph->nodes, 1, sizeof graph->nodes, error));
    if (graph->nodes < 0)
        return GRNN_FAIL_DAMAGED(error, reader, "a node count is negative");
    graph->offsets =
        grnn_record_read_array(reader, (int64_t)graph->nodes + 1, sizeof(int64_t), error);
    if (!graph->offsets)
        return error->status;
    int64_t ends = graph->offsets[graph->nodes];
    graph->edges = ends / 2;
    graph->neighbors = grnn_record_read_array(reader, ends, sizeof(int32_t), error);
    return graph->neighbors ? GRNN_OK : error->status;
}

static grnn_status read_labels(grnn_record_reader *reader, uint16_t **labels, int64_t count,
                               grnn_error *error) {
    *labels = grnn_record_read_array(reader, count, sizeof **labels, error);
    return *labels ? GRNN_OK : error->status;
}

grnn_status grnn_collection_load(grnn_collection *collection, const char *path, grnn_error *error) {
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &graph_file, path, error));
    GRNN_TRY(grnn_schema_read(&collection->schema, &reader, error));
    int64_t count = 0;
    GRNN_TRY(grnn_record_read(&reader, &count, 1, sizeof count, error));
    for (int64_t i = 0; i < count; i++) {
        GRNN_AUTO(grnn_graph) graph = {0};
        GRNN_TRY(read_graph(&reader, &graph, error));
        if (collection->schema.node_labels.count > 0)
            GRNN_TRY(read_labels(&reader, &graph.node_labels, graph.nodes, error));
        if (grnn_schema_has_arcs(&collection->schema))
            GRNN_TRY(read_labels(&reader, &graph.arcs, 2 * graph.edges, error));
        GRNN_TRY(grnn_collection_add(collection, &graph, error));
    }
    return grnn_record_finish(&reader, error);
}
