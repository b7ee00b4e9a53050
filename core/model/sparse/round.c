#include "model/sparse/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// A visit is a node, an edge or a few triangles. Where this many allow it, a round of large graphs
// has several walks. It starts no walk past the second figure, even if it is not yet full.
#define ROUND_VISITS 1e6
#define MOST_VISITS 4e6
enum { FEWEST_WALKS = 8, STRAND_ARRIVALS = 256, WHOLE_WALK_ARRIVALS = 1024 };

static void clear_recordings(grnn_round *round) {
    for (grnn_recording *each = round->recordings; round->recording_count > 0;
         round->recording_count--, each++) {
        free(each->arrivals);
        free(each->count_offsets);
        free(each->choices);
        free(each->rows);
        free(each->row_offsets);
    }
    round->strand_count = 0;
}

void grnn_round_free(grnn_round *round) {
    clear_recordings(round);
    free(round->recordings);
    free(round->strands);
    free(round->segments);
}

static int64_t count_segments(const grnn_round *round) {
    return round->shape.sequences * round->updates;
}

typedef struct {
    double visits, arrivals;
} walk_size;

static walk_size measure_walk(const grnn_round *round, int64_t index) {
    const grnn_sparse *sparse = round->sparse;
    const grnn_graph *graph = &round->graphs->graphs[index];
    walk_size size = {(double)(graph->nodes + graph->edges), 0};
    for (int64_t i = sparse->first_component[index]; i < sparse->first_component[index + 1]; i++) {
        const grnn_component *component = &sparse->components[i];
        size.visits += (double)component->triangles / 4;
        grnn_stretch own = grnn_span_in(round->span, component->nodes);
        size.arrivals += component->nodes >= GRNN_FEWEST_WALKED ? own.end - own.first : 0;
    }
    return size;
}

static double count_walks(double visits_each) {
    return fmax(1, fmin(FEWEST_WALKS, floor(ROUND_VISITS / visits_each)));
}

int64_t grnn_round_deals(const grnn_round *round) {
    double visits = 0;
    for (int64_t i = 0; i < round->drawable_count; i++)
        visits += measure_walk(round, round->drawable[i]).visits;
    return (int64_t)fmax(1,
                         visits / (double)GRNN_MAX(round->drawable_count, 1) / ROUND_VISITS + 0.5);
}

// Adds the strands that are kept of one more walk of `graph`, and their segments to `*segments`.
static grnn_status plan_walk(grnn_round *round, int64_t index, grnn_random *random,
                             int64_t *segments, grnn_error *error) {
    const grnn_sparse *sparse = round->sparse;
    walk_size size = measure_walk(round, index);
    int64_t steps = round->shape.steps;
    double walks = round->use == GRNN_ROUND_HOLDS_NODES_OUT ? (double)round->drawable_count
                                                            : count_walks(size.visits);
    // A little over the walk's share, so that chance seldom calls for one walk more.
    double kept = 1.2 * (double)(count_segments(round) * steps) / (walks * size.arrivals);
    grnn_recording recording = {index, round->strand_count, .key = grnn_random_next(random)};
    for (int64_t i = sparse->first_component[index]; i < sparse->first_component[index + 1]; i++) {
        int64_t nodes = sparse->components[i].nodes;
        grnn_stretch own = grnn_span_in(round->span, nodes);
        int64_t length =
            GRNN_CEIL_DIV(kept < 1 ? STRAND_ARRIVALS : WHOLE_WALK_ARRIVALS, steps) * steps;
        for (int64_t first = own.first; first < own.end && nodes >= GRNN_FEWEST_WALKED;
             first += length) {
            // How the longest walk starts and ends is rare and matters, so that always stays.
            bool is_end = i == sparse->first_component[index] && own.end - own.first > length &&
                          (first == own.first || first + length >= own.end);
            if (!is_end && grnn_random_unit(random) >= kept)
                continue;
            grnn_strand strand = {round->recording_count, i, (int32_t)first,
                                  (int32_t)GRNN_MIN(length, own.end - first), 0};
            GRNN_RESERVE(round->strands, round->strand_capacity, round->strand_count + 1, error);
            round->strands[round->strand_count++] = strand;
            *segments += GRNN_CEIL_DIV(strand.length, steps);
        }
    }
    recording.strands = round->strand_count - recording.first_strand;
    GRNN_RESERVE(round->recordings, round->recording_capacity, round->recording_count + 1, error);
    if (recording.strands)
        round->recordings[round->recording_count++] = recording;
    return GRNN_OK;
}

grnn_status grnn_round_record(grnn_round *round, grnn_random random, grnn_error *error) {
    clear_recordings(round);
    int64_t segments = 0;
    if (round->use == GRNN_ROUND_HOLDS_NODES_OUT) {
        for (int64_t i = 0; i < round->drawable_count; i++)
            GRNN_TRY(plan_walk(round, round->drawable[i], &random, &segments, error));
    } else {
        double visits = 0;
        while (round->drawable_count && segments < count_segments(round) &&
               (visits < MOST_VISITS || segments == 0)) {
            int64_t graph = round->drawable[grnn_random_below(&random, round->drawable_count)];
            GRNN_TRY(plan_walk(round, graph, &random, &segments, error));
            visits += measure_walk(round, graph).visits;
        }
    }
    return grnn_parallel_try(round->pool, round->recording_count, grnn_record_walks, round, error);
}

grnn_status grnn_round_deal(grnn_round *round, grnn_random random, grnn_error *error) {
    int64_t total = count_segments(round), steps = round->shape.steps, dealt = 0;
    GRNN_AUTO_FREE int32_t *order = NULL;
    GRNN_ALLOCATE(order, round->strand_count, error);
    if (!round->segments)
        GRNN_ALLOCATE(round->segments, total, error);
    grnn_random_permutation(&random, order, (int32_t)round->strand_count);
    // A round that is not full trains on its strands again.
    int64_t turns =
        round->use == GRNN_ROUND_TRAINS && round->strand_count ? total : round->strand_count;
    for (int64_t i = 0; i < turns && dealt < total; i++) {
        const grnn_strand *strand = &round->strands[order[i % round->strand_count]];
        for (int64_t done = 0; done < strand->length && dealt < total; done += steps)
            round->segments[dealt++] =
                (grnn_segment){&round->recordings[strand->recording], strand->first_recorded + done,
                               (int32_t)GRNN_MIN(steps, strand->length - done), done > 0};
    }
    memset(round->segments + dealt, 0, (total - dealt) * sizeof *round->segments);
    return GRNN_OK;
}
