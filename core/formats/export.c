#include "formats/export.h"

#include "base/file.h"
#include "base/memory.h"
#include "formats/writer.h"

static grnn_writer *const writers[GRNN_EXPORT_FORMAT_COUNT] = {
    [GRNN_EXPORT_SPARSE6] = grnn_write_sparse6,
    [GRNN_EXPORT_EDGELIST] = grnn_write_edgelist,
    [GRNN_EXPORT_CSV] = grnn_write_csv,
    [GRNN_EXPORT_JSON] = grnn_write_json,
    [GRNN_EXPORT_GRAPHML] = grnn_write_graphml,
    [GRNN_EXPORT_GEXF] = grnn_write_gexf,
    [GRNN_EXPORT_NODE_LINK] = grnn_write_node_link,
};

grnn_export_format grnn_export_default_format(const grnn_schema *schema) {
    bool is_plain = !grnn_schema_has_arcs(schema) && schema->node_labels.count == 0;
    return is_plain ? GRNN_EXPORT_SPARSE6 : GRNN_EXPORT_GRAPHML;
}

grnn_status grnn_export(const grnn_collection *collection, grnn_export_format format,
                        const char *path, grnn_error *error) {
    if (collection->count == 0)
        return GRNN_FAIL(error, GRNN_BAD_DATA, "there is no graph to write");
    if (format == GRNN_EXPORT_SPARSE6 && collection->schema.is_directed)
        return GRNN_FAIL_PARAM(error, "format",
                               "sparse6 cannot hold direction; choose another format, such as csv "
                               "or graphml, or give attributes=false for the undirected graphs");
    GRNN_AUTO_FREE grnn_writing *writing = NULL;
    GRNN_AUTO(grnn_output) output = {0};
    GRNN_ALLOCATE(writing, 1, error);
    GRNN_TRY(grnn_output_open(&output, path, error));
    writing->collection = collection;
    writing->stream = output.stream;
    if (format == GRNN_EXPORT_ZIP)
        GRNN_TRY(grnn_write_zip(writing, error));
    else
        writers[format](writing);
    return grnn_output_commit(&output, false, error);
}
