// What a private job learns of a collection's sizes, degrees and clustering, through noise. The
// model's goals are drawn from this alone. docs/privacy.md lists each release.
#pragma once

#include <math.h>

#include "model/sparse/traits.h"
#include "privacy/clipped_sum.h"

enum { GRNN_MOST_FACTORS = 8, GRNN_SIZE_BINS = 62, GRNN_MOST_SIZE_CELLS = 16 };

// It holds no pointer, and is stored as it is.
typedef struct {
    double count; // of graphs; at least 1
    double spent; // the sum of 1 / multiplier^2 over the releases that any one graph is in
    struct grnn_census_kind {
        float count;   // 0 for a kind too rare to measure
        int32_t cells; // that each half octave of sizes is split into
        float sizes[GRNN_SIZE_BINS * GRNN_MOST_SIZE_CELLS]; // graphs in each cell
        int32_t top_bin, factor_count;
        float mean[GRNN_MOST_TRAITS];
        float variances[GRNN_MOST_TRAITS];
        float factors[GRNN_MOST_FACTORS][GRNN_MOST_TRAITS]; // along which traits vary together
    } kinds[GRNN_KINDS];
} grnn_census;

// Takes a part of `budget`, in the measure of `spent`: the fewer the graphs, the larger.
grnn_status grnn_census_take(grnn_census *census, const grnn_collection *graphs, double budget,
                             grnn_noise *noise, grnn_pool *pool, grnn_error *error);

// Whether the noise on a mean is about as large as the differences between graphs.
static inline bool grnn_census_is_swamped(const grnn_census *census) {
    return census->count * sqrt(census->spent) < 40;
}

// Completes a zeroed sparse model with goals that follow the census, and untrained weights.
grnn_status grnn_census_make_model(const grnn_census *census, grnn_model *model, uint64_t seed,
                                   grnn_error *error);

// The logarithm of the size at which a cell starts; `cell` need not be whole.
static inline double grnn_census_log_size(const struct grnn_census_kind *kind, double cell) {
    return cell / kind->cells * 0.34657359027997264; // half of ln 2
}

typedef struct {
    double graphs, mean, variance;
} grnn_log_sizes;

grnn_log_sizes grnn_census_log_sizes(const struct grnn_census_kind *kind);
