// Finds the file to read in an upload, and the reader for it.
#include "formats/import.h"

#include <fnmatch.h>

#include "base/memory.h"
#include "formats/reader.h"

static const struct {
    grnn_reader *read;
    grnn_recognizer *recognize;
    const char *extension; // claims a file that nothing recognises, so that its errors make sense
} readers[GRNN_IMPORT_FORMAT_COUNT] = {
    [GRNN_IMPORT_EDGELIST] = {grnn_read_table, NULL, NULL},
    [GRNN_IMPORT_CSV] = {grnn_read_table, NULL, NULL},
    [GRNN_IMPORT_TSV] = {grnn_read_table, NULL, NULL},
    [GRNN_IMPORT_GRAPH6] = {grnn_read_graph6, grnn_is_graph6, ".g6"},
    [GRNN_IMPORT_SPARSE6] = {grnn_read_graph6, grnn_is_sparse6, ".s6"},
};

static grnn_span first_content_line(const grnn_input *input) {
    grnn_input preview = grnn_input_preview(input);
    grnn_error ignored;
    for (grnn_span line; grnn_input_line(&preview, &line, &ignored) == GRNN_OK && line.at;) {
        line = grnn_span_trim(line);
        if (line.length && *line.at != '#' && *line.at != '%')
            return line;
    }
    return (grnn_span){"", 0};
}

static grnn_import_format detect_format(const char *name, grnn_span line) {
    for (int format = 0; format < GRNN_IMPORT_FORMAT_COUNT; format++)
        if (readers[format].recognize && readers[format].recognize(line))
            return format;
    for (int format = 0; format < GRNN_IMPORT_FORMAT_COUNT; format++)
        if (readers[format].extension && grnn_name_ends_with(name, readers[format].extension))
            return format;
    return GRNN_IMPORT_EDGELIST;
}

static grnn_status check_table_options(const grnn_importer *importer, grnn_error *error) {
    const grnn_import_options *options = &importer->request->options;
    grnn_import_format format = importer->result->format;
    if (readers[format].read == grnn_read_table || (!options->source[0] && !options->header))
        return GRNN_OK;
    const char *name = options->source[0] ? "source" : "header";
    return GRNN_FAIL_PARAM(error, name, "%s does not apply to a %s file", name,
                           grnn_import_format_names[format]);
}

static grnn_status read_file(grnn_importer *importer, grnn_input *input, grnn_error *error) {
    grnn_import_format format = importer->request->options.format;
    if (format == GRNN_IMPORT_TU)
        return GRNN_FAIL(
            error, GRNN_BAD_DATA,
            "a TU collection is a zip or tar with NAME_A.txt and NAME_graph_indicator.txt");
    grnn_span line = first_content_line(input);
    if (format == GRNN_IMPORT_AUTO)
        format = detect_format(importer->name, line);
    importer->result->format = format;
    GRNN_TRY(grnn_refuse_foreign(importer, input, line, error));
    GRNN_TRY(check_table_options(importer, error));
    return readers[format].read(importer, input, error);
}

static bool matches_any(const char *name, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

// 0 for a file that accompanies data, 2 for one that is named as the edges, and otherwise 1.
static int rank_member(const char *name) {
    static const char *const companions[] = {
        "*readme*", "licen[sc]e*", "copying*", "citation*",  "citing*", "changelog*", "meta.*",
        "ent.*",    "*.md",        "*.rst",    "*.pdf",      "*.bib",   "*.htm*",     "*.png",
        "*.jpg",    "*.py",        "nodes.*",  "vertices.*", NULL,
    };
    static const char *const edges[] = {
        "out.*",       "*edges",   "*edges.*",         "*edge.*",
        "*edge*list*", "*links.*", "*relationships.*", NULL,
    };
    return matches_any(name, companions) ? 0 : matches_any(name, edges) ? 2 : 1;
}

// Beside the edges may lie tables about the nodes, but nothing that could be another graph.
static bool is_about_nodes(const char *name) {
    static const char *const patterns[] = {
        "*node*", "*vertices*", "*label*", "*feat*", "*attr*", "*target*", "*.json", NULL,
    };
    return rank_member(name) == 1 && matches_any(name, patterns);
}

static bool is_candidate(const grnn_member *member, int best_rank) {
    return rank_member(member->name) > 0 && !(best_rank == 2 && is_about_nodes(member->name));
}

// Several tables could be one graph in parts or a graph each, but lines of graph6 simply add up.
static grnn_status check_members(grnn_importer *importer, const grnn_archive *archive,
                                 int best_rank, grnn_error *error) {
    grnn_name_list candidates = {0}, ignored = {0};
    int64_t count = 0, collections = 0;
    for (int64_t i = 0; i < archive->count; i++) {
        const grnn_member *member = &archive->members[i];
        bool is_read = is_candidate(member, best_rank);
        grnn_name_list_add(is_read ? &candidates : &ignored, member->name);
        count += is_read;
        collections += is_read && readers[detect_format(member->name, (grnn_span){"", 0})].read ==
                                      grnn_read_graph6;
    }
    if (count == 0)
        return GRNN_FAIL(error, GRNN_BAD_DATA, "the archive holds no graph file");
    if (count > 1 && collections < count)
        return GRNN_FAIL(
            error, GRNN_BAD_DATA,
            "the archive holds %jd files that could be graphs (%s); upload one of them", count,
            candidates.text);
    if (count > 1)
        grnn_importer_note(importer, "joined %jd files: %s", count, candidates.text);
    if (ignored.text[0])
        grnn_importer_note(importer, "ignored files: %s", ignored.text);
    return GRNN_OK;
}

static grnn_status read_members(grnn_importer *importer, grnn_archive *archive, grnn_error *error) {
    static const char *const office[] = {"\\[Content_Types].xml", "mimetype", NULL};
    int best = 0;
    for (int64_t i = 0; i < archive->count; i++) {
        if (matches_any(archive->members[i].name, office))
            return GRNN_FAIL(
                error, GRNN_BAD_DATA,
                "this is a spreadsheet or a document (xlsx, ods); save the sheet as CSV");
        best = GRNN_MAX(best, rank_member(archive->members[i].name));
    }
    GRNN_TRY(check_members(importer, archive, best, error));
    for (int64_t i = 0, unpacked = 0; i < archive->count; i++) {
        const grnn_member *member = &archive->members[i];
        if (!is_candidate(member, best))
            continue;
        GRNN_AUTO(grnn_input) input = {0};
        GRNN_TRY(grnn_archive_read(archive, member, &input, error));
        importer->name = member->name;
        GRNN_TRY(grnn_blame_member(read_file(importer, &input, error), member, error));
        if ((unpacked += input.pulled) > archive->limit) // each may be gzipped
            return GRNN_FAIL_UNPACKED(error, archive->limit);
    }
    return GRNN_OK;
}

static grnn_status read_archive(grnn_importer *importer, grnn_archive *archive, grnn_error *error) {
    grnn_import_format format = importer->request->options.format;
    if (format == GRNN_IMPORT_TU || (format == GRNN_IMPORT_AUTO && grnn_is_tu(archive))) {
        importer->result->format = GRNN_IMPORT_TU;
        GRNN_TRY(check_table_options(importer, error));
        return grnn_read_tu(importer, archive, error);
    }
    return read_members(importer, archive, error);
}

static grnn_status read_upload(grnn_importer *importer, grnn_error *error) {
    const grnn_import_request *request = importer->request;
    GRNN_AUTO(grnn_input) input = {0};
    GRNN_TRY(grnn_input_open_file(&input, request->path, request->limits.unpacked_bytes, error));
    GRNN_TRY(grnn_input_decode_gzip(&input, error));
    if (!grnn_is_archive(&input)) {
        GRNN_TRY(grnn_input_decode_utf16(&input, error));
        return read_file(importer, &input, error);
    }
    GRNN_AUTO(grnn_archive) archive = {0};
    GRNN_TRY(grnn_archive_open(&archive, request->path, &input, error));
    return read_archive(importer, &archive, error);
}

// An undirected graph lists all its edges one way, or all both ways. In the second case direction
// carries nothing, whatever the file declares.
static bool looks_directed(const grnn_importer *importer) {
    if (importer->direction == GRNN_DIRECTION_UNDIRECTED ||
        importer->mutual_edges == importer->edges)
        return false;
    return importer->direction == GRNN_DIRECTION_DIRECTED ||
           100 * importer->mutual_edges > importer->edges;
}

grnn_status grnn_import(grnn_imported *imported, const grnn_import_request *request,
                        grnn_error *error) {
    *imported = (grnn_imported){0};
    grnn_importer importer = {.request = request, .result = imported, .name = request->name};
    GRNN_TRY(grnn_import_options_check(&request->options, error));
    GRNN_TRY(read_upload(&importer, error));
    if (grnn_collection_measure(&imported->collection).nodes == 0)
        return GRNN_FAIL(error, GRNN_BAD_DATA, "the file is empty: it holds no node or edge");
    imported->looks_directed = looks_directed(&importer);
    return GRNN_OK;
}

void grnn_imported_free(grnn_imported *imported) {
    grnn_collection_free(&imported->collection);
    json_decref(imported->notes);
    *imported = (grnn_imported){0};
}
