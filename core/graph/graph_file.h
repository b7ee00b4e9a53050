// The stored form of a dataset or a sample. Both calls are linear in nodes and edges.
#pragma once

#include "graph/graph.h"

// `durable` is as for grnn_output_commit.
grnn_status grnn_collection_save(const grnn_collection *collection, const char *path, bool durable,
                                 grnn_error *error);
grnn_status grnn_collection_load(grnn_collection *collection, const char *path, grnn_error *error);
