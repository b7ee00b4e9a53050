// What a request for graphs may ask of a model.
#pragma once

#include "base/options.h"

typedef struct {
    int64_t count;
    int64_t seed;  // -1 when unset
    int64_t nodes; // 0 when unset
    double scale;  // 0 when unset
    int copies;
} grnn_sample_options;

extern const grnn_option grnn_sample_option_table[];

grnn_status grnn_sample_options_parse(const json_t *object, grnn_sample_options *options,
                                      grnn_error *error);
