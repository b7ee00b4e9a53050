#include "privacy/shape.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "privacy/multiset.h"

// A shape refines for at most this many rounds, and a ball looks at this many edges for each of
// its centre's.
enum { MOST_ROUNDS = 12, BALL_EDGES = 128 };

// Numbering a graph may take these rounds, and as many more as visit this many nodes and edges.
enum { NUMBERING_ROUNDS = 256, NUMBERING_VISITS = 1 << 23 };

// Leaves in `colors` what each node's colour and its neighbours' make. `spare` is [nodes].
static void refine(const grnn_graph *graph, uint64_t *colors, uint64_t *spare) {
    for (int32_t node = 0; node < graph->nodes; node++) {
        uint64_t sum = 0;
        for (int64_t i = graph->offsets[node]; i < graph->offsets[node + 1]; i++)
            sum += colors[graph->neighbors[i]];
        spare[node] = grnn_random_at(colors[node], sum);
    }
    memcpy(colors, spare, graph->nodes * sizeof *colors);
}

grnn_status grnn_colors_find(uint64_t *colors, const grnn_graph *graph, int rounds,
                             grnn_error *error) {
    GRNN_AUTO_FREE uint64_t *spare = NULL;
    GRNN_ALLOCATE(spare, graph->nodes, error);
    for (int32_t node = 0; node < graph->nodes; node++)
        colors[node] = grnn_random_at(0, grnn_graph_degree(graph, node));
    for (int round = 0; round < rounds; round++)
        refine(graph, colors, spare);
    return GRNN_OK;
}

typedef struct {
    const grnn_graph *graph;
    uint64_t *colors, *spare;
    grnn_multiset classes; // of `colors`, once settled
} coloring;

static void coloring_free(coloring *c) {
    free(c->colors);
    free(c->spare);
    grnn_multiset_free(&c->classes);
}

static grnn_status coloring_start(coloring *c, const grnn_graph *graph, grnn_error *error) {
    c->graph = graph;
    GRNN_ALLOCATE(c->colors, graph->nodes, error);
    GRNN_ALLOCATE(c->spare, graph->nodes, error);
    GRNN_TRY(grnn_colors_find(c->colors, graph, 1, error));
    return grnn_multiset_create(&c->classes, graph->nodes, error);
}

// Refines until no class splits, and returns what is left of `rounds`.
static int64_t settle(coloring *c, int64_t rounds) {
    for (int64_t before = -1; rounds > 0 && c->classes.distinct > before; rounds--) {
        before = c->classes.distinct;
        refine(c->graph, c->colors, c->spare);
        grnn_multiset_clear(&c->classes);
        for (int32_t node = 0; node < c->graph->nodes; node++)
            grnn_multiset_add(&c->classes, c->colors[node]);
    }
    return rounds;
}

typedef struct {
    int32_t center; // from 1: of the last ball that held the node
    int32_t depth;
} ball_mark;

// Hashes how the nodes around `center` link inwards and sideways, in whole layers so that the
// numbering has no say in where it stops.
static uint64_t hash_ball(const grnn_graph *graph, int32_t center, ball_mark *marks,
                          int32_t *queue) {
    int64_t layer_edges = grnn_graph_degree(graph, center);
    int64_t edges_left = (BALL_EDGES + 1) * layer_edges;
    uint64_t hash = 0;
    marks[queue[0] = center] = (ball_mark){center + 1, 0};
    for (int32_t next = 0, queued = 1; next < queued && layer_edges <= edges_left;) {
        edges_left -= layer_edges;
        layer_edges = 0;
        for (int32_t layer_end = queued; next < layer_end; next++) {
            int32_t node = queue[next], depth = marks[node].depth;
            uint64_t links = 0;
            for (int64_t i = graph->offsets[node]; i < graph->offsets[node + 1]; i++) {
                int32_t other = graph->neighbors[i];
                if (marks[other].center != center + 1) {
                    marks[queue[queued++] = other] = (ball_mark){center + 1, depth + 1};
                    layer_edges += grnn_graph_degree(graph, other);
                }
                links += (uint64_t)(marks[other].depth < depth) << 32;
                links += marks[other].depth == depth;
            }
            hash += grnn_random_at(depth, links);
        }
    }
    return hash;
}

// Refinement is blind to cycles, and so sees all regular graphs of a size and degree as one.
static grnn_status add_balls(coloring *c, grnn_error *error) {
    GRNN_AUTO_FREE ball_mark *marks = NULL;
    GRNN_AUTO_FREE int32_t *queue = NULL;
    GRNN_ALLOCATE(marks, c->graph->nodes, error);
    GRNN_ALLOCATE(queue, c->graph->nodes, error);
    for (int32_t node = 0; node < c->graph->nodes; node++)
        c->colors[node] = grnn_random_at(c->colors[node], hash_ball(c->graph, node, marks, queue));
    settle(c, MOST_ROUNDS);
    return GRNN_OK;
}

typedef struct {
    const grnn_graph *graphs;
    uint64_t *hashes;
    const bool *is_skipped;
} hashing;

static int32_t count_linked(const grnn_graph *graph) {
    int32_t linked = 0;
    for (int32_t node = 0; node < graph->nodes; node++)
        linked += grnn_graph_degree(graph, node) > 0;
    return linked;
}

// Of the nodes that have an edge, and of `nodes`.
static uint64_t hash_colors(const coloring *c, int32_t nodes) {
    uint64_t sum = 0;
    for (int32_t node = 0; node < c->graph->nodes; node++)
        sum += grnn_graph_degree(c->graph, node) > 0 ? c->colors[node] : 0;
    return grnn_random_at(sum, nodes);
}

static grnn_status find_shape(void *context, int64_t index, grnn_error *error) {
    const hashing *job = context;
    GRNN_AUTO(coloring) c = {0};
    GRNN_TRY(coloring_start(&c, &job->graphs[index], error));
    settle(&c, MOST_ROUNDS);
    int32_t linked = count_linked(c.graph);
    if (2 * (c.classes.distinct - (linked < c.graph->nodes)) <= linked)
        GRNN_TRY(add_balls(&c, error));
    job->hashes[index] = hash_colors(&c, linked ? linked : c.graph->nodes);
    return GRNN_OK;
}

grnn_status grnn_shapes_find(uint64_t *shapes, const grnn_collection *graphs, grnn_pool *pool,
                             grnn_error *error) {
    return grnn_parallel_try(pool, graphs->count, find_shape,
                             &(hashing){.graphs = graphs->graphs, .hashes = shapes}, error);
}

// The first node of the lowest colour that several share.
static int32_t find_tie(const coloring *c) {
    int32_t tied = -1;
    for (int32_t node = 0; node < c->graph->nodes; node++)
        if ((tied < 0 || c->colors[node] < c->colors[tied]) &&
            grnn_multiset_count(&c->classes, c->colors[node]) > 1)
            tied = node;
    return tied;
}

// Gives each node a colour of its own, and hashes the edges between those. Equal hashes so spell
// out an isomorphism. Isomorphic graphs get equal ones if all ties were between symmetric nodes.
static grnn_status find_numbering(void *context, int64_t index, grnn_error *error) {
    const hashing *job = context;
    const grnn_graph *graph = &job->graphs[index];
    if (job->is_skipped[index])
        return GRNN_OK;
    GRNN_AUTO(coloring) c = {0};
    GRNN_TRY(coloring_start(&c, graph, error));
    int64_t rounds = NUMBERING_ROUNDS + NUMBERING_VISITS / (graph->nodes + graph->edges + 1);
    while ((rounds = settle(&c, rounds)) > 0 && c.classes.distinct < graph->nodes) {
        uint64_t *tied = &c.colors[find_tie(&c)];
        *tied = grnn_random_at(*tied, 0);
    }
    grnn_multiset_clear(&c.classes);
    for (int32_t node = 0; node < graph->nodes; node++)
        c.colors[node] =
            grnn_random_at(c.colors[node], grnn_multiset_add(&c.classes, c.colors[node]));
    refine(graph, c.colors, c.spare);
    job->hashes[index] = hash_colors(&c, graph->nodes);
    return GRNN_OK;
}

// Marks those that are not yet rare, and whose hash few of the others have.
static grnn_status mark_rare(bool *is_rare, const uint64_t *hashes, int64_t count,
                             grnn_error *error) {
    GRNN_AUTO(grnn_multiset) set = {0};
    GRNN_TRY(grnn_multiset_create(&set, count, error));
    for (int64_t i = 0; i < count; i++)
        if (!is_rare[i])
            grnn_multiset_add(&set, hashes[i]);
    for (int64_t i = 0; i < count; i++)
        is_rare[i] |= grnn_multiset_count(&set, hashes[i]) < GRNN_FEWEST_COMMON;
    return GRNN_OK;
}

grnn_status grnn_shapes_find_rare(bool *is_rare, const grnn_collection *graphs,
                                  const uint64_t *shapes, grnn_pool *pool, grnn_error *error) {
    memset(is_rare, 0, graphs->count * sizeof *is_rare);
    GRNN_TRY(mark_rare(is_rare, shapes, graphs->count, error));
    GRNN_AUTO_FREE uint64_t *numberings = NULL;
    GRNN_ALLOCATE(numberings, graphs->count, error);
    GRNN_TRY(grnn_parallel_try(pool, graphs->count, find_numbering,
                               &(hashing){graphs->graphs, numberings, is_rare}, error));
    return mark_rare(is_rare, numberings, graphs->count, error);
}
