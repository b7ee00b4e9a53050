// Turns an attribute's values into labels: rare ones are pooled, and numbers go into buckets.
#pragma once

#include "formats/attributes.h"

// A value with fewer holders could point to them.
enum { GRNN_LEAST_HOLDERS = 5 };

#define GRNN_POOLED_LABEL "other"

typedef struct {
    grnn_label_set set;
    uint16_t *label_of; // [GRNN_VALUE_CODES]
    int64_t holders;    // items that have a value
    int64_t pooled;     // those of them whose label is not that value
} grnn_labelling;

// Why the attribute cannot be a label, with the line to blame; or NULL.
const char *grnn_labelling_fault(const grnn_attribute *attribute, bool is_of_edges, int64_t *line);

// `counts` is [GRNN_VALUE_CODES], the holders of each code. Items without a value get a last label
// with an empty text, except that a missing `weight` is 1.
grnn_status grnn_labelling_fit(grnn_labelling *labelling, const grnn_attribute *attribute,
                               bool is_of_edges, const int64_t *counts, grnn_error *error);

// Whether the labels are worth modelling though nobody asked for them.
bool grnn_labelling_is_obvious(const grnn_labelling *labelling, const grnn_attribute *attribute,
                               bool is_of_edges, int64_t graphs);

void grnn_labelling_free(grnn_labelling *labelling);
