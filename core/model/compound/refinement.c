#include "model/compound/refinement.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graph/breadth_first.h"
#include "graph/triangles.h"

// Squares through two other coarse nodes are sought among this many neighbours of each end.
enum { MOST_SEARCHED = 8 };

// Sizes are size_of a count or a ratio.
typedef union {
    struct {
        float last_types[8][4];
        struct end_features {
            float is_merged, head_share, edge_share, weight_left[2], edges_left, weight_an_edge,
                degree;
        } ends[2];
        float at_level[4], common, is_in_triangle;
        float extras_an_edge, extra_drift, triangles_an_edge, triangle_drift, whole_triangles;
        float progress, is_near_end;
    };
    float all[GRNN_EDGE_FEATURES];
} context;

typedef union {
    struct {
        float bits[4], has_edges[4];
        struct effect {
            float weight_left[2], overflow, slack, shortfall, filled, undecided;
        } ends[2];
        float triangles, closes_triangle, inner_triangles, clustering, squares, closes_square;
        float share;
    };
    float all[GRNN_TYPE_FEATURES];
} row;

_Static_assert(sizeof(context) == GRNN_EDGE_FEATURES * sizeof(float), "one float a feature");
_Static_assert(sizeof(row) == GRNN_TYPE_FEATURES * sizeof(float), "one float a feature");

grnn_status grnn_level_measure(grnn_level_size *size, const grnn_graph *graph, grnn_error *error) {
    GRNN_AUTO_FREE int64_t *triangles = NULL;
    GRNN_ALLOCATE(triangles, graph->nodes, error);
    GRNN_TRY(grnn_triangles_count(graph, NULL, triangles, error));
    int64_t corners = 0;
    for (int32_t node = 0; node < graph->nodes; node++)
        corners += triangles[node];
    *size = (grnn_level_size){graph->nodes, graph->edges, corners / 3};
    return GRNN_OK;
}

grnn_status grnn_refinement_start(grnn_refinement *refinement, uint64_t key, grnn_error *error) {
    const grnn_graph *graph = refinement->graph;
    GRNN_ALLOCATE(refinement->types, 2 * graph->edges, error);
    GRNN_ALLOCATE(refinement->nodes, graph->nodes, error);
    GRNN_ALLOCATE(refinement->order, graph->nodes, error);
    GRNN_AUTO(grnn_order) order = {0};
    GRNN_TRY(grnn_order_create(&order, graph->nodes, graph->nodes, error));
    grnn_order_start(&order, graph, key);
    for (int32_t place = 0; place < graph->nodes; place++) {
        int32_t node = refinement->order[place] = grnn_order_advance(&order);
        const grnn_signature *signature = &refinement->signatures[node];
        struct grnn_refined_node *own = &refinement->nodes[node];
        *own = (struct grnn_refined_node){place, .edges_left = grnn_graph_degree(graph, node)};
        for (int child = 0; child <= grnn_is_merged(signature); child++)
            own->weight_left[child] =
                grnn_outward_weight(&refinement->below[signature->children[child]]) -
                signature->edge_weight;
    }
    int64_t pairs = refinement->goal.nodes - graph->nodes;
    refinement->wanted_extras = GRNN_MAX(refinement->goal.edges - graph->edges - pairs, 0);
    refinement->entry = -1;
    return GRNN_OK;
}

void grnn_refinement_free(grnn_refinement *refinement) {
    free(refinement->types);
    free(refinement->nodes);
    free(refinement->order);
    *refinement = (grnn_refinement){0};
}

// The children at the far end that `child` links to, as two bits.
static int32_t targets_of(int32_t type, int32_t child) {
    return type >> (2 * child) & 3;
}

static int32_t count_bits(int32_t bits) {
    return (int32_t)(0x4332322132212110ULL >> (4 * bits) & 7);
}

static int32_t type_between(const grnn_refinement *r, int32_t from, int32_t to) {
    int64_t entry = grnn_graph_find_edge(r->graph, from, to);
    return entry < 0 ? -1 : r->types[entry];
}

// The types lead from u and from v to a neighbour of both.
static void add_common(grnn_refinement *r, int32_t from_u, int32_t from_v) {
    r->common++;
    for (int child = 0; child < 2; child++) {
        r->undecided[0][child] += !from_v && targets_of(from_u, child);
        r->undecided[1][child] += !from_u && targets_of(from_v, child);
    }
    for (int bit = 0; bit < 4; bit++) {
        int32_t ours = targets_of(from_u, bit / 2), theirs = targets_of(from_v, bit % 2);
        r->shared[bit] += count_bits(ours & theirs);
        r->squares[bit] += count_bits(ours & (theirs >> 1 | theirs << 1)); // over its inner edge
    }
}

static void find_triangles(grnn_refinement *r) {
    const grnn_graph *graph = r->graph;
    bool reads_u = grnn_graph_degree(graph, r->u) <= grnn_graph_degree(graph, r->v);
    int32_t read = reads_u ? r->u : r->v, searched = reads_u ? r->v : r->u;
    for (int64_t i = graph->offsets[read]; i < graph->offsets[read + 1]; i++) {
        int32_t other = type_between(r, searched, graph->neighbors[i]);
        if (other >= 0)
            add_common(r, reads_u ? r->types[i] : other, reads_u ? other : r->types[i]);
    }
}

// The children at the far end that any of `children` links to.
static int32_t follow(int32_t children, int32_t type) {
    return (children & 1 ? targets_of(type, 0) : 0) | (children & 2 ? targets_of(type, 1) : 0);
}

static void find_squares(grnn_refinement *r) {
    const grnn_graph *graph = r->graph;
    int64_t u_end = GRNN_MIN(graph->offsets[r->u + 1], graph->offsets[r->u] + MOST_SEARCHED);
    int64_t v_end = GRNN_MIN(graph->offsets[r->v + 1], graph->offsets[r->v] + MOST_SEARCHED);
    for (int64_t i = graph->offsets[r->u]; i < u_end; i++)
        for (int64_t j = graph->offsets[r->v]; r->types[i] && j < v_end; j++) {
            int32_t across =
                r->types[j] ? type_between(r, graph->neighbors[i], graph->neighbors[j]) : 0;
            for (int bit = 0; across > 0 && bit < 4; bit++)
                r->squares[bit] += count_bits(follow(targets_of(r->types[i], bit / 2), across) &
                                              targets_of(r->types[j], bit % 2));
        }
}

// Two edges from one child close a triangle over the other end's inner edge.
static int32_t count_inner_triangles(int32_t type) {
    return ((type & 3) == 3) + ((type & 12) == 12) + ((type & 5) == 5) + ((type & 10) == 10);
}

static int32_t count_triangles(const grnn_refinement *r, int32_t type) {
    int32_t triangles = count_inner_triangles(type);
    for (int bit = 0; bit < 4; bit++)
        triangles += type >> bit & 1 ? r->shared[bit] : 0;
    return triangles;
}

static int32_t count_squares(const grnn_refinement *r, int32_t type) {
    int32_t squares = ((type & 9) == 9) + ((type & 6) == 6);
    for (int bit = 0; bit < 4; bit++)
        squares += type >> bit & 1 ? r->squares[bit] + r->shared[bit ^ 1] + r->shared[bit ^ 2] : 0;
    return squares;
}

// 15 types between two merged nodes, 3 between a merged and a single one, and 1 otherwise.
static bool is_allowed(const grnn_refinement *r, int32_t type) {
    int32_t possible = (grnn_is_merged(&r->signatures[r->u]) ? 15 : 3) &
                       (grnn_is_merged(&r->signatures[r->v]) ? 15 : 5);
    return !(type & ~possible) && (r->wanted_extras > 0 || count_bits(type) == 1) &&
           (r->goal.triangles > 0 || count_triangles(r, type) == 0);
}

static bool find_next_edge(grnn_refinement *r) {
    const grnn_graph *graph = r->graph;
    for (; r->place < graph->nodes; r->place++, r->entry = -1) {
        r->u = r->order[r->place];
        for (r->entry = GRNN_MAX(r->entry + 1, graph->offsets[r->u]);
             r->entry < graph->offsets[r->u + 1]; r->entry++)
            if (r->nodes[r->v = graph->neighbors[r->entry]].place > r->place)
                return true;
    }
    return false;
}

// An edge that can only close a triangle, where there may be none, is dropped. Its ends then share
// a neighbour, so the graph stays connected.
bool grnn_refinement_advance(grnn_refinement *refinement) {
    while (find_next_edge(refinement)) {
        for (int i = 0; i < 4; i++)
            refinement->shared[i] = refinement->squares[i] = refinement->undecided[i / 2][i % 2] =
                0;
        refinement->common = 0;
        find_triangles(refinement);
        int32_t only = 0;
        for (int32_t type = 1; type < GRNN_TYPES; type++) {
            if (!is_allowed(refinement, type))
                continue;
            if (only) {
                find_squares(refinement);
                return true;
            }
            only = type;
        }
        grnn_refinement_decide(refinement, only);
    }
    return false;
}

void grnn_refinement_decide(grnn_refinement *refinement, int32_t type) {
    int32_t reversed = grnn_type_reversed(type);
    refinement->types[refinement->entry] = (uint8_t)type;
    refinement->types[grnn_graph_find_edge(refinement->graph, refinement->v, refinement->u)] =
        (uint8_t)reversed;
    struct grnn_refined_node *u = &refinement->nodes[refinement->u],
                             *v = &refinement->nodes[refinement->v];
    for (int child = 0; child < 2; child++) {
        u->weight_left[child] -= count_bits(targets_of(type, child));
        v->weight_left[child] -= count_bits(targets_of(reversed, child));
    }
    u->edges_left--;
    v->edges_left--;
    refinement->typed++;
    refinement->extras += count_bits(type) - 1;
    refinement->triangles += count_triangles(refinement, type);
    refinement->last_types = refinement->last_types << 4 | type;
}

// About log2(1 + x) / 2, with the sign of x.
static float size_of(double x) {
    union {
        float value;
        int32_t bits;
    } number = {(float)(1 + fabs(x))};
    return copysignf((float)(number.bits - 0x3f800000) * 0x1p-24f, (float)x);
}

static void round_features(int8_t *restrict bytes, const float *restrict features, int count) {
    for (int i = 0; i < count; i++) {
        int32_t steps = (int32_t)(features[i] / GRNN_TYPE_FEATURE_UNIT + 128.5f) - 128;
        bytes[i] = (int8_t)GRNN_MAX(INT8_MIN, GRNN_MIN(steps, INT8_MAX));
    }
}

static struct end_features describe_end(const grnn_refinement *r, int32_t node) {
    const grnn_signature *signature = &r->signatures[node];
    const struct grnn_refined_node *own = &r->nodes[node];
    double weight = fmax((double)signature->weight, 1), edge = (double)signature->edge_weight;
    return (struct end_features){
        (float)grnn_is_merged(signature),
        (float)((double)r->below[signature->children[0]].weight / fmax(weight - edge, 1)),
        (float)(4 * edge / weight),
        {size_of((double)own->weight_left[0]), size_of((double)own->weight_left[1])},
        size_of(own->edges_left),
        2 * size_of((double)(own->weight_left[0] + own->weight_left[1]) / own->edges_left - 1),
        size_of(grnn_graph_degree(r->graph, node))};
}

// How far what is left lies from an even share, in the steps that chance would give.
static float drift(const grnn_refinement *r, int64_t whole, int64_t so_far) {
    double even = (double)whole * (1 - (double)r->typed / (double)r->graph->edges);
    return size_of(((double)(whole - so_far) - even) / sqrt(even + 1));
}

static context describe_edge(const grnn_refinement *r) {
    double edges = (double)r->graph->edges, left = edges - (double)r->typed;
    context c = {0};
    for (int i = 0; i < 32; i++)
        c.last_types[i / 4][i % 4] = (float)(r->last_types >> i & 1);
    c.ends[0] = describe_end(r, r->u);
    c.ends[1] = describe_end(r, r->v);
    c.at_level[GRNN_MIN(r->level, 3)] = 1;
    c.common = size_of(r->common);
    c.is_in_triangle = (float)(r->common > 0);
    c.extras_an_edge = 2 * size_of(4 * (double)(r->wanted_extras - r->extras) / left) - 1;
    c.extra_drift = drift(r, r->wanted_extras, r->extras);
    c.triangles_an_edge = 2 * size_of(4 * (double)(r->goal.triangles - r->triangles) / left) - 1;
    c.triangle_drift = drift(r, r->goal.triangles, r->triangles);
    c.whole_triangles = 2 * size_of(4 * (double)r->goal.triangles / edges) - 1;
    c.progress = (float)(1 - left / edges);
    c.is_near_end = (float)(4 / (left + 1));
    return c;
}

// `type` leads from this end. Adds to `values` what concerns both ends.
static void describe_effect(row *values, const grnn_refinement *r, int end, int32_t type,
                            const float log_shares[2]) {
    const struct grnn_refined_node *own = &r->nodes[end ? r->v : r->u];
    struct effect *effect = &values->ends[end];
    int64_t unused = 0;
    for (int child = 0; child < 2; child++) {
        int32_t added = count_bits(targets_of(type, child));
        int64_t left = own->weight_left[child] - added;
        unused += GRNN_MAX(left, 0);
        effect->weight_left[child] = size_of((double)left);
        effect->overflow += (float)GRNN_MIN(added, GRNN_MAX(-left, 0));
        effect->filled += (float)(added && left == 0);
        effect->undecided += added ? size_of(r->undecided[end][child]) : 0;
        values->share += (float)added * log_shares[child];
    }
    effect->slack = size_of((double)(unused - (own->edges_left - 1)));
    effect->shortfall = own->edges_left == 1 ? 2 * effect->slack : 0;
}

static row describe_type(const grnn_refinement *r, int32_t type, float log_shares[2][2]) {
    row values = {0};
    for (int bit = 0; bit < 4; bit++)
        values.bits[bit] = (float)(type >> bit & 1);
    values.has_edges[count_bits(type) - 1] = 1;
    describe_effect(&values, r, 0, type, log_shares[0]);
    describe_effect(&values, r, 1, grnn_type_reversed(type), log_shares[1]);
    int32_t triangles = count_triangles(r, type), squares = count_squares(r, type);
    values.triangles = 2 * size_of(triangles);
    values.closes_triangle = (float)(triangles > 0);
    values.inner_triangles = (float)count_inner_triangles(type) / 2;
    values.clustering = (float)(triangles - count_inner_triangles(type)) /
                        (float)(count_bits(type) * (r->common + 1));
    values.squares = size_of(squares);
    values.closes_square = (float)(squares > 0);
    return values;
}

// A row's offset is the chance of its edges if each end dealt them by the weight that its children
// have left, so that even a network that has learned little follows the signatures.
void grnn_refinement_describe(const grnn_refinement *refinement, grnn_type_choice *choice) {
    const float spare = 0.1f; // a signature only steers
    float log_shares[2][2];
    for (int end = 0; end < 2; end++) {
        const int64_t *left = refinement->nodes[end ? refinement->v : refinement->u].weight_left;
        float weights[] = {(float)GRNN_MAX(left[0], 0) + spare,
                           (float)GRNN_MAX(left[1], 0) + spare};
        for (int child = 0; child < 2; child++)
            log_shares[end][child] = logf(weights[child] / (weights[0] + weights[1]));
    }
    context c = describe_edge(refinement);
    round_features(choice->context, c.all, GRNN_EDGE_FEATURES);
    choice->rows = 0;
    for (int32_t type = 1; type < GRNN_TYPES; type++) {
        if (!is_allowed(refinement, type))
            continue;
        row values = describe_type(refinement, type, log_shares);
        choice->types[choice->rows] = (uint8_t)type;
        choice->offsets[choice->rows] =
            values.share - 2 * (values.ends[0].overflow + values.ends[1].overflow);
        values.share /= 4;
        round_features(choice->features[choice->rows++], values.all, GRNN_TYPE_FEATURES);
    }
}
