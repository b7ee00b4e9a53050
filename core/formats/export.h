// Writes graphs in the formats that other tools read; docs/formats.md describes each.
#pragma once

#include "formats/export_formats.h"
#include "graph/graph.h"

// The file appears whole or not at all, but is not synced. Linear time and constant memory.
// Directed graphs in a format that cannot hold direction fail as GRNN_INVALID.
grnn_status grnn_export(const grnn_collection *collection, grnn_export_format format,
                        const char *path, grnn_error *error);

// The compact sparse6, unless it would lose direction or labels.
grnn_export_format grnn_export_default_format(const grnn_schema *schema);
