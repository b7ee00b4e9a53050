#pragma once

#include <jansson.h>

#include "metrics/network_file.h"

// A new `network` object as docs/scores.md describes it, or NULL when out of memory. `real` must
// have its baseline.
json_t *grnn_network_compare(const grnn_network_summary *real,
                             const grnn_network_summary *synthetic);
