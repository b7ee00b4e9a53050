// Fits an arc table's factors by iterative proportional scaling, on a bounded sample of the arcs.
#include <stdlib.h>
#include <string.h>

#include "model/attributes/tables.h"

enum { ROUNDS = 8, FITTED_ARCS = 1 << 18, FITTED_CHANCES = 1 << 22 };

#define SMOOTHING 0.2 // arcs added to both sides of each ratio

typedef struct {
    grnn_arc_rows rows;
    int32_t state;
} example;

typedef struct {
    grnn_arc_table *table;
    example *examples;
    int64_t count, capacity;
    double *observed, *expected; // like the weights
} scaling;

static void scaling_free(scaling *work) {
    free(work->examples);
    free(work->observed);
    free(work->expected);
}

// Either arc of a mutual pair is as likely to be the one that answers.
static int32_t return_row(const uint16_t *backs, int64_t entry, grnn_random *random) {
    if (!backs || backs[entry] == GRNN_NO_ARC)
        return GRNN_ARC_ALONE;
    return grnn_random_next(random) & 1 ? GRNN_ARC_ANSWERED : GRNN_ARC_ANSWERS + backs[entry];
}

// Also counts every arc by its kinds and by its style, into `expected`.
static grnn_status take_examples(scaling *work, grnn_scene *scene, const uint16_t *states,
                                 const uint16_t *backs, grnn_error *error) {
    const grnn_graph *graph = scene->graph;
    const grnn_arc_table *table = work->table;
    double share =
        GRNN_MIN(FITTED_ARCS, FITTED_CHANCES / table->states) / (2 * (double)graph->edges + 1);
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            if (states[i] == GRNN_NO_ARC)
                continue;
            grnn_arc_rows rows =
                grnn_arc_rows_of(table, scene->traits[u], scene->traits[graph->neighbors[i]],
                                 return_row(backs, i, &scene->random));
            work->expected[(int64_t)rows.of[GRNN_FACTOR_KINDS] * table->states + states[i]]++;
            work->expected[(int64_t)rows.of[GRNN_FACTOR_STYLE] * table->states + states[i]]++;
            if (grnn_random_unit(&scene->random) >= share)
                continue;
            GRNN_RESERVE(work->examples, work->capacity, work->count + 1, error);
            work->examples[work->count++] = (example){rows, states[i]};
            for (int factor = 0; factor < GRNN_FACTORS; factor++)
                work->observed[(int64_t)rows.of[factor] * table->states + states[i]]++;
        }
    return GRNN_OK;
}

// The first factor starts as the shares by kinds, or as `overall` where two kinds never met.
static void start_weights(scaling *work, float *overall) {
    grnn_arc_table *table = work->table;
    int64_t states = table->states, by_kinds = table->first_row[GRNN_FACTOR_KINDS + 1],
            by_style = table->first_row[GRNN_FACTOR_STYLE],
            styles = table->first_row[GRNN_FACTOR_STYLE + 1] - by_style;
    for (int64_t i = 0; i < table->first_row[GRNN_FACTORS] * states; i++)
        table->weights[i] = i < by_kinds * states ? (float)work->expected[i] : 1;
    for (int64_t i = 0; i < styles * states; i++)
        overall[i % states] += table->totals[i] = (float)work->expected[by_style * states + i];
    for (int64_t style = 0; style < styles; style++)
        grnn_normalize(table->totals + style * states, states);
    grnn_normalize(overall, states);
    for (int64_t row = 0; row < by_kinds; row++)
        if (grnn_normalize(table->weights + row * states, states) == 0)
            memcpy(table->weights + row * states, overall, states * sizeof(float));
}

static float bounded(double weight) {
    return (float)fmin(fmax(weight, 1 / GRNN_MOST_WEIGHT), GRNN_MOST_WEIGHT);
}

// Starts each pair of hidden classes at the product of what its two ends favour, which is what a
// pair that never met keeps. The pairs of one class are `apart` rows from each other.
static void favour_by_end(scaling *work, const float *overall, int64_t between_classes,
                          int64_t apart) {
    grnn_arc_table *table = work->table;
    int64_t states = table->states;
    for (int64_t own = 0; own < table->hidden; own++) {
        int64_t first = table->first_row[GRNN_FACTOR_HIDDEN] + own * between_classes;
        float shares[GRNN_MAX_LABELS];
        memcpy(shares, overall, states * sizeof *shares);
        for (int64_t i = 0; i < table->hidden * states; i++)
            shares[i % states] +=
                (float)work->observed[(first + i / states * apart) * states + i % states];
        grnn_normalize(shares, states);
        for (int64_t i = 0; i < table->hidden * states; i++) {
            float *weight = &table->weights[(first + i / states * apart) * states + i % states];
            if (overall[i % states] > 0)
                *weight = bounded((double)*weight * shares[i % states] / overall[i % states]);
        }
    }
}

static void scale_factor(scaling *work, int factor, const float *ones) {
    grnn_arc_table *table = work->table;
    int64_t states = table->states, start = table->first_row[factor] * states,
            end = table->first_row[factor + 1] * states;
    memset(work->expected + start, 0, (end - start) * sizeof *work->expected);
    for (const example *arc = work->examples; arc < work->examples + work->count; arc++) {
        float chances[GRNN_MAX_LABELS];
        double scale = 1.0 / grnn_arc_chances(table, arc->rows, ones, chances);
        double *expected = work->expected + arc->rows.of[factor] * states;
        for (int64_t state = 0; state < states; state++)
            expected[state] += chances[state] * scale;
    }
    for (int64_t i = start; i < end; i++) {
        double weight =
            table->weights[i] * (work->observed[i] + SMOOTHING) / (work->expected[i] + SMOOTHING);
        if (weight > 0)
            table->weights[i] = bounded(weight);
    }
}

grnn_status grnn_arc_table_fit(grnn_arc_table *table, grnn_scene *scene, const uint16_t *states,
                               const uint16_t *backs, grnn_error *error) {
    GRNN_AUTO(scaling) work = {.table = table};
    int64_t cells = (int64_t)table->first_row[GRNN_FACTORS] * table->states;
    GRNN_ALLOCATE(work.observed, cells, error);
    GRNN_ALLOCATE(work.expected, cells, error);
    GRNN_TRY(take_examples(&work, scene, states, backs, error));
    float overall[GRNN_MAX_LABELS] = {0}, ones[GRNN_MAX_LABELS];
    start_weights(&work, overall);
    favour_by_end(&work, overall, table->hidden, 1);
    favour_by_end(&work, overall, 1, table->hidden);
    for (int state = 0; state < GRNN_MAX_LABELS; state++)
        ones[state] = 1;
    for (int round = 0; round < ROUNDS && work.count > 0; round++)
        for (int factor = 0; factor < GRNN_FACTORS; factor++)
            scale_factor(&work, factor, ones);
    return GRNN_OK;
}
