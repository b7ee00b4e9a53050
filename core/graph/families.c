#include "graph/families.h"

#include <math.h>

#include "base/memory.h"
#include "graph/random_edges.h"

// One graph to draw: its size, and the options with their defaults filled in.
typedef struct {
    grnn_random random;
    int64_t nodes, rows, columns;
    int64_t communities, m, k;
    double p, bridges, p1, p2;
} recipe;

static double given_or(double given, double fallback) {
    return given >= 0 ? given : fallback;
}

static double pairs_among(int64_t nodes) {
    return (double)nodes * (double)(nodes - 1) / 2;
}

static double count_grid(const recipe *graph) {
    return 2 * (double)graph->nodes - (double)(graph->rows + graph->columns);
}

static grnn_status draw_grid(recipe *graph, grnn_edges *edges, grnn_error *error) {
    int32_t columns = (int32_t)graph->columns;
    for (int32_t node = 0; node < graph->nodes; node++) {
        if (node % columns)
            GRNN_TRY(grnn_edges_add(edges, node - 1, node, error));
        if (node >= columns)
            GRNN_TRY(grnn_edges_add(edges, node - columns, node, error));
    }
    return GRNN_OK;
}

// By default 0.3, but no more than gives a mean degree of 24, so that large graphs stay sparse.
static double community_p(const recipe *graph) {
    return given_or(graph->p, fmin(0.3, 24.0 * (double)graph->communities / (double)graph->nodes));
}

static int64_t count_bridges(const recipe *graph) {
    return graph->communities > 1 ? (int64_t)ceil(graph->bridges * (double)graph->nodes) : 0;
}

static double count_community(const recipe *graph) {
    double size = (double)graph->nodes / (double)graph->communities;
    return community_p(graph) * (double)graph->nodes * (size - 1) / 2 +
           (double)count_bridges(graph);
}

static int64_t community_start(const recipe *graph, int64_t community) {
    return community * graph->nodes / graph->communities;
}

static int32_t draw_member(recipe *graph, int64_t community) {
    int64_t start = community_start(graph, community);
    return (int32_t)(start + grnn_random_below(&graph->random,
                                               community_start(graph, community + 1) - start));
}

static grnn_status draw_community(recipe *graph, grnn_edges *edges, grnn_error *error) {
    int64_t count = graph->communities;
    for (int64_t i = 0; i < count; i++) {
        int64_t start = community_start(graph, i), size = community_start(graph, i + 1) - start;
        GRNN_TRY(grnn_add_random_edges(edges, (int32_t)start, (int32_t)size, community_p(graph),
                                       &graph->random, error));
    }
    for (int64_t i = 0; i < count_bridges(graph); i++) {
        // The first bridges chain the communities, so that none is left out.
        int64_t from = i < count - 1 ? i : grnn_random_below(&graph->random, count);
        int64_t step = i < count - 1 ? 1 : 1 + grnn_random_below(&graph->random, count - 1);
        int32_t u = draw_member(graph, from), v = draw_member(graph, (from + step) % count);
        GRNN_TRY(grnn_edges_add(edges, u, v, error));
    }
    return GRNN_OK;
}

// By default a mean degree of 8.
static double erdos_renyi_p(const recipe *graph) {
    return given_or(graph->p, fmin(0.5, 8.0 / (double)GRNN_MAX(graph->nodes - 1, 1)));
}

static double count_erdos_renyi(const recipe *graph) {
    return erdos_renyi_p(graph) * pairs_among(graph->nodes);
}

static grnn_status draw_erdos_renyi(recipe *graph, grnn_edges *edges, grnn_error *error) {
    return grnn_add_random_edges(edges, 0, (int32_t)graph->nodes, erdos_renyi_p(graph),
                                 &graph->random, error);
}

static double count_barabasi_albert(const recipe *graph) {
    return (double)graph->m * (double)(graph->nodes - graph->m);
}

// Starts from a star. An end of a random edge is a node drawn in proportion to its degree.
static grnn_status draw_barabasi_albert(recipe *graph, grnn_edges *edges, grnn_error *error) {
    GRNN_AUTO_FREE int32_t *chosen_by = NULL;
    GRNN_ALLOCATE(chosen_by, graph->nodes, error);
    for (int32_t node = 1; node <= graph->m; node++)
        GRNN_TRY(grnn_edges_add(edges, 0, node, error));
    for (int32_t node = (int32_t)graph->m + 1; node < graph->nodes; node++)
        for (int64_t earlier = edges->count; edges->count < earlier + graph->m;) {
            int64_t end = grnn_random_below(&graph->random, 2 * earlier);
            int32_t other = end % 2 ? edges->items[end / 2].u : edges->items[end / 2].v;
            if (chosen_by[other] != node)
                GRNN_TRY(grnn_edges_add(edges, other, node, error));
            chosen_by[other] = node;
        }
    return GRNN_OK;
}

static double count_small_world(const recipe *graph) {
    return (double)graph->nodes * (double)graph->k / 2;
}

// Watts and Strogatz: each ring edge's far end moves, with chance p, to a node that is neither a
// neighbour on the ring nor joined already.
static grnn_status draw_small_world(recipe *graph, grnn_edges *edges, grnn_error *error) {
    int64_t nodes = graph->nodes, half = graph->k / 2, outside = nodes - 1 - graph->k;
    GRNN_AUTO_FREE int64_t *last_arrival = NULL, *arrival_before = NULL; // lists of edges, from 1
    GRNN_AUTO_FREE int32_t *joined_to = NULL;                            // a node, from 1
    GRNN_ALLOCATE(last_arrival, nodes, error);
    GRNN_ALLOCATE(arrival_before, nodes * half + 1, error);
    GRNN_ALLOCATE(joined_to, nodes, error);
    for (int32_t u = 0; u < nodes; u++) {
        int64_t free_nodes = outside;
        for (int64_t i = last_arrival[u]; i; i = arrival_before[i], free_nodes--)
            joined_to[edges->items[i - 1].u] = u + 1;
        for (int64_t step = 1; step <= half; step++) {
            int64_t v = (u + step) % nodes;
            if (free_nodes > 0 && grnn_random_unit(&graph->random) < given_or(graph->p, 0.1)) {
                do
                    v = (u + half + 1 + grnn_random_below(&graph->random, outside)) % nodes;
                while (joined_to[v] == u + 1);
                joined_to[v] = u + 1;
                free_nodes--;
                arrival_before[edges->count + 1] = last_arrival[v];
                last_arrival[v] = edges->count + 1;
            }
            GRNN_TRY(grnn_edges_add(edges, u, (int32_t)v, error));
        }
    }
    return GRNN_OK;
}

static double count_lobster(const recipe *graph) {
    return (double)graph->nodes - 1;
}

// A tree whose nodes all lie within two steps of a spine.
static grnn_status draw_lobster(recipe *graph, grnn_edges *edges, grnn_error *error) {
    for (int32_t node = 1, spine = 0, leg = -1; node < graph->nodes; node++) {
        bool is_leaf = leg >= 0 && grnn_random_unit(&graph->random) < graph->p2;
        GRNN_TRY(grnn_edges_add(edges, is_leaf ? leg : spine, node, error));
        if (is_leaf)
            continue;
        leg = grnn_random_unit(&graph->random) < graph->p1 ? node : -1;
        if (leg < 0)
            spine = node;
    }
    return GRNN_OK;
}

static double count_social(const recipe *graph) {
    return (double)graph->m * (double)graph->nodes;
}

// Links the node to one end of an edge from `first` to `last`, and perhaps to its other end too.
static grnn_status befriend(recipe *graph, grnn_edges *edges, int32_t node, int64_t first,
                            int64_t last, int32_t *chosen_by, grnn_error *error) {
    int64_t end = 2 * first + grnn_random_below(&graph->random, 2 * (last - first));
    grnn_edge edge = edges->items[end / 2];
    for (int i = grnn_random_unit(&graph->random) < given_or(graph->p, 0.6); i >= 0; i--) {
        int32_t other = (end + i) % 2 ? edge.u : edge.v;
        if (chosen_by[other] != node)
            GRNN_TRY(grnn_edges_add(edges, other, node, error));
        chosen_by[other] = node;
    }
    return GRNN_OK;
}

// Communities of heavy-tailed sizes grow one after another, by preferential attachment. The edges
// that one node cannot place are left to the next.
static grnn_status draw_social(recipe *graph, grnn_edges *edges, grnn_error *error) {
    GRNN_AUTO_FREE int32_t *chosen_by = NULL;
    GRNN_ALLOCATE(chosen_by, graph->nodes, error);
    double m = (double)graph->m, most = fmax(8 * m, (double)graph->nodes / 20), due = 0;
    for (int64_t node = 1, community_end = 0, first = 0; node < graph->nodes; node++) {
        int64_t earlier = edges->count;
        due += 1 - (m - 1) * log(1 - grnn_random_unit(&graph->random));
        if (node >= community_end) {
            community_end =
                node + (int64_t)fmin(most, 8 * m / (1 - grnn_random_unit(&graph->random)));
            first = earlier;
            GRNN_TRY(grnn_edges_add(edges, (int32_t)grnn_random_below(&graph->random, node),
                                    (int32_t)node, error));
            continue;
        }
        for (int64_t tries = 0; tries == 0 || (tries < 8 * graph->m && (double)edges->count < due);
             tries++) {
            bool leaves = m * grnn_random_unit(&graph->random) < graph->bridges;
            GRNN_TRY(befriend(graph, edges, (int32_t)node, leaves ? 0 : first, earlier, chosen_by,
                              error));
        }
    }
    return GRNN_OK;
}

static const struct {
    int64_t least, most; // the default range of nodes, or of a grid's sides
    double (*count_edges)(const recipe *graph);
    grnn_status (*draw)(recipe *graph, grnn_edges *edges, grnn_error *error);
} families[GRNN_FAMILY_COUNT] = {
    [GRNN_FAMILY_GRID] = {10, 19, count_grid, draw_grid},
    [GRNN_FAMILY_COMMUNITY] = {60, 160, count_community, draw_community},
    [GRNN_FAMILY_ERDOS_RENYI] = {100, 200, count_erdos_renyi, draw_erdos_renyi},
    [GRNN_FAMILY_BARABASI_ALBERT] = {100, 200, count_barabasi_albert, draw_barabasi_albert},
    [GRNN_FAMILY_SMALL_WORLD] = {100, 200, count_small_world, draw_small_world},
    [GRNN_FAMILY_LOBSTER] = {10, 100, count_lobster, draw_lobster},
    [GRNN_FAMILY_SOCIAL] = {1000, 2000, count_social, draw_social},
};

typedef struct {
    int64_t least, most;
} range;

// A bound that is given outside the default range takes the other along.
static range size_range(const grnn_family_options *options, int64_t fixed) {
    if (fixed > 0)
        return (range){fixed, fixed};
    bool is_grid = options->family == GRNN_FAMILY_GRID;
    range sizes = {is_grid ? options->min_side : options->min_nodes,
                   is_grid ? options->max_side : options->max_nodes};
    int64_t least = families[options->family].least, most = families[options->family].most;
    if (sizes.least < 0)
        sizes.least = sizes.most < 0 || sizes.most > least ? least : GRNN_CEIL_DIV(sizes.most, 2);
    if (sizes.most < 0)
        sizes.most = sizes.least < most ? most : 2 * sizes.least;
    return sizes;
}

static int64_t draw_size(recipe *graph, const grnn_family_options *options, int64_t fixed) {
    range sizes = size_range(options, fixed);
    return sizes.least + grnn_random_below(&graph->random, sizes.most - sizes.least + 1);
}

static recipe plan_graph(const grnn_family_options *options, int64_t index) {
    recipe graph = {
        .random = grnn_random_stream(options->seed, GRNN_STREAM_GENERATE, index),
        .p = options->p,
        .bridges = given_or(options->bridges, options->family == GRNN_FAMILY_SOCIAL ? 0.5 : 0.05),
        .p1 = given_or(options->p1, 0.7),
        .p2 = given_or(options->p2, 0.7),
    };
    if (options->family == GRNN_FAMILY_GRID) {
        graph.rows = draw_size(&graph, options, options->rows);
        graph.columns = draw_size(&graph, options, options->columns);
        graph.nodes = (int64_t)fmin((double)graph.rows * (double)graph.columns, 0x1p62);
    } else {
        graph.nodes = draw_size(&graph, options, options->nodes);
    }
    // The defaults shrink to fit a tiny graph.
    graph.communities = options->communities > 0 ? options->communities : GRNN_MIN(2, graph.nodes);
    graph.m = options->m > 0 ? options->m : GRNN_MIN(4, graph.nodes - 1);
    graph.k = options->k > 0 ? options->k : GRNN_MIN(6, (graph.nodes - 1) / 2 * 2);
    return graph;
}

static grnn_status check_sizes(const grnn_family_options *options, int64_t limit,
                               grnn_error *error) {
    int64_t least = size_range(options, options->nodes).least;
    const char *name = options->m >= least            ? "m"
                       : options->k >= least          ? "k"
                       : options->communities > least ? "communities"
                                                      : NULL;
    if (name)
        return GRNN_FAIL_PARAM(
            error, name,
            "%s is too large for a graph of %jd nodes; lower it, or raise nodes or min_nodes", name,
            least);
    double nodes = 0, edges = 0;
    for (int64_t i = 0; i < options->count; i++) {
        recipe graph = plan_graph(options, i);
        if (graph.nodes >= INT32_MAX)
            return GRNN_FAIL(error, GRNN_TOO_LARGE, "a graph can have at most %d nodes",
                             INT32_MAX - 1);
        nodes += (double)graph.nodes;
        edges += families[options->family].count_edges(&graph);
        if (fmax(nodes, edges) > (double)limit)
            return GRNN_FAIL(error, GRNN_TOO_LARGE,
                             "%jd such graphs would have more %s than the limit of %jd; lower "
                             "count or their size",
                             options->count, nodes > edges ? "nodes" : "edges", limit);
    }
    return GRNN_OK;
}

grnn_status grnn_family_generate(grnn_collection *collection, const grnn_family_options *options,
                                 int64_t limit, grnn_error *error) {
    GRNN_TRY(check_sizes(options, limit, error));
    GRNN_AUTO(grnn_edges) edges = {0};
    for (int64_t i = 0; i < options->count; i++) {
        recipe plan = plan_graph(options, i);
        GRNN_AUTO(grnn_graph) graph = {0};
        edges.count = 0;
        GRNN_TRY(families[options->family].draw(&plan, &edges, error));
        GRNN_TRY(grnn_graph_build(&graph, (int32_t)plan.nodes, edges.items, edges.count, error));
        GRNN_TRY(grnn_collection_add(collection, &graph, error));
    }
    return GRNN_OK;
}
