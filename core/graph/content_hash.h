// What the privacy ledger knows a dataset by.
#pragma once

#include "graph/graph.h"

typedef char grnn_content_hash[33];

// A hash, in hex, under a key of 16 to 64 bytes in hex. It covers each node's degree with those of
// its neighbours, so the order of rows and graphs, the ids, direction, labels and nodes without
// edges do not change it. Graphs that agree on all of that share a hash. O(nodes + edges).
grnn_status grnn_collection_hash(const grnn_collection *collection, const char *hex_key,
                                 grnn_content_hash hash, grnn_error *error);
