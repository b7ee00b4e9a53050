#include "formats/export.h"

#include "base/file.h"
#include "base/memory.h"
#include "formats/writer.h"

static grnn_writer *const writers[GRNN_EXPORT_FORMAT_COUNT] = {
    [GRNN_EXPORT_SPARSE6] = grnn_write_sparse6, [GRNN_EXPORT_EDGELIST] = grnn_write_edgelist,
    [GRNN_EXPORT_CSV] = grnn_write_csv,         [GRNN_EXPORT_JSON] = grnn_write_json,
    [GRNN_EXPORT_GRAPHML] = grnn_write_graphml,
};

grnn_status grnn_export(const grnn_collection *collection, grnn_export_format format,
                        const char *path, grnn_error *error) {
    GRNN_AUTO(grnn_output) output = {0};
    GRNN_TRY(grnn_output_open(&output, path, error));
    writers[format](collection, output.stream);
    return grnn_output_commit(&output, false, error);
}
