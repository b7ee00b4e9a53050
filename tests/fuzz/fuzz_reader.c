// A libFuzzer target for the reader that GRNN_FUZZ_READER names. An input's first byte picks
// options, and the rest is the file. An archive is given as members that start with a form feed and
// a line with their name, since mutation would seldom get past a real one's checksums.
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/import.h"

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

static bool is_reader(const char *name) {
    return strcmp(GRNN_FUZZ_READER, name) == 0;
}

static void write_tar(int file, const char *at, const char *end) {
    struct archive *tar = archive_write_new();
    archive_write_set_format_ustar(tar);
    REQUIRE(archive_write_open_fd(tar, file) == ARCHIVE_OK);
    for (const char *stop; at < end; at = stop) {
        stop = memchr(at + 1, '\f', end - at - 1);
        stop = stop ? stop : end;
        const char *name_end = memchr(at + 1, '\n', stop - at - 1);
        if (!name_end)
            continue;
        char name[100];
        snprintf(name, sizeof name, "%.*s", (int)(name_end - at - 1), at + 1);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, stop - name_end - 1);
        if (archive_write_header(tar, entry) == ARCHIVE_OK)
            archive_write_data(tar, name_end + 1, stop - name_end - 1);
        archive_entry_free(entry);
    }
    archive_write_free(tar);
}

static grnn_import_options choose_options(uint8_t bits) {
    static const char *const labels[] = {"", "", "none", "kind"};
    grnn_import_options options = {.directed = bits & 1, .literal_ids = bits & 2};
    snprintf(options.node_label, sizeof options.node_label, "%s", labels[bits >> 2 & 3]);
    snprintf(options.edge_label, sizeof options.edge_label, "%s", labels[bits >> 4 & 3]);
    for (int format = 0; bits & 64 && grnn_import_format_names[format]; format++)
        if (is_reader(grnn_import_format_names[format]))
            options.format = format;
    if (bits & 128)
        options.source[0] = '2', options.target[0] = '1';
    return options;
}

static void check_labels(const uint16_t *labels, int64_t count, const grnn_label_set *set) {
    for (int32_t i = 0; i < set->count; i++)
        REQUIRE(grnn_label_is_text(set->values[i].text));
    for (int64_t i = 0; labels && i < count; i++)
        REQUIRE(labels[i] == GRNN_NO_ARC || labels[i] < GRNN_MAX(set->count, 1));
}

static void check(const grnn_imported *imported) {
    const grnn_schema *schema = &imported->collection.schema;
    for (int64_t i = 0; i < imported->collection.count; i++) {
        const grnn_graph *graph = &imported->collection.graphs[i];
        REQUIRE(!graph->node_labels == !schema->node_labels.count);
        REQUIRE(!graph->arcs == !grnn_schema_has_arcs(schema));
        check_labels(graph->node_labels, graph->nodes, &schema->node_labels);
        check_labels(graph->arcs, 2 * graph->edges, &schema->edge_labels);
    }
    GRNN_AUTO_JSON json_t *answer = grnn_imported_describe(imported);
    REQUIRE(answer && imported->duplicates_merged >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    int file = memfd_create("upload", 0);
    if (is_reader("tu") || is_reader("archive"))
        write_tar(file, (const char *)data + 1, (const char *)data + size);
    else
        REQUIRE(write(file, data + 1, size - 1) == (ssize_t)size - 1);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    grnn_import_request request = {
        path, "upload." GRNN_FUZZ_READER, choose_options(*data), {5000, 1 << 22}};
    GRNN_AUTO(grnn_imported) imported = {0};
    grnn_error error;
    grnn_status status = grnn_import(&imported, &request, &error);
    REQUIRE(status <= GRNN_TOO_LARGE);
    if (status == GRNN_OK)
        check(&imported);
    close(file);
    return 0;
}
