// Nodes take turns by falling degree, and each fills all its stubs. Length along the ring is
// counted in free stubs, so a draw always lands on a node that can take the edge.
#include "privacy/ring.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    int32_t nodes, placed;
    int32_t *places; // [nodes], by falling degree
    int32_t *stubs;  // [nodes], by place: those still free
    int64_t *sums;   // [nodes + 1]: a Fenwick tree of the stubs on offer
    int64_t offered;
    grnn_edges edges;
    grnn_random random;
} ring;

static void ring_free(ring *self) {
    free(self->places);
    free(self->stubs);
    free(self->sums);
    grnn_edges_free(&self->edges);
}

static void offer(ring *self, int32_t place, int64_t stubs) {
    self->offered += stubs;
    for (int64_t i = (int64_t)place + 1; i <= self->nodes; i += i & -i)
        self->sums[i] += stubs;
}

static int64_t offered_before(const ring *self, int32_t place) {
    int64_t sum = 0;
    for (int32_t i = place; i > 0; i -= i & -i)
        sum += self->sums[i];
    return sum;
}

static int32_t place_of_stub(const ring *self, int64_t stub) {
    int64_t place = 0;
    for (int64_t step = INT64_C(1) << (31 - __builtin_clz(self->nodes)); step > 0; step /= 2)
        if (place + step <= self->nodes && self->sums[place + step] <= stub) {
            place += step;
            stub -= self->sums[place];
        }
    return (int32_t)place;
}

static grnn_status place_run(ring *self, const grnn_degrees *degrees, int32_t *run, int32_t length,
                             bool is_clique, grnn_error *error) {
    grnn_random_shuffle(&self->random, run, length);
    for (int32_t i = 0; i < length; i++) {
        int32_t place = self->placed++;
        self->places[run[i]] = place;
        self->stubs[place] = degrees->of[run[i]] - (is_clique ? length - 1 : 0);
        offer(self, place, self->stubs[place]);
        for (int32_t back = 1; is_clique && back <= i; back++)
            GRNN_TRY(grnn_edges_add(&self->edges, place, place - back, error));
    }
    return GRNN_OK;
}

// Nodes that keep to their own degree go in runs no longer than that degree, and the others alone.
static grnn_status lay_out(ring *self, const grnn_degrees *degrees, grnn_ring_shape shape,
                           grnn_error *error) {
    GRNN_AUTO_FREE int32_t *listed = NULL, *starts = NULL, *order = NULL;
    GRNN_ALLOCATE(listed, self->nodes, error);
    GRNN_ALLOCATE(starts, (int64_t)self->nodes + 1, error);
    GRNN_ALLOCATE(order, self->nodes, error);
    int32_t in_runs = 0, runs = 0;
    for (int32_t node = 0, back = self->nodes; node < self->nodes; node++) {
        double share = degrees->of[node] < shape.small ? shape.cliques : shape.sorted;
        listed[grnn_random_unit(&self->random) < share ? in_runs++ : --back] = node;
    }
    for (int32_t i = 0; i < self->nodes; i++)
        if (i == 0 || i >= in_runs || i - starts[runs - 1] >= degrees->of[listed[i]])
            starts[runs++] = i;
    starts[runs] = self->nodes;
    grnn_random_permutation(&self->random, order, runs);
    for (int32_t i = 0; i < runs; i++) {
        int32_t *run = listed + starts[order[i]], length = starts[order[i] + 1] - starts[order[i]];
        GRNN_TRY(place_run(self, degrees, run, length, degrees->of[run[0]] < shape.small, error));
    }
    return GRNN_OK;
}

// A stub on either side of stub number `here`, at a Pareto distance of this scale.
static int64_t draw_stub(ring *self, int64_t here, double scale, double reach) {
    double length = scale * (pow(1 - grnn_random_unit(&self->random), -reach) - 1);
    if (length >= (double)self->offered)
        return grnn_random_below(&self->random, self->offered);
    int64_t step = grnn_random_next(&self->random) & 1 ? (int64_t)length : -1 - (int64_t)length;
    return (here + step + self->offered) % self->offered;
}

// A chosen node leaves the offer until the turn ends, so no edge repeats.
static grnn_status take_turn(ring *self, int32_t place, double reach, grnn_error *error) {
    int32_t wanted = self->stubs[place];
    offer(self, place, -wanted);
    int64_t here = offered_before(self, place), first = self->edges.count;
    for (int32_t i = 0; i < wanted && self->offered > 0; i++) {
        int32_t other = place_of_stub(self, draw_stub(self, here, wanted, reach));
        GRNN_TRY(grnn_edges_add(&self->edges, place, other, error));
        offer(self, other, -self->stubs[other]);
        here -= other < place ? self->stubs[other] : 0;
    }
    for (int64_t i = first; i < self->edges.count; i++) {
        int32_t other = self->edges.items[i].v;
        offer(self, other, --self->stubs[other]);
    }
    return GRNN_OK;
}

grnn_status grnn_ring_build(grnn_graph *graph, const grnn_degrees *degrees, grnn_ring_shape shape,
                            uint64_t key, grnn_error *error) {
    GRNN_AUTO(ring) self = {.nodes = degrees->nodes, .random = {key, 0}};
    GRNN_ALLOCATE(self.places, self.nodes, error);
    GRNN_ALLOCATE(self.stubs, self.nodes, error);
    GRNN_ALLOCATE(self.sums, (int64_t)self.nodes + 1, error);
    GRNN_TRY(lay_out(&self, degrees, shape, error));
    for (int32_t node = 0; node < self.nodes; node++)
        GRNN_TRY(take_turn(&self, self.places[node], shape.reach, error));
    return grnn_graph_build(graph, self.nodes, self.edges.items, self.edges.count, error);
}
