#include "formats/export_formats.h"

#include "base/options.h"

const char *const grnn_export_format_names[] = {"sparse6", "edgelist",  "csv", "json", "graphml",
                                                "gexf",    "node-link", "zip", NULL};

const char *const grnn_export_media_types[] = {
    "text/plain",
    "text/plain",
    "text/csv",
    "application/json",
    "application/graphml+xml",
    "application/gexf+xml",
    "application/json",
    "application/zip",
};

const char *const grnn_export_extensions[] = {"s6",      "edgelist", "csv",  "json",
                                              "graphml", "gexf",     "json", "zip"};

grnn_status grnn_export_format_parse(const char *name, grnn_export_format *format,
                                     grnn_error *error) {
    static const grnn_option table[] = {
        {.name = "format", .type = GRNN_OPTION_CHOICE, .choices = grnn_export_format_names},
        {0},
    };
    return grnn_options_set_text(table, "format", name, format, error);
}
