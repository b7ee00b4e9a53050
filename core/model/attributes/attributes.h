// Direction and labels: counted from the training graphs into small tables, and laid on a finished
// skeleton of any size. docs/labels.md explains the method.
#pragma once

#include "graph/graph.h"
#include "model/part.h"

typedef struct grnn_attributes grnn_attributes;

extern const grnn_part_kind grnn_attributes_part;

// Adds the part, unless the graphs are plain. Near-linear.
grnn_status grnn_attributes_fit(grnn_model_parts *parts, const grnn_collection *graphs,
                                uint64_t seed, grnn_error *error);

const grnn_schema *grnn_attributes_schema(const grnn_attributes *attributes);

// Gives a plain graph the `node_labels` and `arcs` that the schema calls for, in the style of the
// training graph `profile`. Near-linear, and the same for the same key.
grnn_status grnn_attributes_lay(const grnn_attributes *attributes, grnn_graph *graph,
                                int32_t profile, uint64_t key, grnn_error *error);
