#include "model/sparse/walk.h"

#include <stdlib.h>

#include "base/memory.h"

// A link looks through this many of the linked node's newest links, whatever its degree.
enum { MOST_SPREAD = 64 };

grnn_status grnn_walk_start(grnn_walk *walk, const grnn_goal *goal, bool is_oldest_first,
                            grnn_error *error) {
    *walk = (grnn_walk){.goal = *goal, .is_oldest_first = is_oldest_first, .anchor = -1};
    GRNN_ALLOCATE(walk->nodes, goal->nodes, error);
    GRNN_ALLOCATE(walk->links, 2 * goal->edges, error);
    GRNN_ALLOCATE(walk->heap, goal->nodes, error);
    GRNN_ALLOCATE(walk->fresh, goal->nodes, error);
    return GRNN_OK;
}

void grnn_walk_free(grnn_walk *walk) {
    free(walk->nodes);
    free(walk->links);
    free(walk->heap);
    free(walk->fresh);
    walk->nodes = NULL;
    walk->links = NULL;
    walk->heap = walk->fresh = NULL;
}

// A node that has just closed comes first of all, and is then taken off the top.
static int64_t heap_key(const grnn_walk *walk, int32_t node) {
    int32_t stubs = walk->nodes[node].stubs;
    return (int64_t)(walk->is_oldest_first ? stubs > 0 : stubs) << 32 | node;
}

static void heap_put(grnn_walk *walk, int32_t place, int32_t node) {
    walk->heap[place] = node;
    walk->nodes[node].heap_place = place;
}

static void heap_raise(grnn_walk *walk, int32_t place, int32_t node) {
    int64_t key = heap_key(walk, node);
    for (; place > 0 && heap_key(walk, walk->heap[(place - 1) / 2]) > key; place = (place - 1) / 2)
        heap_put(walk, place, walk->heap[(place - 1) / 2]);
    heap_put(walk, place, node);
}

static void heap_pop(grnn_walk *walk) {
    int32_t last = walk->heap[--walk->open_nodes], place = 0;
    for (int64_t child; (child = 2 * (int64_t)place + 1) < walk->open_nodes;
         place = (int32_t)child) {
        child += child + 1 < walk->open_nodes &&
                 heap_key(walk, walk->heap[child + 1]) < heap_key(walk, walk->heap[child]);
        heap_put(walk, place, walk->heap[child]);
    }
    heap_raise(walk, place, last);
}

static void count_as_far(grnn_walk *walk, int32_t node, int64_t sign) {
    const grnn_walk_node *entry = &walk->nodes[node];
    grnn_open_sums_add(&walk->far[grnn_far_bin(entry)], entry, sign);
}

static grnn_link *find_link(const grnn_walk *walk, int32_t from, int32_t to) {
    grnn_link *link = walk->links + walk->nodes[from].first_link;
    int32_t count = walk->nodes[from].links;
    for (; count > 1; count -= count / 2)
        link += link[count / 2].node <= to ? count / 2 : 0;
    return count && link->node == to ? link : NULL;
}

// Whether to find a node's neighbours among the arrival's by reading its links, or by searching
// them for each of the arrival's.
static bool reads_links(const grnn_walk *walk, int32_t node) {
    return walk->nodes[node].links <= 8 * (int64_t)walk->fresh_count;
}

// Steps `cursor` from 0 through `node`'s links to nodes that the arrival has linked to.
static grnn_link *next_shared(const grnn_walk *walk, int32_t node, int32_t *cursor) {
    if (reads_links(walk, node)) {
        grnn_link *links = walk->links + walk->nodes[node].first_link;
        while (*cursor < walk->nodes[node].links)
            if (grnn_walk_near_place(walk, links[(*cursor)++].node) == GRNN_LINKED)
                return &links[*cursor - 1];
        return NULL;
    }
    grnn_link *link = NULL;
    while (!link && *cursor < walk->fresh_count)
        link = find_link(walk, node, walk->fresh[(*cursor)++]);
    return link;
}

int32_t grnn_walk_count_shared(const grnn_walk *walk, int32_t node) {
    int32_t count = 0;
    for (int32_t cursor = 0; next_shared(walk, node, &cursor);)
        count++;
    return count;
}

// The arrival is always a linked node's newest link.
static grnn_link *link_to_arrival(const grnn_walk *walk, int32_t node) {
    return walk->links + walk->nodes[node].first_link + walk->nodes[node].links - 1;
}

static void add_triangles(grnn_walk *walk, int32_t node, int32_t count) {
    walk->nodes[node].triangles += count;
    walk->clustering += count * grnn_clustering_step(grnn_walk_degree(&walk->nodes[node]));
}

static int32_t close_triangles(grnn_walk *walk, int32_t node) {
    int32_t count = 0, cursor = 0;
    for (grnn_link *link; (link = next_shared(walk, node, &cursor)); count++) {
        find_link(walk, link->node, node)->triangles = ++link->triangles;
        link_to_arrival(walk, link->node)->triangles++;
        add_triangles(walk, link->node, 1);
    }
    add_triangles(walk, node, count);
    walk->fresh_triangles += count;
    walk->triangles += count;
    return count;
}

static grnn_near *find_or_add_near(grnn_walk *walk, int32_t node) {
    int32_t place = grnn_walk_near_place(walk, node);
    if (place != GRNN_MOST_NEAR)
        return place == GRNN_LINKED ? NULL : &walk->near[place];
    if (walk->near_count == GRNN_MOST_NEAR)
        return NULL;
    count_as_far(walk, node, -1);
    walk->nodes[node].near_stamp = walk->arrival;
    walk->nodes[node].near_place = walk->near_count;
    walk->near[walk->near_count] = (grnn_near){.node = node};
    return &walk->near[walk->near_count++];
}

static void spread_through(grnn_walk *walk, int32_t via) {
    const grnn_walk_node *entry = &walk->nodes[via];
    int32_t degree = grnn_walk_degree(entry);
    float closeness = 1 / (float)degree, size = grnn_size_of((float)degree);
    float clustering = (float)((double)entry->triangles * grnn_clustering_step(degree));
    const grnn_link *links = walk->links + entry->first_link;
    for (int32_t i = entry->links - 2; i >= GRNN_MAX(0, entry->links - 1 - MOST_SPREAD); i--) {
        grnn_near *near =
            walk->nodes[links[i].node].stubs ? find_or_add_near(walk, links[i].node) : NULL;
        if (!near)
            continue;
        near->shared++;
        near->last_via = walk->fresh_count - 1;
        near->shares_anchor |= via == walk->anchor;
        near->closeness += closeness;
        near->via_size += size;
        near->via_clustering += clustering;
        near->via_closed += entry->stubs == 0;
        near->via_edges[GRNN_MIN(links[i].triangles, 2)]++;
    }
}

void grnn_walk_link(grnn_walk *walk, int32_t node) {
    grnn_walk_node *entry = &walk->nodes[node];
    int32_t place = grnn_walk_near_place(walk, node);
    if (place == GRNN_MOST_NEAR) {
        count_as_far(walk, node, -1);
    } else {
        walk->near[place] = walk->near[--walk->near_count];
        walk->nodes[walk->near[place].node].near_place = place;
    }
    int32_t triangles = close_triangles(walk, node);
    entry->near_stamp = entry->last_use = walk->arrival;
    entry->near_place = GRNN_LINKED;
    walk->links[entry->first_link + entry->links++] = (grnn_link){walk->arrival, triangles};
    walk->fresh[walk->fresh_count++] = node;
    entry->stubs--;
    walk->open_stubs--;
    walk->edges++;
    heap_raise(walk, entry->heap_place, node);
    if (entry->stubs == 0)
        heap_pop(walk);
    if (walk->is_watched)
        spread_through(walk, node);
}

void grnn_walk_arrive(grnn_walk *walk, bool is_watched) {
    walk->anchor_run = walk->heap[0] == walk->anchor ? walk->anchor_run + 1 : 0;
    walk->anchor = walk->heap[0];
    walk->is_watched = is_watched;
    walk->nodes[walk->arrival].depth = walk->nodes[walk->anchor].depth + 1;
    grnn_walk_link(walk, walk->anchor);
}

static int compare_links(const void *a, const void *b) {
    return ((const grnn_link *)a)->node - ((const grnn_link *)b)->node;
}

void grnn_walk_announce(grnn_walk *walk, int32_t stubs) {
    int32_t arrival = walk->arrival, count = walk->fresh_count;
    grnn_walk_node *entry = &walk->nodes[arrival];
    entry->first_link = walk->links_used;
    entry->links = count;
    entry->stubs = stubs;
    entry->last_use = arrival;
    grnn_link *links = walk->links + entry->first_link;
    for (int32_t i = 0; i < count; i++) {
        int32_t node = walk->fresh[i];
        links[i] = (grnn_link){node, link_to_arrival(walk, node)->triangles};
        count_as_far(walk, node, 1);
    }
    if (count > 1)
        qsort(links, count, sizeof *links, compare_links);
    for (int32_t i = 0; i < walk->near_count; i++)
        count_as_far(walk, walk->near[i].node, 1);
    count_as_far(walk, arrival, 1);
    if (stubs)
        heap_raise(walk, walk->open_nodes++, arrival);

    entry->triangles = walk->fresh_triangles;
    walk->clustering += (double)entry->triangles * grnn_clustering_step(count + stubs);
    walk->links_used += count + stubs;
    walk->open_stubs += stubs;
    float *alike = &walk->goal.degrees[grnn_bin_of(count + stubs)];
    *alike = GRNN_MAX(*alike - 1, 0);
    float weight = 1 / (float)GRNN_MIN(arrival + 1, 24);
    walk->recent_links += weight * ((float)count - walk->recent_links);
    walk->recent_triangles += weight * ((float)entry->triangles - walk->recent_triangles);
    walk->recent_stubs += weight * ((float)stubs - walk->recent_stubs);
    walk->fresh_count = walk->near_count = 0;
    walk->fresh_triangles = 0;
    walk->arrival++;
}
