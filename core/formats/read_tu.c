// The TU Dortmund collections. Line i of NAME_graph_indicator.txt gives the graph of node i, from
// 1, and NAME_A.txt has a line "i, j" for each edge of every graph.
#include "base/memory.h"
#include "formats/ids.h"
#include "formats/reader.h"

static const char indicator_ending[] = "_graph_indicator.txt", edges_ending[] = "_A.txt";

bool grnn_is_tu(const grnn_archive *archive) {
    for (int64_t i = 0; i < archive->count; i++)
        if (grnn_name_ends_with(archive->members[i].name, indicator_ending))
            return true;
    return false;
}

static grnn_status find_member(const grnn_archive *archive, const char *ending,
                               const grnn_member **found, grnn_error *error) {
    *found = NULL;
    for (int64_t i = 0; i < archive->count; i++) {
        if (!grnn_name_ends_with(archive->members[i].name, ending))
            continue;
        if (*found)
            return GRNN_FAIL(error, GRNN_BAD_DATA,
                             "the archive holds several TU collections; upload one of them");
        *found = &archive->members[i];
    }
    return *found ? GRNN_OK
                  : GRNN_FAIL(error, GRNN_BAD_DATA, "the TU collection lacks its NAME%s", ending);
}

// Fills `numbers` from the next line that is not blank, or sets `has_ended`.
static grnn_status read_numbers(grnn_input *input, int64_t *numbers, int count, bool *has_ended,
                                grnn_error *error) {
    grnn_span line;
    do
        GRNN_TRY(grnn_input_line(input, &line, error));
    while (line.at && grnn_span_trim(line).length == 0);
    if ((*has_ended = !line.at))
        return GRNN_OK;
    line = grnn_span_trim(line);
    const char *at = line.at, *end = line.at + line.length;
    int found = 0;
    for (; found < count && at < end && grnn_is_digit(*at); found++) {
        for (numbers[found] = 0; grnn_is_digit(*at); at++)
            numbers[found] = GRNN_MIN(10 * numbers[found] + (*at - '0'), INT64_MAX / 16);
        at += strspn(at, ",; \t");
    }
    if (found < count || at < end)
        return GRNN_FAIL_LINE(error, input->line, "expected %s",
                              count == 1 ? "one graph number" : "two node numbers");
    return GRNN_OK;
}

static grnn_status read_indicator(grnn_importer *importer, grnn_input *input,
                                  grnn_membership *partition, grnn_error *error) {
    GRNN_AUTO(grnn_ids) graphs = {0}; // their numbers may have gaps
    for (bool has_ended;;) {
        int64_t number;
        GRNN_TRY(read_numbers(input, &number, 1, &has_ended, error));
        if (has_ended)
            return GRNN_OK;
        GRNN_TRY(grnn_importer_check(importer, partition->nodes + 1, 0, error));
        char text[24];
        grnn_span id = {text, snprintf(text, sizeof text, "%jd", number)};
        int32_t graph;
        GRNN_TRY(grnn_ids_number(&graphs, 0, id, &graph, error));
        GRNN_TRY(grnn_membership_add(partition, graph, error));
    }
}

static grnn_status read_edges(grnn_importer *importer, grnn_input *input,
                              const grnn_membership *partition, grnn_edges *edges,
                              grnn_error *error) {
    for (bool has_ended;;) {
        int64_t ends[2];
        GRNN_TRY(read_numbers(input, ends, 2, &has_ended, error));
        if (has_ended)
            return GRNN_OK;
        int64_t u = ends[0] - 1, v = ends[1] - 1;
        if (u < 0 || v < 0 || u >= partition->nodes || v >= partition->nodes)
            return GRNN_FAIL_LINE(error, input->line,
                                  "a node is not among the graph indicator's 1 to %jd",
                                  partition->nodes);
        if (partition->graph_of[u] != partition->graph_of[v])
            return GRNN_FAIL_LINE(error, input->line, "the edge joins two different graphs");
        GRNN_TRY(grnn_importer_check(importer, 0, edges->count + 1, error));
        GRNN_TRY(grnn_edges_add(edges, (int32_t)u, (int32_t)v, error));
    }
}

grnn_status grnn_read_tu(grnn_importer *importer, grnn_archive *archive, grnn_error *error) {
    const grnn_member *indicator, *adjacency;
    GRNN_TRY(find_member(archive, indicator_ending, &indicator, error));
    GRNN_TRY(find_member(archive, edges_ending, &adjacency, error));
    grnn_name_list ignored = {0};
    for (const grnn_member *member = archive->members; member < archive->members + archive->count;
         member++)
        if (member != indicator && member != adjacency)
            grnn_name_list_add(&ignored, member->name);
    if (ignored.text[0])
        grnn_importer_note(importer, "ignored files: %s", ignored.text);

    GRNN_AUTO(grnn_input) input = {0};
    GRNN_AUTO(grnn_membership) partition = {0};
    GRNN_AUTO(grnn_edges) edges = {0};
    GRNN_TRY(grnn_archive_read(archive, indicator, &input, error));
    GRNN_TRY(
        grnn_blame_member(read_indicator(importer, &input, &partition, error), indicator, error));
    grnn_input_free(&input);
    GRNN_TRY(grnn_archive_read(archive, adjacency, &input, error));
    GRNN_TRY(grnn_blame_member(read_edges(importer, &input, &partition, &edges, error), adjacency,
                               error));
    return grnn_importer_add_parts(importer, &partition, &edges, error);
}
