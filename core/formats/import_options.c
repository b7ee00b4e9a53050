#include "formats/import_options.h"

const char *const grnn_import_format_names[] = {
    "auto", "edgelist", "csv",  "tsv",   "graph6", "sparse6", "tu", "graphml",
    "gexf", "gml",      "json", "pajek", "mtx",    "konect",  NULL,
};

static const char *const header_choices[] = {"auto", "true", "false", NULL};

const grnn_option grnn_import_option_table[] = {
    {GRNN_OPTION(grnn_import_options, format, CHOICE), .choices = grnn_import_format_names,
     .help = "The file's format; by default its content and name decide."},
    {GRNN_OPTION(grnn_import_options, directed, FLAG), .help = "Keep the direction of edges."},
    {GRNN_OPTION(grnn_import_options, source, TEXT),
     .help = "The column of each edge's first node: its name, or its number from 1."},
    {GRNN_OPTION(grnn_import_options, target, TEXT),
     .help = "The column of each edge's second node: its name, or its number from 1."},
    {GRNN_OPTION(grnn_import_options, node_label, TEXT),
     .help = "The attribute of nodes to model, or none; by default an obvious category."},
    {GRNN_OPTION(grnn_import_options, edge_label, TEXT),
     .help = "The attribute of edges to model, or none; by default an obvious weight or category."},
    {GRNN_OPTION(grnn_import_options, header, CHOICE), .choices = header_choices,
     .help = "Whether a table's first row names its columns."},
    {GRNN_OPTION(grnn_import_options, literal_ids, FLAG),
     .help =
         "Take a table's ids as written, even NA, Total, 7.0 beside 7, or a word among numbers."},
    {0},
};

grnn_status grnn_import_options_check(const grnn_import_options *options, grnn_error *error) {
    if (!options->source[0] != !options->target[0])
        return GRNN_FAIL_PARAM(error, options->source[0] ? "target" : "source",
                               "give both source and target, or neither");
    return GRNN_OK;
}
