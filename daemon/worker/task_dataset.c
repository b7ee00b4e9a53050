// The tasks that make a stored dataset, and that turn one into a download.
#include <sys/stat.h>

#include "base/memory.h"
#include "formats/export.h"
#include "formats/import.h"
#include "graph/content_hash.h"
#include "graph/families.h"
#include "graph/graph_file.h"
#include "task.h"

static grnn_status unpack_limits(const worker_task *task, grnn_import_limits *limits,
                                 grnn_error *error) {
    json_int_t edges = 200000000, unpacked_bytes = 16LL << 30;
    GRNN_TRY(task_unpack(task, error, "{s?{s?I s?I}}", "limits", "edges", &edges, "unpacked_bytes",
                         &unpacked_bytes));
    *limits = (grnn_import_limits){edges, unpacked_bytes};
    return GRNN_OK;
}

static grnn_status answer_hash(worker_task *task, const grnn_collection *graphs,
                               grnn_error *error) {
    const char *key = NULL;
    GRNN_TRY(task_unpack(task, error, "{s?s}", "hash_key", &key));
    if (!key)
        return GRNN_OK;
    grnn_content_hash hash;
    GRNN_TRY(grnn_collection_hash(graphs, key, hash, error));
    return task_answer(task, error, "{ss}", "content_hash", hash);
}

// A private job builds a graph of this size. It cannot refuse a wrong one without telling of the
// data.
static grnn_status check_public_nodes(const worker_task *task, int32_t nodes, grnn_error *error) {
    json_int_t declared = nodes;
    grnn_import_limits limits;
    GRNN_TRY(task_unpack(task, error, "{s?I}", "public_nodes", &declared));
    GRNN_TRY(unpack_limits(task, &limits, error));
    if (declared < nodes || declared > GRNN_MAX(nodes, limits.edges))
        return GRNN_FAIL_PARAM(
            error, "public_nodes",
            "public_nodes must be from the network's %d nodes to the limit of %jd", nodes,
            limits.edges);
    return GRNN_OK;
}

static grnn_status store(worker_task *task, const grnn_imported *dataset, const char *format,
                         const char *output, grnn_error *error) {
    GRNN_TRY(
        check_public_nodes(task, grnn_collection_measure(&dataset->collection).most_nodes, error));
    GRNN_TRY(task_answer(task, error, "o", grnn_imported_describe(dataset)));
    GRNN_TRY(task_answer(task, error, "{ss}", "format", format));
    GRNN_TRY(answer_hash(task, &dataset->collection, error));
    return grnn_collection_save(&dataset->collection, output, true, error);
}

grnn_status task_import(worker_task *task, grnn_error *error) {
    grnn_import_request request = {.name = ""};
    const char *output;
    json_t *fields = NULL;
    GRNN_TRY(task_unpack(task, error, "{ss ss s?s s?o}", "input", &request.path, "output", &output,
                         "name", &request.name, "options", &fields));
    GRNN_TRY(unpack_limits(task, &request.limits, error));
    GRNN_TRY(grnn_options_parse(grnn_import_option_table, fields, &request.options, error));
    if (!request.name[0])
        request.name = request.path;
    GRNN_AUTO(grnn_imported) dataset = {0};
    GRNN_TRY(grnn_import(&dataset, &request, error));
    return store(task, &dataset, grnn_import_format_names[dataset.format], output, error);
}

grnn_status task_generate(worker_task *task, grnn_error *error) {
    const char *output;
    json_t *fields;
    grnn_import_limits limits;
    grnn_family_options options;
    GRNN_TRY(task_unpack(task, error, "{ss so}", "output", &output, "options", &fields));
    GRNN_TRY(unpack_limits(task, &limits, error));
    GRNN_TRY(grnn_family_options_parse(fields, &options, error));
    GRNN_TRY(grnn_seed_draw_if_unset(&options.seed, error));
    GRNN_AUTO(grnn_imported) dataset = {0};
    GRNN_TRY(grnn_family_generate(&dataset.collection, &options, limits.edges, error));
    dataset.edges_listed = grnn_collection_measure(&dataset.collection).edges;
    GRNN_TRY(task_answer(task, error, "{sI}", "seed", (json_int_t)options.seed));
    return store(task, &dataset, "generated", output, error);
}

grnn_status task_export(worker_task *task, grnn_error *error) {
    const char *input, *output, *name = NULL;
    int has_attributes = true;
    GRNN_TRY(task_unpack(task, error, "{ss ss s?s s?b}", "input", &input, "output", &output,
                         "format", &name, "attributes", &has_attributes));
    grnn_export_format format = 0;
    if (name)
        GRNN_TRY(grnn_export_format_parse(name, &format, error));
    GRNN_AUTO(grnn_collection) collection = {0};
    GRNN_TRY(grnn_collection_load(&collection, input, error));
    if (!has_attributes) // writers go by the schema
        grnn_schema_free(&collection.schema);
    if (!name)
        format = grnn_export_default_format(&collection.schema);
    GRNN_TRY(grnn_export(&collection, format, output, error));
    struct stat written;
    if (stat(output, &written) != 0)
        return GRNN_FAIL_ERRNO(error, "measure a file");
    return task_answer(task, error, "{sI ss}", "bytes", (json_int_t)written.st_size, "format",
                       grnn_export_format_names[format]);
}
