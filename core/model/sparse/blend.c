// A sample lies much nearer to its profile than chance would put it. With one profile for each
// training graph, samples would so tell which graphs those were, however they were blurred. This
// replaces each graph's largest component by a draw from the cloud of the components most like it.
//
// A draw is a weighted sum of those, with weights that add up to one. So what they all obey, it
// obeys: a grid's four corners, or a mesh's one triangle to a cycle.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/sparse/sparse.h"
#include "privacy/shape.h"

enum {
    CLOUD = 12,
    FEWEST_BLENDED = 40, // with fewer, a cloud would be much of the collection
    SEARCHED = 128,      // on either side, by size
    MOST_DRAWS = 8,
};

// Near neighbours vary less than the collection does around them.
#define WIDENING 1.1

// A component as a row of numbers. The counts by which it is compared run to the end.
enum { STYLE, NODES = GRNN_STYLE_FEATURES, CYCLES, TRIANGLES, CLUSTERING, DEGREES };
enum { MOST_COLUMNS = DEGREES + GRNN_MOST_BINS };

typedef struct {
    grnn_component component;
    int64_t profile;
} member;

typedef struct {
    int64_t count, columns;
    member *members; // by size
    float *roots;    // [count, columns]: of the counts, which makes chance's scatter even
    const grnn_degree_run *runs;
} table;

static void table_free(table *t) {
    free(t->members);
    free(t->roots);
}

static int64_t count_cycles(const grnn_component *component) {
    return component->edges - component->nodes + 1;
}

static int64_t count_most_cycles(int64_t nodes) {
    return (nodes - 1) * (nodes - 2) / 2;
}

static void add_row(double *row, double weight, const table *t, int64_t index) {
    const grnn_component *component = &t->members[index].component;
    for (int i = 0; i < GRNN_STYLE_FEATURES; i++)
        row[STYLE + i] += weight * component->style.all[i];
    row[NODES] += weight * component->nodes;
    row[CYCLES] += weight * (double)count_cycles(component);
    row[TRIANGLES] += weight * (double)component->triangles;
    row[CLUSTERING] += weight * component->clustering;
    for (int64_t i = component->first_run; i < component->first_run + component->runs; i++)
        row[DEGREES + t->runs[i].bin] += weight * t->runs[i].nodes;
}

static int compare_members(const void *a, const void *b) {
    const member *first = a, *second = b;
    if (first->component.nodes != second->component.nodes)
        return first->component.nodes - second->component.nodes;
    if (first->component.edges != second->component.edges)
        return first->component.edges < second->component.edges ? -1 : 1;
    return (int)(first->profile - second->profile);
}

// Cliques stay out, and with them every component that is too small to walk.
static grnn_status fill_table(table *t, const grnn_model *model, grnn_error *error) {
    const grnn_sparse *sparse = model->details;
    *t = (table){.columns = DEGREES + sparse->header.bins, .runs = sparse->runs};
    GRNN_ALLOCATE(t->members, model->profile_count, error);
    for (int64_t i = 0; i < model->profile_count; i++) {
        const grnn_component *largest = sparse->components + sparse->first_component[i];
        if (model->profiles[i].nodes && count_cycles(largest) < count_most_cycles(largest->nodes))
            t->members[t->count++] = (member){*largest, i};
    }
    qsort(t->members, t->count, sizeof *t->members, compare_members);
    GRNN_ALLOCATE(t->roots, t->count * t->columns, error);
    for (int64_t i = 0; i < t->count; i++) {
        double row[MOST_COLUMNS] = {0};
        add_row(row, 1, t, i);
        for (int64_t column = CYCLES; column < t->columns; column++)
            t->roots[i * t->columns + column] = (float)sqrt(fmax(row[column], 0));
    }
    return GRNN_OK;
}

// Returns whether the component is rare, and so needs blending.
static bool find_cloud(const table *t, int64_t index, int64_t cloud[CLOUD]) {
    float distances[CLOUD] = {0};
    int found = 0;
    for (int64_t other = GRNN_MAX(index - SEARCHED, 0);
         other < GRNN_MIN(index + SEARCHED, t->count); other++) {
        float distance = 0;
        for (int64_t column = CYCLES; column < t->columns; column++) {
            float gap =
                t->roots[index * t->columns + column] - t->roots[other * t->columns + column];
            distance += gap * gap;
        }
        if (found == CLOUD && distance >= distances[CLOUD - 1])
            continue;
        int at = found < CLOUD ? found++ : CLOUD - 1;
        for (; at > 0 && distances[at - 1] > distance; at--) {
            distances[at] = distances[at - 1];
            cloud[at] = cloud[at - 1];
        }
        distances[at] = distance;
        cloud[at] = other;
    }
    return distances[GRNN_FEWEST_COMMON - 1] > 0;
}

// The cloud's mean, plus or minus each member's deviation from it; that has the cloud's covariance.
// A draw is repeated if its size lies beyond every training graph's, and at last is the mean.
static void draw_row(double *row, const table *t, const int64_t cloud[CLOUD], grnn_random *random) {
    for (int draw = 1;; draw++) {
        uint64_t signs = grnn_random_next(random) >> (64 - CLOUD);
        double mean = __builtin_popcountll(signs) / (double)CLOUD;
        double reach = draw < MOST_DRAWS ? 2 * WIDENING / sqrt(CLOUD - 1) : 0;
        memset(row, 0, t->columns * sizeof *row);
        for (int i = 0; i < CLOUD; i++)
            add_row(row, 1.0 / CLOUD + reach * ((double)(signs >> i & 1) - mean), t, cloud[i]);
        if (round(row[NODES]) >= t->members[0].component.nodes &&
            round(row[NODES]) <= t->members[t->count - 1].component.nodes)
            return;
    }
}

static int64_t round_by_chance(double value, double offset, int64_t least, int64_t most) {
    return (int64_t)fmax((double)least, fmin(floor(value + offset), (double)most));
}

// Bins can come out below zero. Raising each to zero would multiply the hubs, so this works on how
// many nodes lie in a bin or above: halfway between the falling curves over and under that count.
static int64_t write_runs(grnn_degree_run *runs, const double *row, int32_t bins, int32_t nodes,
                          double offset) {
    double above[GRNN_MOST_BINS + 1] = {0}, over[GRNN_MOST_BINS + 1] = {0}, under = nodes;
    for (int32_t bin = bins - 1; bin > 0; bin--) {
        above[bin] = above[bin + 1] + row[DEGREES + bin] * nodes / row[NODES];
        over[bin] = fmax(over[bin + 1], above[bin]);
    }
    int64_t count = 0;
    for (int32_t bin = 1, left = nodes; left > 0; bin++) {
        under = fmax(0, fmin(under, above[bin + 1]));
        int32_t next = (int32_t)round_by_chance((over[bin + 1] + under) / 2, offset, 0, left);
        if (next < left)
            runs[count++] = (grnn_degree_run){bin, left - next};
        left = next;
    }
    return count;
}

// Whether a component has cycles, and triangles, is its own.
static void blend_component(grnn_component *component, grnn_degree_run *runs, const double *row,
                            int32_t bins, grnn_random *random) {
    int32_t nodes = (int32_t)round(row[NODES]);
    double offset = grnn_random_unit(random);
    bool has_cycles = count_cycles(component) > 0;
    component->nodes = nodes;
    component->edges = nodes - 1;
    if (has_cycles)
        component->edges += round_by_chance(row[CYCLES], offset, 1, count_most_cycles(nodes));
    if (component->triangles) {
        component->triangles = round_by_chance(row[TRIANGLES], offset, 1, INT64_MAX / 2);
        component->clustering = fmax(0, fmin(row[CLUSTERING], nodes));
    }
    for (int i = 0; i < GRNN_STYLE_FEATURES; i++)
        component->style.all[i] = (float)fmax(-1, fmin(row[STYLE + i], 1));
    component->runs = write_runs(runs, row, bins, nodes, offset);
}

typedef struct {
    grnn_degree_run *items;
    int64_t count, capacity;
} run_list;

static void run_list_free(run_list *list) {
    free(list->items);
}

// A new list of runs takes the old one's place, so that nothing of those is left.
static grnn_status blend_all(grnn_model *model, const table *t, const int64_t *member_of,
                             bool *is_blended, grnn_random *random, grnn_error *error) {
    grnn_sparse *sparse = model->details;
    GRNN_AUTO(run_list) list = {0};
    for (int64_t i = 0; i < sparse->header.component_count; i++) {
        grnn_component *component = &sparse->components[i];
        GRNN_RESERVE(list.items, list.capacity, list.count + GRNN_MOST_BINS, error);
        grnn_degree_run *runs = list.items + list.count;
        memcpy(runs, t->runs + component->first_run, component->runs * sizeof *runs);
        int64_t cloud[CLOUD] = {0}, index = member_of[i] - 1;
        if (index >= 0 && find_cloud(t, index, cloud)) {
            double row[MOST_COLUMNS];
            draw_row(row, t, cloud, random);
            blend_component(component, runs, row, sparse->header.bins, random);
            const member *old = &t->members[index];
            model->profiles[old->profile].nodes += component->nodes - old->component.nodes;
            model->profiles[old->profile].edges += component->edges - old->component.edges;
            is_blended[old->profile] = true;
        }
        component->first_run = list.count;
        list.count += component->runs;
    }
    free(sparse->runs);
    sparse->runs = list.items;
    sparse->header.run_count = list.count;
    list.items = NULL;
    return GRNN_OK;
}

grnn_status grnn_sparse_blend(grnn_model *model, bool *is_blended, grnn_random *random,
                              grnn_error *error) {
    const grnn_sparse *sparse = model->details;
    GRNN_AUTO(table) t = {0};
    GRNN_TRY(fill_table(&t, model, error));
    if (t.count < FEWEST_BLENDED)
        return GRNN_OK;
    GRNN_AUTO_FREE int64_t *member_of = NULL; // [components], from 1
    GRNN_ALLOCATE(member_of, sparse->header.component_count, error);
    for (int64_t i = 0; i < t.count; i++)
        member_of[sparse->first_component[t.members[i].profile]] = i + 1;
    return blend_all(model, &t, member_of, is_blended, random, error);
}
