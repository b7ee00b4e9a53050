// The tables of the attributes part, and the calls that count each and draw from it.
#pragma once

#include <math.h>

#include "base/memory.h"
#include "model/attributes/attributes.h"

enum {
    GRNN_DEGREE_STEPS = 48,
    GRNN_REACHES = 10,
    GRNN_MOST_STYLES = 16,
    GRNN_MOST_KINDS = 64,
    GRNN_ROLES = 19,
    GRNN_TEMPERS = 12,
    GRNN_LEAST_POOL = 5, // nodes in a degree bin, and graphs in a style
};

// Exact to 8, and then two steps to a doubling.
static inline int grnn_degree_step(int32_t degree) {
    if (degree < 8)
        return degree;
    int octave = 31 - __builtin_clz((uint32_t)degree);
    return GRNN_MIN(2 + 2 * octave + (degree >> (octave - 1) & 1), GRNN_DEGREE_STEPS - 1);
}

// All that the tables know of a node.
typedef struct {
    uint8_t style;  // of its graph: a cluster of training graphs with like labels
    uint8_t bin;    // of its degree: whole steps, which held enough training nodes
    uint8_t reach;  // its degree again, more coarsely
    uint8_t kind;   // its label, with the rarest pooled
    uint8_t hidden; // its role while direction is handled, and its temper for edge labels
} grnn_node_traits;

// Stored as it is.
typedef struct {
    int64_t graphs;
    int32_t styles, bins, kinds;
    uint8_t bin_of_step[GRNN_DEGREE_STEPS];
    uint8_t kind_of_label[GRNN_MAX_LABELS];
    int32_t unused;
} grnn_attribute_shape;

// Fills in `bin` and `reach`.
void grnn_node_traits_of_degrees(grnn_node_traits *traits, const grnn_graph *graph,
                                 const grnn_attribute_shape *shape);

// A class for each node: its label, its role or its temper.
typedef struct {
    int32_t classes, kinds; // one kind where the class is the label; no classes where unused
    float *shares;          // [styles, kinds, bins, classes]; each row sums to 1
    float *totals;          // [styles, classes]: shares of the nodes
    float *mixing;          // [styles, classes, classes]: shares of the edges' ends; symmetric
    float *sides;           // [styles, classes]: 1 for one side if every edge joins two sides
} grnn_node_table;

static inline int64_t grnn_node_row(const grnn_node_table *table, const grnn_attribute_shape *shape,
                                    grnn_node_traits node) {
    return (node.style * table->kinds + node.kind) * shape->bins + node.bin;
}

// A state for each arc, with a chance in proportion to the product of one row of each factor.
enum {
    GRNN_FACTOR_KINDS, // the only one with zeros: what two labels never had, they never get
    GRNN_FACTOR_HIDDEN,
    GRNN_FACTOR_REACHES,
    GRNN_FACTOR_STYLE,
    GRNN_FACTOR_RETURN,
    GRNN_FACTORS,
};

// The rows of the last factor. After these comes one for each label of the arc that is answered.
enum { GRNN_ARC_ALONE, GRNN_ARC_ANSWERED, GRNN_ARC_ANSWERS };

enum { GRNN_OUTWARD, GRNN_INWARD, GRNN_MUTUAL, GRNN_DIRECTIONS };

#define GRNN_MOST_WEIGHT 1e6f

typedef struct {
    int32_t states, kinds, hidden; // no states where unused
    int32_t first_row[GRNN_FACTORS + 1];
    float *weights; // [rows, states]
    float *totals;  // [styles, states]: shares of the arcs
} grnn_arc_table;

typedef struct {
    int32_t of[GRNN_FACTORS];
} grnn_arc_rows;

static inline grnn_arc_rows grnn_arc_rows_of(const grnn_arc_table *table, grnn_node_traits tail,
                                             grnn_node_traits head, int32_t return_row) {
    const int32_t *first = table->first_row;
    return (grnn_arc_rows){{
        tail.kind * table->kinds + head.kind,
        first[GRNN_FACTOR_HIDDEN] + tail.hidden * table->hidden + head.hidden,
        first[GRNN_FACTOR_REACHES] + tail.reach * GRNN_REACHES + head.reach,
        first[GRNN_FACTOR_STYLE] + tail.style,
        first[GRNN_FACTOR_RETURN] + return_row,
    }};
}

// Fills `chances` [states] with the product, times `tilts` [states], and returns their sum.
float grnn_arc_chances(const grnn_arc_table *table, grnn_arc_rows rows, const float *tilts,
                       float *chances);

struct grnn_attributes {
    grnn_schema schema;
    grnn_attribute_shape shape;
    uint8_t *style_of_graph; // [graphs]
    float *floats;           // owns every table below
    int64_t float_count;
    grnn_node_table labels, roles, tempers;
    grnn_arc_table directions, edge_labels;
    float *arc_degrees; // [styles, bins, 2, steps]: tallies of out- and in-degrees, as shares
};

// Divides by the sum, if it is positive, and returns it.
double grnn_normalize(float *values, int64_t count);

// Sizes the tables by the schema and the shape, and points them into zeroed `floats`.
grnn_status grnn_attributes_allocate(grnn_attributes *attributes, grnn_error *error);

// A graph whose nodes' traits are known so far: a sample, or all training graphs side by side.
typedef struct {
    const grnn_attribute_shape *shape;
    const grnn_graph *graph;
    grnn_node_traits *traits; // [nodes]
    grnn_random random;
} grnn_scene;

// `classes` is [nodes]. A table of labels `is_visible`: it follows communities, and in a network it
// keeps its totals whatever the degrees are.
grnn_status grnn_node_table_count(grnn_node_table *table, const grnn_scene *scene,
                                  const uint8_t *classes, grnn_error *error);
grnn_status grnn_node_table_draw(const grnn_node_table *table, grnn_scene *scene, bool is_visible,
                                 uint8_t *classes, grnn_error *error);

// `edges` counts a node's edges of each direction.
uint8_t grnn_role_of(const int32_t edges[GRNN_DIRECTIONS]);
// No two sources can be neighbours, nor two sinks. This moves those roles until none are.
grnn_status grnn_roles_separate(const grnn_node_table *table, grnn_scene *scene, grnn_error *error);

// `states` is like a graph's `arcs`. `backs`, which may be NULL, has those of the opposite arcs.
grnn_status grnn_arc_table_fit(grnn_arc_table *table, grnn_scene *scene, const uint16_t *states,
                               const uint16_t *backs, grnn_error *error);

// An edge of a sample, and the labels of its two arcs, as in a graph's `arcs`.
typedef struct {
    int32_t u, v;
    uint16_t there, back;
} grnn_arc_pair;

static inline int grnn_direction_of_arcs(uint16_t there, uint16_t back) {
    return back == GRNN_NO_ARC ? GRNN_OUTWARD : there == GRNN_NO_ARC ? GRNN_INWARD : GRNN_MUTUAL;
}

static inline void grnn_arc_pair_direct(grnn_arc_pair *link, int direction) {
    link->there = direction == GRNN_INWARD ? GRNN_NO_ARC : 0;
    link->back = direction == GRNN_OUTWARD ? GRNN_NO_ARC : 0;
}

// `links` is [edges]. The second call labels the arcs that the links have.
void grnn_draw_directions(const grnn_arc_table *table, grnn_scene *scene, grnn_arc_pair *links);
void grnn_draw_edge_labels(const grnn_arc_table *table, grnn_scene *scene, bool is_directed,
                           grnn_arc_pair *links);

// Splits a node between its degree's step and the next, so that the tally's running sum is the
// distribution function's mean over each step, and changes with every single degree.
void grnn_degree_tally_add(double tally[GRNN_DEGREE_STEPS], int32_t degree);

// Turns links for as long as that brings the in- and out-degrees nearer to `arc_degrees`.
grnn_status grnn_polish_directions(const grnn_attributes *attributes, grnn_scene *scene,
                                   grnn_arc_pair *links, grnn_error *error);
