// Trains a compound's members in step: each takes its turn in every segment of every update.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/compound/compound.h"

// Dearer updates are fewer by default, but not fewer than this.
enum { LEAST_DEFAULT_UPDATES = 1500 };

typedef struct {
    grnn_subnetwork member;
    grnn_feed *feed;
    int64_t steps_left;
} seat;

typedef struct {
    grnn_feed base;
    int32_t count;
    seat seats[];
} compound_feed;

static int64_t longest(const grnn_model *model, const grnn_collection *graphs) {
    const grnn_compound *compound = model->details;
    int64_t steps = 0;
    for (int32_t i = 0; i < compound->members; i++) {
        grnn_subnetwork member = compound->member(compound, graphs, i);
        int64_t own = member.learner->longest(&member.model, member.graphs);
        steps = GRNN_MAX(steps, own);
    }
    return steps;
}

static grnn_workload workload(const grnn_model *model, const grnn_collection *graphs,
                              grnn_segment_shape shape) {
    const grnn_compound *compound = model->details;
    grnn_workload alone =
        grnn_learner_of(&compound->network)->workload(&compound->network, graphs, shape);
    double work = 0;
    for (int32_t i = 0; i < compound->members; i++) {
        grnn_subnetwork member = compound->member(compound, graphs, i);
        grnn_workload own = member.learner->workload(&member.model, member.graphs, shape);
        shape.sequences = i ? shape.sequences : own.sequences;
        work += own.work;
    }
    double updates =
        fmax(LEAST_DEFAULT_UPDATES, (double)alone.updates * alone.work / fmax(work, 1));
    return (grnn_workload){shape.sequences, work, (int64_t)fmin(updates, (double)alone.updates)};
}

static void start_tape(grnn_tape *own, const grnn_tape *tape, const grnn_subnetwork *member) {
    grnn_tape_start(own, tape->arena, tape->weights + member->offset,
                    tape->gradients ? tape->gradients + member->offset : NULL, tape->loss);
}

static int64_t rehearse(const grnn_model *model, const grnn_collection *graphs,
                        grnn_segment_shape shape, grnn_tape *tape) {
    const grnn_compound *compound = model->details;
    // A member's state outlasts its turn, and is no more than a segment without steps would take.
    for (int32_t i = 0; i < compound->members; i++) {
        grnn_subnetwork member = compound->member(compound, graphs, i);
        member.learner->rehearse(&member.model, member.graphs,
                                 (grnn_segment_shape){shape.sequences, 0}, tape);
        grnn_tape_rewind(tape, tape->arena->low);
    }
    int64_t low = tape->arena->low, bytes = 0;
    for (int32_t i = 0; i < compound->members; i++) {
        grnn_subnetwork member = compound->member(compound, graphs, i);
        bytes += (int64_t)sizeof(seat) +
                 member.learner->rehearse(&member.model, member.graphs, shape, tape);
        grnn_tape_backward(tape);
        grnn_tape_rewind(tape, low);
    }
    return bytes;
}

static grnn_feed_request request_for(const grnn_subnetwork *member,
                                     const grnn_feed_request *request) {
    grnn_feed_request own = *request;
    own.model = &member->model;
    own.graphs = member->graphs;
    return own;
}

static grnn_status open_feed(grnn_feed **base, const grnn_feed_request *request,
                             grnn_error *error) {
    const grnn_compound *compound = request->model->details;
    compound_feed *feed = grnn_allocate(1, sizeof *feed + compound->members * sizeof(seat), error);
    if (!feed)
        return GRNN_NO_MEMORY;
    *base = &feed->base;
    feed->count = compound->members;
    grnn_arena *arena = request->arena;
    int64_t low = arena->low;
    for (int32_t i = 0; i < feed->count; i++) {
        seat *each = &feed->seats[i];
        each->member = compound->member(compound, request->graphs, i);
        grnn_feed_request own = request_for(&each->member, request);
        GRNN_TRY(each->member.learner->open(&each->feed, &own, error));
    }
    // What the members carry lies in one run, with gaps that a checkpoint should find zeroed.
    int64_t floats = (arena->low - low) / (int64_t)sizeof(float);
    arena->low = low;
    feed->base.carried = grnn_arena_zeros(arena, floats, sizeof(float));
    feed->base.carried_floats = floats;
    return GRNN_OK;
}

static void close_feed(grnn_feed *base) {
    compound_feed *feed = (compound_feed *)base;
    for (seat *each = feed->seats; each < feed->seats + feed->count && each->feed; each++)
        each->member.learner->close(each->feed);
    free(feed);
}

static grnn_status draw(grnn_feed *base, int64_t update, grnn_arena *arena, grnn_error *error) {
    compound_feed *feed = (compound_feed *)base;
    base->steps = 0;
    for (seat *each = feed->seats; each < feed->seats + feed->count; each++) {
        GRNN_TRY(each->member.learner->draw(each->feed, update, arena, error));
        each->steps_left = each->feed->steps;
        base->steps = GRNN_MAX(base->steps, each->steps_left);
    }
    return GRNN_OK;
}

static void forward(grnn_feed *base, grnn_tape *tape, int64_t steps) {
    compound_feed *feed = (compound_feed *)base;
    int64_t low = tape->arena->low;
    base->edges_left = 0;
    base->work = base->fixed_loss = 0;
    for (seat *each = feed->seats; each < feed->seats + feed->count; each++) {
        if (each->steps_left > 0) {
            grnn_tape own;
            start_tape(&own, tape, &each->member);
            each->member.learner->forward(each->feed, &own, steps);
            grnn_tape_backward(&own);
            grnn_tape_rewind(&own, low);
            each->steps_left -= steps;
        }
        base->edges_left += each->feed->edges_left;
        base->work += each->feed->work;
        base->fixed_loss += each->feed->fixed_loss;
    }
}

// The sum over the members that have something to validate on.
static grnn_status validate(grnn_feed *base, grnn_tape *tape, double *loss, grnn_error *error) {
    compound_feed *feed = (compound_feed *)base;
    int64_t low = tape->arena->low;
    *loss = NAN;
    for (seat *each = feed->seats; each < feed->seats + feed->count; each++) {
        if (!each->member.learner->validate)
            continue;
        grnn_tape own;
        start_tape(&own, tape, &each->member);
        GRNN_RUN(tape->arena, clear, tape->loss, sizeof *tape->loss);
        double part;
        GRNN_TRY(each->member.learner->validate(each->feed, &own, &part, error));
        grnn_tape_rewind(&own, low);
        *loss = grnn_add_losses(*loss, part);
    }
    return GRNN_OK;
}

// A network with a span cannot be sampled without the others.
static grnn_status calibrate(grnn_model *model, const grnn_feed_request *request,
                             const float *weights, grnn_error *error) {
    grnn_compound *compound = model->details;
    grnn_subnetwork first = compound->member(compound, request->graphs, 0);
    grnn_feed_request own = first.model.span.levels ? *request : request_for(&first, request);
    return first.learner->calibrate(&compound->network, &own, weights, error);
}

grnn_learner grnn_compound_learner(const grnn_learner *architecture) {
    grnn_learner learner = *architecture;
    learner.longest = longest;
    learner.workload = workload;
    learner.rehearse = rehearse;
    learner.open = open_feed;
    learner.close = close_feed;
    learner.draw = draw;
    learner.forward = forward;
    learner.validate = architecture->validate ? validate : NULL;
    learner.calibrate = architecture->calibrate ? calibrate : NULL;
    return learner;
}
