// Edge lists, CSV and TSV: one edge a row. table_layout.c works out which rows and columns.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "formats/named_edges.h"
#include "formats/row.h"
#include "formats/table_layout.h"

enum { MOST_DIGITS = 20 };

typedef struct {
    grnn_importer *importer;
    grnn_table_layout layout;
    grnn_span source_name, target_name;
    grnn_row row;
    int64_t rows, comments, repeated_headers; // the last two count only those among the rows
    bool is_konect;

    // The first row.
    bool has_fractional_weights;
    bool starts_with_loop; // of a word, as in "id,id" or "string,string"
    int64_t first_cells, first_numbers[2];

    grnn_named_edges named;
    grnn_ids graph_ids;
    grnn_id_tally graph_tally;
    int64_t declared_nodes; // of the graph being read; -1 if no comment declared them
} table_reader;

static void table_reader_free(table_reader *reader) {
    grnn_row_free(&reader->row);
    grnn_named_edges_free(&reader->named);
    grnn_ids_free(&reader->graph_ids);
}

static bool take_word(const char **at, const char *word) {
    *at += strspn(*at, " \t");
    bool is_there = strncasecmp(*at, word, strlen(word)) == 0;
    *at += is_there ? strlen(word) : 0;
    return is_there;
}

static int64_t take_number(const char **at) {
    *at += strspn(*at, " \t");
    return grnn_is_digit(**at) ? strtoll(*at, (char **)at, 10) : -1;
}

// SNAP's "# Directed graph"; KONECT's "% sym", "% asym" and "% bip", which numbers each side
// from 1.
static void read_declaration(table_reader *reader, const char *text) {
    reader->named.is_bipartite |= take_word(&text, "bip ");
    bool is_asymmetric = take_word(&text, "asym "), is_symmetric = take_word(&text, "sym ");
    reader->is_konect |= reader->named.is_bipartite || is_asymmetric || is_symmetric;
    if (is_asymmetric || take_word(&text, "directed "))
        reader->importer->direction = GRNN_DIRECTION_DIRECTED;
    else if (is_symmetric || take_word(&text, "undirected "))
        reader->importer->direction = GRNN_DIRECTION_UNDIRECTED;
}

// "# graph 3: 20 nodes" starts a graph.
static grnn_status read_comment(table_reader *reader, grnn_span line, grnn_error *error) {
    const char *text = line.at + strspn(line.at, "\"#%");
    if (reader->layout.graph >= 0 || !take_word(&text, "graph") || take_number(&text) < 0) {
        reader->comments += reader->rows > 0;
        if (reader->rows == 0)
            read_declaration(reader, text);
        return GRNN_OK;
    }
    GRNN_TRY(grnn_named_edges_finish(&reader->named, reader->declared_nodes, error));
    int64_t nodes = take_word(&text, ":") ? take_number(&text) : -1;
    reader->declared_nodes = take_word(&text, "nodes") ? nodes : -1;
    return GRNN_OK;
}

// A longer row may have shifted its columns, or list a node's neighbours, and must not lose them.
static grnn_status check_width(table_reader *reader, grnn_error *error) {
    const grnn_table_layout *layout = &reader->layout;
    const grnn_row *row = &reader->row;
    if (layout->has_header && row->count > layout->width)
        return GRNN_FAIL_LINE(error, row->line,
                              "%jd fields, but the header has %jd; name every column, and quote "
                              "any field that holds the separator",
                              row->count, layout->width);
    bool is_weight =
        row->count == 2 ? reader->has_fractional_weights : grnn_is_fraction(grnn_row_field(row, 2));
    bool has_empty_cell =
        row->cells == reader->first_cells && llabs(row->count - layout->width) == 1;
    if (!layout->is_guessed || reader->is_konect || is_weight || has_empty_cell || row->count < 2)
        return GRNN_OK;
    return GRNN_FAIL_LINE(
        error, row->line,
        "%jd fields, but the first row has %jd; put one edge on a line and quote "
        "ids that hold the separator, or give source=1 and target=2 to ignore the other fields",
        row->count, layout->width);
}

static grnn_status number_graph(table_reader *reader, int32_t *graph, grnn_error *error) {
    grnn_span id = grnn_row_field(&reader->row, reader->layout.graph);
    if (id.length == 0)
        return GRNN_FAIL_LINE(error, reader->row.line, "the graph column is empty");
    GRNN_TRY(grnn_importer_check(reader->importer, reader->graph_ids.count, 0, error));
    GRNN_TRY(grnn_ids_number(&reader->graph_ids, 0, id, graph, error));
    if (*graph == reader->named.partition.graphs)
        grnn_id_tally_add(&reader->graph_tally, id, reader->row.line);
    reader->named.partition.graphs = reader->graph_ids.count;
    return GRNN_OK;
}

static void inspect_first_row(table_reader *reader) {
    const grnn_row *row = &reader->row;
    reader->first_cells = row->cells;
    grnn_span source = grnn_row_field(row, reader->layout.source);
    reader->starts_with_loop = source.length && !grnn_is_number(source) &&
                               grnn_span_equals(source, grnn_row_field(row, reader->layout.target));
    reader->has_fractional_weights = grnn_is_fraction(grnn_row_field(row, 2));
    for (int i = 0; i < 2; i++) {
        const char *text = grnn_row_field(row, i).at;
        reader->first_numbers[i] = take_number(&text);
    }
    const char *type = grnn_row_field(row, reader->layout.type).at;
    if (take_word(&type, "directed"))
        reader->importer->direction = GRNN_DIRECTION_DIRECTED;
    else if (take_word(&type, "undirected"))
        reader->importer->direction = GRNN_DIRECTION_UNDIRECTED;
}

// One spelling for a whole number: pandas writes 7.0 and R writes 1e+05, each in some columns only.
static grnn_span respell(grnn_span id, char digits[static MOST_DIGITS + 1]) {
    if (id.length < 5 || memcmp(id.at + id.length - 4, "e+", 2) != 0 || !grnn_is_number(id))
        return grnn_without_point_zero(id);
    char *end;
    double value = strtod(id.at, &end);
    if (end != id.at + id.length || value != floor(value) || fabs(value) >= 1e15)
        return id;
    return (grnn_span){digits, snprintf(digits, MOST_DIGITS + 1, "%jd", (intmax_t)value)};
}

static grnn_status read_row(table_reader *reader, grnn_error *error) {
    const grnn_table_layout *layout = &reader->layout;
    const grnn_row *row = &reader->row;
    grnn_span source = grnn_row_field(row, layout->source),
              target = grnn_row_field(row, layout->target);
    if (layout->has_header && grnn_span_equals(source, reader->source_name) &&
        grnn_span_equals(target, reader->target_name)) {
        reader->repeated_headers++; // files that were joined
        return GRNN_OK;
    }
    if (reader->rows++ == 0)
        inspect_first_row(reader);
    if (row->count != layout->width)
        GRNN_TRY(check_width(reader, error));
    grnn_named_edge edge = {{source, target}, 0, row->line};
    char digits[2][MOST_DIGITS + 1];
    for (int end = 0; end < 2 && !reader->importer->request->options.literal_ids; end++)
        edge.ends[end] = respell(edge.ends[end], digits[end]);
    if (layout->graph >= 0)
        GRNN_TRY(number_graph(reader, &edge.graph, error));
    // With a graph column, write_csv.c gives a lone node no target, and an empty graph neither end.
    if (source.length && (target.length || layout->graph >= 0))
        return grnn_named_edges_add(&reader->named, &edge, error);
    if (target.length == 0 && grnn_is_number(grnn_row_field(row, layout->graph)))
        return GRNN_OK;
    return GRNN_FAIL_LINE(error, row->line,
                          "an edge needs two nodes, but column %jd is empty; complete or remove "
                          "the line, and use one separator throughout",
                          1 + (source.length ? layout->target : layout->source));
}

// For a line that starts like "#word". Among text ids it is a row if it has a row's shape. Among
// numbers, "#12 34" is an edge that was commented out, but "#word 34" could be either.
static grnn_status read_marked(table_reader *reader, const grnn_input *input, grnn_span text,
                               grnn_error *error) {
    const grnn_table_layout *layout = &reader->layout;
    const grnn_row *row = &reader->row;
    bool is_above = input->line < layout->first_line;
    if (!layout->has_numeric_ids && !is_above &&
        (layout->has_header || row->count == layout->width))
        return read_row(reader, error);
    if (layout->has_numeric_ids && row->count == layout->width &&
        grnn_is_number(grnn_row_field(row, 1)) &&
        !grnn_span_matches("?@(+([0-9])|*:|graph)", row->fields[0]))
        return GRNN_FAIL_LINE(
            error, input->line,
            "this may be a comment or an edge; put a space after the %c, or quote the id",
            *text.at);
    return read_comment(reader, text, error);
}

static grnn_status read_line(table_reader *reader, grnn_input *input, grnn_span line,
                             grnn_error *error) {
    grnn_span text = grnn_span_trim(line);
    if (text.length == 0)
        return GRNN_OK;
    if (grnn_is_comment(text))
        return read_comment(reader, text, error);
    if (grnn_is_comment_mark(*text.at)) {
        grnn_input alone = grnn_input_stop(input);
        grnn_status status =
            grnn_row_split(&reader->row, &alone, line, reader->layout.separator, error);
        if (status == GRNN_BAD_DATA && reader->layout.has_numeric_ids) // an odd quote in a comment
            return read_comment(reader, text, error);
        return status == GRNN_OK ? read_marked(reader, input, text, error) : status;
    }
    if (input->line < reader->layout.first_line)
        return GRNN_OK;
    GRNN_TRY(grnn_row_split(&reader->row, input, line, reader->layout.separator, error));
    return reader->row.count ? read_row(reader, error) : GRNN_OK;
}

// Rows that give themselves away only once the rest is known.
static grnn_status check_stray_rows(const table_reader *reader, grnn_error *error) {
    if (reader->importer->request->options.literal_ids)
        return GRNN_OK;
    GRNN_TRY(grnn_id_tally_check(&reader->graph_tally, error));
    GRNN_TRY(grnn_id_tally_check(&reader->named.tallies[0], error));
    GRNN_TRY(grnn_id_tally_check(&reader->named.tallies[1], error));
    const grnn_edges *edges = &reader->named.edges;
    bool is_units = reader->layout.has_header && reader->starts_with_loop && edges->count > 1;
    for (int64_t i = 1; is_units && i < edges->count; i++)
        is_units = GRNN_MIN(edges->items[i].u, edges->items[i].v) > 0;
    return is_units ? GRNN_FAIL_LINE(error, reader->layout.first_line,
                                     "this looks like a row of units or types" GRNN_IF_IT_IS_AN_ID)
                    : GRNN_OK;
}

static grnn_status fail_first_row(const table_reader *reader, const char *what, grnn_error *error) {
    return GRNN_FAIL_LINE(
        error, reader->layout.first_line,
        "this may be an edge or %s; give header=true to skip it, or header=false to keep it", what);
}

// Two words that occur nowhere else are a header if hardly any other row is like that.
static grnn_status settle_first_row(table_reader *reader, grnn_error *error) {
    grnn_named_edges *named = &reader->named;
    if (reader->layout.has_header || reader->declared_nodes >= 0 ||
        reader->importer->request->options.header != GRNN_HEADER_AUTO)
        return GRNN_OK;
    if (reader->rows > 8 && reader->first_numbers[1] == reader->rows - 1 &&
        reader->first_numbers[0] >= named->ids.count - 2)
        return fail_first_row(reader, "the counts of nodes and edges", error);
    int64_t apart = 0;
    bool is_apart = false;
    if (reader->layout.may_start_with_names && named->edges.count == reader->rows)
        GRNN_TRY(grnn_named_edges_count_apart(named, &apart, &is_apart, error));
    if (!is_apart || apart == reader->rows)
        return GRNN_OK;
    if (reader->rows < 100 * apart)
        return fail_first_row(reader, "a header, as its words occur nowhere else", error);
    grnn_named_edges_drop_first(named);
    grnn_importer_note(reader->importer, GRNN_HEADER_NOTE, reader->layout.first_line);
    return GRNN_OK;
}

grnn_status grnn_read_table(grnn_importer *importer, grnn_input *input, grnn_error *error) {
    GRNN_AUTO(table_reader)
    reader = {.importer = importer, .named.importer = importer, .declared_nodes = -1};
    const grnn_table_layout *layout = &reader.layout;
    GRNN_TRY(grnn_table_layout_find(&reader.layout, importer, input, error));
    reader.named.is_bipartite = layout->is_bipartite;
    reader.named.has_graphs = layout->graph >= 0;
    reader.source_name = (grnn_span){layout->source_name, (int64_t)strlen(layout->source_name)};
    reader.target_name = (grnn_span){layout->target_name, (int64_t)strlen(layout->target_name)};
    importer->result->format = layout->separator == ' '    ? GRNN_IMPORT_EDGELIST
                               : layout->separator == '\t' ? GRNN_IMPORT_TSV
                                                           : GRNN_IMPORT_CSV;
    for (grnn_span line;;) {
        GRNN_TRY(grnn_input_line(input, &line, error));
        if (!line.at)
            break;
        GRNN_TRY(read_line(&reader, input, line, error));
        if (layout->first_line == 0 && input->pulled > GRNN_INPUT_WINDOW &&
            reader.declared_nodes < 0)
            return GRNN_FAIL(error, GRNN_BAD_DATA, "the first 1 MiB of the file holds no edge");
    }
    GRNN_TRY(grnn_named_edges_flush(&reader.named, error));
    GRNN_TRY(check_stray_rows(&reader, error));
    GRNN_TRY(settle_first_row(&reader, error));
    if (reader.comments)
        grnn_importer_note(importer, "comment lines skipped among the edges: %jd", reader.comments);
    if (reader.repeated_headers)
        grnn_importer_note(importer, "repeats of the header skipped: %jd", reader.repeated_headers);
    return grnn_named_edges_finish(&reader.named, reader.declared_nodes, error);
}
