// A round: real walks recorded ahead of the updates that learn from them, and dealt into lanes.
//
// Walks are cut into *strands* and strands into *segments*. All the segments lie in one row, strand
// after strand, and each lane takes an equal stretch of it, one segment an update. A small graph's
// walk is one strand. Of a large graph's walk only some strands are recorded, so that a round has a
// bounded size and still draws on many places in it.
#pragma once

#include "model/sparse/sparse.h"

enum {
    GRNN_FEWEST_WALKED = 3, // a smaller component leaves nothing to choose
    GRNN_KEPT_LINKS = 3,    // of an arrival's link choices; the kept ones are weighted for the rest
    GRNN_KEPT_CHOICES = GRNN_KEPT_LINKS + 1,
};

// Whether a component of this size has anything to record in the span.
static inline bool grnn_is_walked(grnn_span span, int32_t nodes) {
    grnn_stretch own = grnn_span_in(span, nodes);
    return nodes >= GRNN_FEWEST_WALKED && own.first < own.end;
}

typedef struct {
    float context[GRNN_CONTEXT_FEATURES];
    int64_t first_row;
    int32_t rows, target;
    float weight;
} grnn_recorded_choice;

typedef struct {
    int64_t first_choice;
    int32_t choices; // the last is the choice to stop
    int32_t stubs;
    float fixed_loss; // of the draws inside pools and bins, in which no network has a say
    bool counts;      // if not, it only moves the GRU on
    uint8_t label;
} grnn_recorded_arrival;

// One walk through each component of one graph.
typedef struct {
    int64_t graph, first_strand, strands;
    uint64_t key;
    grnn_recorded_arrival *arrivals;
    float *count_offsets; // [arrivals, bins]
    grnn_recorded_choice *choices;
    grnn_row *rows;
    float *row_offsets;
    int64_t arrival_count, choice_count, row_count;
    int64_t capacities[5]; // of those arrays
} grnn_recording;

typedef struct {
    int64_t recording, component;
    int32_t first, length;  // arrivals of the component's walk
    int64_t first_recorded; // in the recording
} grnn_strand;

typedef struct {
    const grnn_recording *recording;
    int64_t first; // in the recording
    int32_t length;
    bool continues; // the arrival before it is of the same strand
} grnn_segment;

typedef enum {
    GRNN_ROUND_TRAINS,          // on all arrivals but those of held-out nodes
    GRNN_ROUND_VALIDATES,       // on all arrivals
    GRNN_ROUND_HOLDS_NODES_OUT, // walks each graph once, and holds out and validates on some
                                // segments
} grnn_round_use;

// Fill in the fields down to `pool`, and zero the rest.
typedef struct {
    const grnn_sparse *sparse;
    const grnn_collection *graphs;
    grnn_round_use use;
    const int64_t *drawable; // the graphs to draw from, each with a component to walk
    int64_t drawable_count;
    bool **held_out; // [graphs][nodes], or NULL
    grnn_span span;  // of each walk; no arrival outside it is recorded
    grnn_segment_shape shape;
    int64_t updates; // the length of a lane
    grnn_pool *pool;

    grnn_recording *recordings;
    grnn_strand *strands;
    int64_t recording_count, recording_capacity, strand_count, strand_capacity;
    grnn_segment *segments; // [lanes, updates]; empty ones where the graphs ran out
} grnn_round;

// Replaces the round's walks by ones that depend only on `random`.
grnn_status grnn_round_record(grnn_round *round, grnn_random random, grnn_error *error);
// Deals the strands into the lanes, in an order that depends only on `random`.
grnn_status grnn_round_deal(grnn_round *round, grnn_random random, grnn_error *error);
void grnn_round_free(grnn_round *round);

// How often a round should be dealt, for its walks to cost less than its updates.
int64_t grnn_round_deals(const grnn_round *round);

// record.c: a loop body over a round's recordings, which walks one's graph and records its strands.
grnn_status grnn_record_walks(void *context, int64_t index, grnn_error *error);
