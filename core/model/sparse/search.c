#include "model/sparse/search.h"

#include "base/memory.h"

// The search follows each node's newest links, so that no hub takes the whole budget.
enum { MOST_STARTS = 16, MOST_BRANCHES = 24, MOST_DISTANCE = 6 };

static grnn_found *visit(grnn_search *search, grnn_walk *walk, int32_t node, int32_t distance) {
    grnn_walk_node *entry = &walk->nodes[node];
    if (entry->search_stamp != walk->searches) {
        entry->search_stamp = walk->searches;
        entry->search_place = search->count;
        search->found[search->count++] = (grnn_found){.node = node, .distance = distance};
    }
    return &search->found[entry->search_place];
}

void grnn_search_run(grnn_search *search, grnn_walk *walk) {
    walk->searches++;
    search->count = 0;
    for (int32_t i = walk->fresh_count - 1; i >= GRNN_MAX(0, walk->fresh_count - MOST_STARTS); i--)
        visit(search, walk, walk->fresh[i], 1)->paths = 1;

    int32_t budget = GRNN_SEARCH_EDGES - search->count;
    for (int32_t next = 0; next < search->count && budget > 0; next++) {
        grnn_found from = search->found[next];
        if (from.distance == MOST_DISTANCE)
            return;
        const grnn_walk_node *entry = &walk->nodes[from.node];
        const grnn_link *link = walk->links + entry->first_link + entry->links;
        // A linked node's newest link leads back to the arrival.
        bool is_linked = grnn_walk_near_place(walk, from.node) == GRNN_LINKED;
        int32_t first_triangles = is_linked ? (--link)->triangles : 2;
        int32_t branches = GRNN_MIN(entry->links - is_linked, GRNN_MIN(MOST_BRANCHES, budget));
        for (budget -= branches; branches > 0; branches--) {
            grnn_found *to = visit(search, walk, (--link)->node, from.distance + 1);
            to->paths += to->distance > from.distance ? from.paths : 0;
            to->three_paths += from.distance == 2 ? from.paths : 0;
            to->from_bare += first_triangles == 0;
            to->from_border += first_triangles == 1;
            to->along_border += first_triangles <= 1 && link->triangles <= 1;
        }
    }
}
