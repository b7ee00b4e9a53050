// Packs communities into classes, the largest first.
#include <stdlib.h>

#include "graph/communities.h"
#include "model/attributes/assignment.h"

typedef struct {
    double nodes, ends;
} bulk;

typedef struct {
    int32_t size, root;
} community;

static int by_descending_size(const void *a, const void *b) {
    const community *first = a, *second = b;
    return first->size != second->size ? second->size - first->size : first->root - second->root;
}

// The class with room for most of it, and among those, one that wants nodes of its mean degree.
static int32_t choose_class(const bulk *room, int32_t count, bulk piece) {
    int32_t best = 0;
    double best_score = -INFINITY;
    for (int32_t a = 0; a < count; a++) {
        if (room[a].nodes == 0)
            continue;
        double ends = fmax(room[a].ends, 0) + 1;
        double fit = fmin(1, fmin(room[a].nodes / piece.nodes, ends / (piece.ends + 1)));
        double score = fit - 0.2 * fabs(log(ends / room[a].nodes * piece.nodes / (piece.ends + 1)));
        if (score > best_score) {
            best_score = score;
            best = a;
        }
    }
    return best;
}

// Lists a community breadth-first, so that a part of the list hangs together, and takes its nodes
// out of `groups`.
static bulk list_members(const grnn_graph *graph, int32_t *groups, int32_t root, int32_t *members) {
    int32_t group = groups[root], count = 0;
    double ends = 0;
    groups[members[count++] = root] = -1;
    for (int32_t next = 0; next < count; next++) {
        int32_t u = members[next];
        ends += grnn_graph_degree(graph, u);
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++)
            if (groups[graph->neighbors[i]] == group)
                groups[members[count++] = graph->neighbors[i]] = -1;
    }
    return (bulk){count, ends};
}

static void pack(grnn_assignment *assignment, bulk *room, const int32_t *members, bulk piece) {
    while (piece.nodes > 0) {
        int32_t chosen = choose_class(room, assignment->class_count, piece);
        for (; piece.nodes > 0 && room[chosen].nodes > 0; members++) {
            int32_t degree = grnn_graph_degree(assignment->graph, *members);
            assignment->classes[*members] = (uint8_t)chosen;
            piece = (bulk){piece.nodes - 1, piece.ends - degree};
            room[chosen] = (bulk){room[chosen].nodes - 1, room[chosen].ends - degree};
        }
    }
}

grnn_status grnn_assignment_follow_communities(grnn_assignment *assignment, grnn_error *error) {
    const grnn_graph *graph = assignment->graph;
    GRNN_AUTO(grnn_partition) found = {0};
    GRNN_TRY(grnn_communities_find(&found, graph, grnn_random_next(assignment->random), error));
    GRNN_AUTO_FREE community *communities = NULL;
    GRNN_AUTO_FREE int32_t *members = NULL;
    GRNN_ALLOCATE(communities, found.count, error);
    GRNN_ALLOCATE(members, graph->nodes, error);
    bulk room[GRNN_MAX_LABELS] = {0};
    for (int32_t u = 0; u < graph->nodes; u++) {
        communities[found.of[u]] = (community){found.sizes[found.of[u]], u};
        room[assignment->classes[u]].nodes++;
        room[assignment->classes[u]].ends += grnn_graph_degree(graph, u);
    }
    qsort(communities, found.count, sizeof *communities, by_descending_size);
    for (int32_t i = 0; i < found.count; i++)
        pack(assignment, room, members,
             list_members(graph, found.of, communities[i].root, members));
    return GRNN_OK;
}
