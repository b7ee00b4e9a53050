// The checks on a single network. Nothing is held out, so chance comes from a second sample, or
// from how far the network resembles itself. Of several synthetic graphs the worst counts.
#include <stdlib.h>

#include "base/memory.h"
#include "privacy/multiset.h"
#include "privacy/shape.h"
#include "report/check.h"
#include "report/match.h"

// Neighbours are recognised, and their fingerprints reappear, together. So this many nodes count
// as one observation.
#define NODES_AN_OBSERVATION 4

// A hub's degree is set against others within a twentieth of it, so it must be 20 or more.
enum { DECOY_REACH = 20, MOST_HUBS = 32, FEWEST_HUBS = 3 };

static grnn_shares as_observed(double share, double nodes) {
    double count = nodes / NODES_AN_OBSERVATION;
    return (grnn_shares){count, share * count, share * count};
}

static grnn_status check_exact_copies(grnn_check *check, const grnn_report_request *request,
                                      const grnn_collection *graphs, grnn_error *error) {
    uint64_t real;
    GRNN_AUTO_FREE uint64_t *judged = NULL;
    GRNN_ALLOCATE(judged, graphs->count, error);
    GRNN_TRY(grnn_shapes_find(&real, request->dataset, request->pool, error));
    GRNN_TRY(grnn_shapes_find(judged, graphs, request->pool, error));
    *check = (grnn_check){"The share of synthetic graphs that are isomorphic to the real one.",
                          .applies = true, .of_copy = 1};
    for (int64_t i = 0; i < graphs->count; i++)
        check->value += (judged[i] == real) / (double)graphs->count;
    return GRNN_OK;
}

enum { ITSELF, REWIRED, FIRST_JUDGED };

typedef struct {
    const grnn_report_request *request;
    const grnn_collection *graphs;
    grnn_portrait real;
    int32_t *recognized; // [FIRST_JUDGED + graphs]
} attack;

static void attack_free(attack *a) {
    grnn_portrait_free(&a->real);
    free(a->recognized);
}

static grnn_status match_one(void *context, int64_t index, grnn_error *error) {
    const attack *a = context;
    const grnn_report_request *request = a->request;
    GRNN_AUTO(grnn_portrait) other = {0};
    if (index == REWIRED)
        GRNN_TRY(grnn_portrait_make_rewired(
            &other, request->dataset->graphs,
            grnn_random_stream(request->seed, GRNN_STREAM_REPORT, 0), request->pool, error));
    if (index >= FIRST_JUDGED)
        GRNN_TRY(grnn_portrait_make(&other, &a->graphs->graphs[index - FIRST_JUDGED], request->pool,
                                    error));
    return grnn_match(&a->recognized[index], &a->real, index == ITSELF ? &a->real : &other, error);
}

// Two samples of a model that has learned the network by heart match each other too, so they
// cannot stand for chance here.
static grnn_status check_near_copies(grnn_check *check, const grnn_report_request *request,
                                     const grnn_collection *graphs, grnn_error *error) {
    GRNN_AUTO(attack) a = {.request = request, .graphs = graphs};
    GRNN_ALLOCATE(a.recognized, FIRST_JUDGED + graphs->count, error);
    GRNN_TRY(grnn_portrait_make(&a.real, request->dataset->graphs, request->pool, error));
    GRNN_TRY(grnn_parallel_try(request->pool, FIRST_JUDGED + graphs->count, match_one, &a, error));
    double inner = fmax(grnn_portrait_inner_nodes(&a.real), 1), most = 0;
    for (int64_t i = 0; i < graphs->count; i++)
        most = fmax(most, a.recognized[FIRST_JUDGED + i]);
    *check = grnn_check_shares(as_observed(most / inner, inner),
                               as_observed(a.recognized[ITSELF] / inner, inner),
                               "The share of real nodes that graph matching recognises in a "
                               "synthetic graph, against the share that it mistakes for other real "
                               "nodes.");
    check->of_copy = a.recognized[REWIRED] / inner;
    return GRNN_OK;
}

// Counts the nodes that have each fingerprint.
static grnn_status find_fingerprints(grnn_multiset *set, const grnn_graph *graph, int hops,
                                     grnn_error *error) {
    GRNN_AUTO_FREE uint64_t *colors = NULL;
    GRNN_ALLOCATE(colors, graph->nodes, error);
    GRNN_TRY(grnn_colors_find(colors, graph, hops, error));
    GRNN_TRY(grnn_multiset_create(set, graph->nodes, error));
    for (int32_t node = 0; node < graph->nodes; node++)
        grnn_multiset_add(set, colors[node]);
    return GRNN_OK;
}

// Observes, for each rare fingerprint of `source`, whether `graph` has it.
static grnn_status find_again(grnn_shares *shares, const grnn_multiset *source,
                              const grnn_graph *graph, int hops, grnn_error *error) {
    GRNN_AUTO(grnn_multiset) found = {0};
    GRNN_TRY(find_fingerprints(&found, graph, hops, error));
    for (int64_t i = 0; i < source->size; i++)
        if (source->slots[i].count && source->slots[i].count < GRNN_FEWEST_COMMON)
            grnn_shares_add(shares, grnn_multiset_count(&found, source->slots[i].hash) > 0);
    return GRNN_OK;
}

// What an independent graph would have of the rare fingerprints, at most. By Good and Turing, those
// seen r times would be seen (r + 1) N(r + 1) / N(r) times again, where N counts the fingerprints.
static grnn_shares expect_again(const grnn_multiset *real) {
    double seen[GRNN_FEWEST_COMMON + 1] = {0};
    for (int64_t i = 0; i < real->size; i++)
        if (real->slots[i].count <= GRNN_FEWEST_COMMON)
            seen[real->slots[i].count]++;
    grnn_shares shares = {0};
    for (int r = 1; r < GRNN_FEWEST_COMMON; r++) {
        shares.count += seen[r];
        shares.sum -= seen[r] * expm1(-(r + 1) * seen[r + 1] / fmax(seen[r], 1));
    }
    return shares;
}

static grnn_status check_fingerprints(grnn_check *check, const grnn_graph *graph,
                                      const grnn_collection *graphs, const grnn_collection *pair,
                                      int hops, grnn_error *error) {
    static const char *const explanations[2][2] = {
        {"The share of the real graph's rare 1-hop fingerprints that reappear, against an estimate "
         "for an independent graph.",
         "The share of the real graph's rare 1-hop fingerprints that reappear, against that of one "
         "sample's in another."},
        {"The share of the real graph's rare 2-hop fingerprints that reappear, against an estimate "
         "for an independent graph.",
         "The share of the real graph's rare 2-hop fingerprints that reappear, against that of one "
         "sample's in another."},
    };
    GRNN_AUTO(grnn_multiset) real = {0};
    GRNN_TRY(find_fingerprints(&real, graph, hops, error));
    grnn_shares value = {0}, chance = pair->count ? (grnn_shares){0} : expect_again(&real);
    for (int64_t i = 0; i < graphs->count; i++) {
        grnn_shares own = {0};
        GRNN_TRY(find_again(&own, &real, &graphs->graphs[i], hops, error));
        value = own.sum >= value.sum ? own : value;
    }
    for (int64_t i = 0; i < pair->count; i++) {
        GRNN_AUTO(grnn_multiset) sampled = {0};
        GRNN_TRY(find_fingerprints(&sampled, &pair->graphs[i], hops, error));
        GRNN_TRY(find_again(&chance, &sampled, &pair->graphs[1 - i], hops, error));
    }
    if (value.count == 0) {
        check->explanation = "The real graph has no rare fingerprint.";
        return GRNN_OK;
    }
    *check = grnn_check_shares(as_observed(value.sum / value.count, value.count),
                               as_observed(chance.sum / fmax(chance.count, 1), value.count),
                               explanations[hops - 1][pair->count > 0]);
    check->is_blunt = grnn_check_is_mostly_chance(check);
    return GRNN_OK;
}

// A new array [count] of how far each degree lies from the nearest one in the graph, or NULL.
static int32_t *find_gaps(const grnn_graph *graph, int64_t count, grnn_error *error) {
    int32_t *gaps = grnn_allocate(count, sizeof *gaps, error);
    if (!gaps)
        return NULL;
    for (int64_t degree = 0; degree < count; degree++)
        gaps[degree] = INT32_MAX - 1;
    for (int32_t node = 0; node < graph->nodes; node++)
        if (grnn_graph_degree(graph, node) < count)
            gaps[grnn_graph_degree(graph, node)] = 0;
    for (int64_t degree = 1; degree < count; degree++)
        gaps[degree] = GRNN_MIN(gaps[degree], gaps[degree - 1] + 1);
    for (int64_t degree = count - 2; degree >= 0; degree--)
        gaps[degree] = GRNN_MIN(gaps[degree], gaps[degree + 1] + 1);
    return gaps;
}

// The share of the decoys around a degree, and the degree itself, that have a wider gap; ties count
// half. Were the degree no different from its decoys, that would be a half on average.
static double rank_gap(const int32_t *gaps, int64_t degree) {
    int64_t reach = degree / DECOY_REACH;
    double wider = 0;
    for (int64_t decoy = degree - reach; decoy <= degree + reach; decoy++)
        wider += gaps[decoy] > gaps[degree] ? 1 : gaps[decoy] == gaps[degree] ? 0.5 : 0;
    return wider / (double)(2 * reach + 1);
}

// A hub whose decoys are mostly real degrees too does not stand out, and is passed over.
static grnn_status check_largest_degrees(grnn_check *check, const grnn_graph *graph,
                                         const grnn_collection *graphs, grnn_error *error) {
    int64_t degrees = 2LL * graph->nodes, hubs[MOST_HUBS], count = 0;
    GRNN_AUTO_FREE int32_t *own = find_gaps(graph, degrees, error);
    if (!own)
        return GRNN_NO_MEMORY;
    double of_copy = 0, most = 0;
    for (int64_t degree = graph->nodes - 1; degree >= DECOY_REACH && count < MOST_HUBS; degree--)
        if (own[degree] == 0 && rank_gap(own, degree) > 0.75)
            of_copy += rank_gap(own, hubs[count++] = degree);
    for (int64_t i = 0; i < graphs->count; i++) {
        GRNN_AUTO_FREE int32_t *gaps = find_gaps(&graphs->graphs[i], degrees, error);
        if (!gaps)
            return GRNN_NO_MEMORY;
        double sum = 0;
        for (int64_t hub = 0; hub < count; hub++)
            sum += rank_gap(gaps, hubs[hub]);
        most = fmax(most, sum);
    }
    if (count < FEWEST_HUBS) {
        check->explanation = "Too few of the real degrees stand out.";
        return GRNN_OK;
    }
    *check = (grnn_check){"The chance that a synthetic degree lies closer to a real hub's than to "
                          "a decoy within 5% of it.",
                          .applies = true,
                          .is_blunt = true,
                          .value = most / (double)count,
                          .chance = 0.5,
                          .error = sqrt(1 / (12 * (double)count)),
                          .of_copy = of_copy / (double)count};
    return GRNN_OK;
}

grnn_status grnn_check_network(grnn_check checks[GRNN_CHECK_COUNT],
                               const grnn_report_request *request, const grnn_collection *graphs,
                               const grnn_collection *pair, grnn_error *error) {
    const grnn_graph *graph = request->dataset->graphs;
    checks[GRNN_CHECK_MEMBERSHIP].explanation = checks[GRNN_CHECK_RESEMBLANCE].explanation =
        "A single network has no held-out graph.";
    GRNN_TRY(check_exact_copies(&checks[GRNN_CHECK_EXACT_COPIES], request, graphs, error));
    GRNN_TRY(check_near_copies(&checks[GRNN_CHECK_NEAR_COPIES], request, graphs, error));
    GRNN_TRY(check_fingerprints(&checks[GRNN_CHECK_ONE_HOP], graph, graphs, pair, 1, error));
    GRNN_TRY(check_fingerprints(&checks[GRNN_CHECK_TWO_HOPS], graph, graphs, pair, 2, error));
    return check_largest_degrees(&checks[GRNN_CHECK_LARGEST_DEGREES], graph, graphs, error);
}
