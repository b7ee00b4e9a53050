#include "model/sparse/drawer.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_TRIES = 64, MOST_REDRAWS = 8 };

static void prepare_choice(grnn_drawer *drawer) {
    grnn_choice_make(&drawer->choice, &drawer->walk, grnn_sparse_sees_profile(drawer->sparse));
}

static grnn_status list_stubs(grnn_drawer *drawer, int32_t node, grnn_error *error) {
    const grnn_walk_node *entry = &drawer->walk.nodes[node];
    struct grnn_stub_list *list = &drawer->stubs[grnn_far_bin(entry)];
    GRNN_RESERVE(list->items, list->capacity, list->count + entry->stubs, error);
    for (int32_t number = 0; number < entry->stubs; number++)
        list->items[list->count++] = (struct grnn_stub){node, number};
    return GRNN_OK;
}

grnn_status grnn_drawer_start(grnn_drawer *drawer, const grnn_sparse *sparse, const grnn_goal *goal,
                              uint64_t key, grnn_stretch stretch, grnn_walk_store before,
                              grnn_error *error) {
    grnn_walk_free(&drawer->walk);
    GRNN_TRY(grnn_walk_start(&drawer->walk, goal, grnn_sparse_is_oldest_first(sparse), error));
    drawer->sparse = sparse;
    drawer->random = (grnn_random){key, (uint64_t)stretch.first << 32};
    drawer->end = stretch.end;
    drawer->is_arriving = true;
    memset(drawer->summary, 0, sizeof drawer->summary);
    for (int bin = 0; bin < GRNN_FAR_BINS; bin++)
        drawer->stubs[bin].count = 0;
    grnn_walk_replay(&drawer->walk, before, stretch.first);
    for (int32_t node = 0; node < stretch.first; node++)
        GRNN_TRY(list_stubs(drawer, node, error));
    if (stretch.first > 0)
        grnn_walk_arrive(&drawer->walk, true);
    prepare_choice(drawer);
    return GRNN_OK;
}

void grnn_drawer_free(grnn_drawer *drawer) {
    grnn_walk_free(&drawer->walk);
    for (int bin = 0; bin < GRNN_FAR_BINS; bin++)
        free(drawer->stubs[bin].items);
}

static int32_t draw_near(grnn_drawer *drawer, int32_t row) {
    const grnn_walk *walk = &drawer->walk;
    int64_t left = grnn_random_below(&drawer->random, drawer->choice.stubs[row]);
    const grnn_near *near = walk->near;
    while (grnn_choice_row_of(&drawer->choice, walk, near->node) != row ||
           (left -= walk->nodes[near->node].stubs) >= 0)
        near++;
    return near->node;
}

// Draws from the whole bin until the stub is one of the pool's. Where the bin is nearly all near
// nodes that would take long, so after some tries it reads on from the last one.
static int32_t draw_far(grnn_drawer *drawer, int32_t row) {
    const grnn_walk *walk = &drawer->walk;
    struct grnn_stub_list *list = &drawer->stubs[drawer->choice.members[row] - GRNN_NEAR_POOLS];
    for (int64_t tries = 0, at = 0;;) {
        at =
            tries < MOST_TRIES ? grnn_random_below(&drawer->random, list->count) : at % list->count;
        struct grnn_stub stub = list->items[at];
        if (stub.number >= walk->nodes[stub.node].stubs) {
            list->items[at] = list->items[--list->count];
            continue;
        }
        if (grnn_choice_row_of(&drawer->choice, walk, stub.node) == row)
            return stub.node;
        tries++;
        at++;
    }
}

// In a bipartite graph, a node's side is the parity of its depth.
static bool is_on_wrong_side(const grnn_drawer *drawer, int32_t node) {
    const grnn_walk *walk = &drawer->walk;
    return drawer->sparse->header.is_bipartite &&
           (walk->nodes[node].depth ^ walk->nodes[walk->anchor].depth) & 1;
}

// The node to link to, or -1 to stop.
static int32_t draw_link(grnn_drawer *drawer, const float *scores) {
    grnn_choice *choice = &drawer->choice;
    const grnn_walk *walk = &drawer->walk;
    const grnn_tilts *tilts = &drawer->sparse->header.tilts;
    float tilt =
        tilts->triangles + tilts->clustering * (float)grnn_clustering_step(walk->fresh_count + 1);
    for (int32_t row = 0; row < choice->rows; row++)
        choice->offsets[row] += choice->is_near[row] ? tilt : 0;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        int32_t row = grnn_draw_softmax(scores, choice->offsets, choice->rows, &drawer->random);
        if (row == GRNN_STOP_ROW)
            return -1;
        int32_t node = row <= choice->singles                   ? choice->members[row]
                       : choice->members[row] < GRNN_NEAR_POOLS ? draw_near(drawer, row)
                                                                : draw_far(drawer, row);
        for (int again = 0; again < MOST_REDRAWS && !choice->is_near[row] &&
                            row > choice->singles && is_on_wrong_side(drawer, node);
             again++)
            node = draw_far(drawer, row);
        if (is_on_wrong_side(drawer, node))
            continue;
        // The bounded spread can miss a shared neighbour, and a goal of no triangles is strict.
        if (grnn_walk_may_close_triangles(walk) || grnn_walk_count_shared(walk, node) == 0)
            return node;
    }
    return -1;
}

static grnn_status announce(grnn_drawer *drawer, const float *scores, grnn_error *error) {
    grnn_walk *walk = &drawer->walk;
    float offsets[GRNN_MOST_BINS];
    int32_t bins = drawer->sparse->header.bins, node = walk->arrival;
    grnn_announcement_offsets(offsets, bins, walk, grnn_sparse_sees_profile(drawer->sparse));
    const grnn_tilts *tilts = &drawer->sparse->header.tilts;
    for (int32_t bin = grnn_walk_fewest_stubs(walk); bin < bins && offsets[bin] > GRNN_FORBIDDEN;
         bin++) {
        int64_t count = grnn_bin_start(bin);
        double clustering =
            (double)walk->fresh_triangles * grnn_clustering_step(walk->fresh_count + count);
        offsets[bin] +=
            tilts->stubs * grnn_size_of((float)count) + tilts->clustering * (float)clustering;
    }
    grnn_count_range range =
        grnn_announcement_range(walk, grnn_draw_softmax(scores, offsets, bins, &drawer->random));
    int32_t stubs =
        (int32_t)(range.fewest + grnn_random_below(&drawer->random, range.most - range.fewest + 1));
    grnn_walk_announce(walk, stubs);
    memcpy(drawer->summary, drawer->choice.context, sizeof drawer->summary);
    grnn_summarize_arrival(drawer->summary, stubs);
    if (drawer->sparse->has_labels) {
        static const float no_offsets[GRNN_LABELS];
        int32_t label = grnn_draw_softmax(scores + bins + grnn_first_label_score(stubs), no_offsets,
                                          GRNN_LABELS, &drawer->random);
        grnn_summarize_label(drawer->summary, label);
        if (drawer->labels)
            drawer->labels[node] = (uint8_t)label;
    }
    return list_stubs(drawer, node, error);
}

grnn_status grnn_drawer_choose(grnn_drawer *drawer, const float *row_scores,
                               const float *count_scores, grnn_error *error) {
    int32_t node = draw_link(drawer, row_scores);
    drawer->is_arriving = node < 0;
    if (node >= 0) {
        grnn_walk_link(&drawer->walk, node);
    } else {
        GRNN_TRY(announce(drawer, count_scores, error));
        if (drawer->walk.arrival == drawer->end)
            return GRNN_OK;
        grnn_walk_arrive(&drawer->walk, true);
    }
    prepare_choice(drawer);
    return GRNN_OK;
}
