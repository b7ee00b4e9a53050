// Follows the guide through a graph, and writes down the choices of the arrivals in its strands.
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/sparse/guide.h"
#include "model/sparse/round.h"

// A tenth of each run of this many arrivals is held out, or of a shorter walk.
enum { HELD_OUT_PERIOD = 80 };

typedef struct {
    grnn_round *round;
    grnn_recording *to;
    grnn_guide guide;
    grnn_walk walk;
} recorder;

static void recorder_free(recorder *r) {
    grnn_guide_free(&r->guide);
    grnn_walk_free(&r->walk);
}

static grnn_status reserve_arrival(grnn_recording *to, int32_t bins, grnn_error *error) {
    int64_t rows = to->row_count + GRNN_KEPT_CHOICES * GRNN_MOST_ROWS;
    GRNN_RESERVE(to->arrivals, to->capacities[0], to->arrival_count + 1, error);
    GRNN_RESERVE(to->count_offsets, to->capacities[1], (to->arrival_count + 1) * bins, error);
    GRNN_RESERVE(to->choices, to->capacities[2], to->choice_count + GRNN_KEPT_CHOICES, error);
    GRNN_RESERVE(to->rows, to->capacities[3], rows, error);
    GRNN_RESERVE(to->row_offsets, to->capacities[4], rows, error);
    return GRNN_OK;
}

// `node` is the one that the arrival links to next, or -1 for stop.
static void record_choice(recorder *r, grnn_recorded_arrival *arrival, int32_t node, float weight) {
    grnn_recording *to = r->to;
    grnn_choice choice;
    grnn_choice_make(&choice, &r->walk, grnn_sparse_sees_profile(r->round->sparse));
    int32_t target = node < 0 ? GRNN_STOP_ROW : grnn_choice_row_of(&choice, &r->walk, node);
    if (node >= 0)
        arrival->fixed_loss +=
            weight * logf((float)choice.stubs[target] / (float)r->walk.nodes[node].stubs);
    grnn_recorded_choice *kept = &to->choices[to->choice_count++];
    *kept = (grnn_recorded_choice){.first_row = to->row_count, choice.rows, target, weight};
    memcpy(kept->context, choice.context, sizeof choice.context);
    memcpy(to->rows + to->row_count, choice.features, choice.rows * sizeof(grnn_row));
    memcpy(to->row_offsets + to->row_count, choice.offsets, choice.rows * sizeof(float));
    to->row_count += choice.rows;
    arrival->choices++;
}

static bool decide_if_it_counts(const recorder *r) {
    const grnn_round *round = r->round;
    if (!round->held_out)
        return true;
    bool *is_held_out = &round->held_out[r->to->graph][r->guide.node];
    if (round->use == GRNN_ROUND_TRAINS)
        return !*is_held_out;
    int32_t period = GRNN_MIN(r->walk.goal.nodes, HELD_OUT_PERIOD);
    int32_t phase = r->walk.arrival % period - period / 2;
    return *is_held_out = phase >= 0 && phase < period / 10;
}

static grnn_status record_arrival(recorder *r, grnn_error *error) {
    grnn_recording *to = r->to;
    const grnn_sparse *sparse = r->round->sparse;
    GRNN_TRY(reserve_arrival(to, sparse->header.bins, error));
    grnn_recorded_arrival arrival = {to->choice_count, .stubs = r->guide.stubs,
                                     .counts = decide_if_it_counts(r)};
    if (sparse->has_labels)
        arrival.label = (uint8_t)r->guide.graph->node_labels[r->guide.node];
    // Every link has the same chance to be kept, and the kept ones are evenly spaced.
    int64_t links = r->guide.pending_count, kept = GRNN_MIN(links, GRNN_KEPT_LINKS);
    int64_t phase = links > kept ? grnn_random_below(&r->guide.random, links) : 0;
    for (int64_t i = 0; i < links; i++) {
        int32_t node = grnn_guide_next_link(&r->guide, &r->walk);
        if (arrival.counts && (phase + i * kept) % links < kept)
            record_choice(r, &arrival, node, (float)links / (float)kept);
        grnn_walk_link(&r->walk, node);
    }
    record_choice(r, &arrival, -1, 1);
    grnn_announcement_offsets(to->count_offsets + to->arrival_count * sparse->header.bins,
                              sparse->header.bins, &r->walk, grnn_sparse_sees_profile(sparse));
    grnn_count_range range = grnn_announcement_range(&r->walk, grnn_bin_of(arrival.stubs));
    arrival.fixed_loss += logf((float)(range.most - range.fewest + 1));
    to->arrivals[to->arrival_count++] = arrival;
    return GRNN_OK;
}

static grnn_status record_strand(recorder *r, grnn_strand *strand, grnn_error *error) {
    strand->first_recorded = r->to->arrival_count;
    while (r->walk.arrival < strand->first + strand->length) {
        bool is_watched = r->walk.arrival >= strand->first;
        grnn_guide_arrive(&r->guide, &r->walk, is_watched);
        if (is_watched)
            GRNN_TRY(record_arrival(r, error));
        grnn_guide_finish_arrival(&r->guide, &r->walk);
    }
    return GRNN_OK;
}

grnn_status grnn_record_walks(void *context, int64_t index, grnn_error *error) {
    grnn_round *round = context;
    const grnn_sparse *sparse = round->sparse;
    GRNN_AUTO(recorder) r = {round, .to = &round->recordings[index]};
    GRNN_TRY(grnn_guide_create(&r.guide, &round->graphs->graphs[r.to->graph], r.to->key, error));
    grnn_strand *strands = round->strands + r.to->first_strand;
    for (int64_t i = 0; i < r.to->strands; i++) {
        int64_t component = strands[i].component;
        if (i == 0 || component != strands[i - 1].component) {
            grnn_goal goal = grnn_sparse_goal(
                sparse, component, grnn_guide_enter(&r.guide, sparse->members[component]),
                grnn_random_at(r.to->key, ~component));
            grnn_walk_free(&r.walk);
            GRNN_TRY(grnn_walk_start(&r.walk, &goal, grnn_sparse_is_oldest_first(sparse), error));
        }
        GRNN_TRY(record_strand(&r, &strands[i], error));
    }
    return GRNN_OK;
}
