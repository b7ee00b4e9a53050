// The configuration model: stubs are paired at random, and then each loop or repeated edge trades
// ends with a random sound edge.
#include "graph/stub_matching.h"

#include <stdlib.h>

#include "base/memory.h"

enum { TRIES_AN_EDGE = 2, PREFETCH_AHEAD = 16 };

// Open addressing. A slot holds an index into `edges`, plus one; an edge that is rewritten in place
// leaves a stale slot, which matches nothing but what that edge now is.
typedef struct {
    grnn_edge *edges;
    uint32_t *slots;
    int64_t slot_count, slots_used;
} edge_set;

static void edge_set_free(edge_set *set) {
    free(set->slots);
}

static grnn_edge ordered(int32_t u, int32_t v) {
    return (grnn_edge){GRNN_MIN(u, v), GRNN_MAX(u, v)};
}

static int64_t home_of(const edge_set *set, grnn_edge edge) {
    uint64_t hash = grnn_mix((uint64_t)edge.u << 32 | (uint64_t)edge.v);
    return (int64_t)(((unsigned __int128)hash * (uint64_t)set->slot_count) >> 64);
}

// The empty slot for an edge, or NULL if it is a loop or is in the set.
static uint32_t *room_for(const edge_set *set, grnn_edge edge) {
    if (edge.u == edge.v)
        return NULL;
    int64_t slot = home_of(set, edge);
    for (; set->slots[slot]; slot = slot + 1 < set->slot_count ? slot + 1 : 0) {
        grnn_edge held = set->edges[set->slots[slot] - 1];
        if (held.u == edge.u && held.v == edge.v)
            return NULL;
    }
    return &set->slots[slot];
}

static bool try_to_place(edge_set *set, int64_t index, grnn_edge edge) {
    uint32_t *slot = room_for(set, edge);
    if (!slot)
        return false;
    set->edges[index] = edge;
    *slot = (uint32_t)index + 1;
    set->slots_used++;
    return true;
}

// Moves the sound edges to the front, and counts them.
static int64_t place_sound_edges(edge_set *set, int64_t count) {
    int64_t sound = 0;
    for (int64_t i = 0; i < count; i++) {
        grnn_edge ahead = set->edges[GRNN_MIN(i + PREFETCH_AHEAD, count - 1)];
        __builtin_prefetch(&set->slots[home_of(set, ordered(ahead.u, ahead.v))]);
        grnn_edge displaced = set->edges[sound];
        if (try_to_place(set, sound, ordered(set->edges[i].u, set->edges[i].v)) && sound++ < i)
            set->edges[i] = displaced;
    }
    return sound;
}

// Mends the edge after the `sound` ones, if the random edge allows. The two new edges are equal
// only if they are that edge, so placing one leaves room for the other.
static bool try_to_mend(edge_set *set, int64_t sound, grnn_random *random) {
    int64_t end = grnn_random_below(random, 2 * sound);
    grnn_edge faulty = set->edges[sound], other = set->edges[end / 2];
    grnn_edge first = ordered(faulty.u, end % 2 ? other.u : other.v),
              second = ordered(faulty.v, end % 2 ? other.v : other.u);
    return room_for(set, second) && try_to_place(set, end / 2, first) &&
           try_to_place(set, sound, second);
}

grnn_status grnn_match_stubs(const int32_t *degrees, int32_t nodes, grnn_random *random,
                             grnn_edges *edges, grnn_error *error) {
    int64_t stubs = 0;
    for (int32_t node = 0; node < nodes; node++)
        stubs += degrees[node];
    int64_t count = stubs / 2;
    if (count >= UINT32_MAX)
        return GRNN_OK;
    GRNN_RESERVE(edges->items, edges->capacity, edges->count + count + 1, error);
    GRNN_AUTO(edge_set) set = {.edges = edges->items + edges->count, .slot_count = 3 * count + 8};
    GRNN_ALLOCATE(set.slots, set.slot_count, error);
    int32_t *ends = (int32_t *)set.edges, *next = ends;
    for (int32_t node = 0; node < nodes; node++)
        for (int32_t i = 0; i < degrees[node]; i++)
            *next++ = node;
    grnn_random_shuffle(random, ends, stubs);

    int64_t sound = place_sound_edges(&set, count);
    for (int64_t tries = TRIES_AN_EDGE * count; sound < count; tries--) {
        if (tries == 0 || sound == 0 || set.slots_used > 2 * count)
            return GRNN_OK;
        sound += try_to_mend(&set, sound, random);
    }
    edges->count += count;
    return GRNN_OK;
}
