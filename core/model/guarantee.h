// The differential privacy that a job asks for, and that its model then states.
#pragma once

#include "base/options.h"
#include "model/part.h"

// What two neighbouring datasets differ by: one of these, added or removed.
typedef enum { GRNN_UNIT_UNSET = -1, GRNN_UNIT_EDGE, GRNN_UNIT_GRAPH } grnn_privacy_unit;
extern const char *const grnn_privacy_unit_names[]; // ends with NULL

typedef struct {
    double epsilon; // 0 for a job without privacy
    double delta;   // negative when unset
    grnn_privacy_unit unit;
} grnn_privacy;

extern const grnn_option grnn_privacy_option_table[];

enum { GRNN_MOST_TERMS = 16 };

typedef struct {
    double epsilon, delta;
    int32_t unit; // a grnn_privacy_unit
    // Public settings of the mechanisms, from which a reader can redo the accounting; and
    // statistics of the data that they have released.
    int32_t term_count;
    struct {
        char name[32];
        double value;
        int64_t is_statistic;
    } terms[GRNN_MOST_TERMS];
} grnn_guarantee;

// `name` is in snake case, and `value` is finite.
void grnn_guarantee_add_term(grnn_guarantee *guarantee, const char *name, double value);
void grnn_guarantee_add_statistic(grnn_guarantee *guarantee, const char *name, double value);

// A new value: an object of epsilon, delta, unit and the terms; or "none", for NULL.
json_t *grnn_guarantee_describe(const grnn_guarantee *guarantee);

extern const grnn_part_kind grnn_guarantee_part;
