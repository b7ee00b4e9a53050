// The checks on a collection that compare hashes: exact copies, fingerprints and largest degrees.
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "privacy/multiset.h"
#include "privacy/shape.h"
#include "report/check.h"

enum { LARGEST_DEGREES = 10, FEWEST_HELD_OUT = 20 };

// Chance is how often a real graph is a copy of a rare training graph other than itself.
static grnn_status check_exact_copies(grnn_check *check, const grnn_report_request *request,
                                      const grnn_collection *graphs, grnn_error *error) {
    const grnn_collection *dataset = request->dataset;
    const grnn_holdout *holdout = request->holdout;
    GRNN_AUTO_FREE uint64_t *real = NULL, *judged = NULL;
    GRNN_AUTO_FREE bool *is_rare = NULL;
    GRNN_AUTO(grnn_multiset) rare = {0};
    GRNN_ALLOCATE(real, dataset->count, error);
    GRNN_ALLOCATE(judged, graphs->count, error);
    GRNN_ALLOCATE(is_rare, dataset->count, error);
    GRNN_TRY(grnn_multiset_create(&rare, dataset->count, error));
    GRNN_TRY(grnn_shapes_find(real, dataset, request->pool, error));
    GRNN_TRY(grnn_shapes_find(judged, graphs, request->pool, error));
    GRNN_TRY(grnn_shapes_find_rare(is_rare, dataset, real, request->pool, error));
    for (int32_t i = 0; i < holdout->held_out_count; i++)
        is_rare[holdout->held_out[i]] = false;
    for (int64_t i = 0; i < dataset->count; i++)
        if (is_rare[i])
            grnn_multiset_add(&rare, real[i]);

    grnn_shares value = {0}, chance = {0};
    for (int64_t i = 0; i < graphs->count; i++)
        grnn_shares_add(&value, grnn_multiset_count(&rare, judged[i]) > 0);
    for (int64_t i = 0; i < dataset->count; i++)
        grnn_shares_add(&chance, grnn_multiset_count(&rare, real[i]) > is_rare[i]);
    *check = grnn_check_shares(value, chance,
                               "The share of synthetic graphs that are isomorphic to a rare "
                               "training graph, against that of other real graphs.");
    return GRNN_OK;
}

static uint64_t hash_largest_degrees(const grnn_graph *graph) {
    int32_t largest[LARGEST_DEGREES] = {0}; // descending
    for (int32_t node = 0; node < graph->nodes; node++) {
        int32_t degree = grnn_graph_degree(graph, node), at = LARGEST_DEGREES - 1;
        if (degree <= largest[at])
            continue;
        for (; at > 0 && largest[at - 1] < degree; at--)
            largest[at] = largest[at - 1];
        largest[at] = degree;
    }
    uint64_t hash = 0;
    for (int i = 0; i < LARGEST_DEGREES; i++)
        hash = grnn_random_at(hash, largest[i]);
    return hash;
}

// Each graph's distinct fingerprints of one kind, and how many graphs have each.
typedef struct {
    uint64_t *hashes;
    int64_t *starts; // [graphs + 1]
    grnn_multiset holders;
} fingerprints;

static void fingerprints_free(fingerprints *found) {
    free(found->hashes);
    free(found->starts);
    grnn_multiset_free(&found->holders);
}

// With `hops` 0, a graph's one fingerprint is its largest degrees.
static grnn_status add_graph(fingerprints *found, int64_t index, const grnn_graph *graph, int hops,
                             grnn_error *error) {
    uint64_t *hashes = found->hashes + found->starts[index];
    int64_t count = hops ? graph->nodes : 1;
    if (hops)
        GRNN_TRY(grnn_colors_find(hashes, graph, hops, error));
    else
        hashes[0] = hash_largest_degrees(graph);
    GRNN_AUTO(grnn_multiset) own = {0};
    GRNN_TRY(grnn_multiset_create(&own, count, error));
    for (int64_t i = 0; i < count; i++)
        if (grnn_multiset_add(&own, hashes[i]) == 1)
            grnn_multiset_add(&found->holders, hashes[own.distinct - 1] = hashes[i]);
    found->starts[index + 1] = found->starts[index] + own.distinct;
    return GRNN_OK;
}

static grnn_status find_fingerprints(fingerprints *found, const grnn_collection *graphs, int hops,
                                     grnn_error *error) {
    int64_t most = hops ? grnn_collection_measure(graphs).nodes : graphs->count;
    GRNN_ALLOCATE(found->hashes, most, error);
    GRNN_ALLOCATE(found->starts, graphs->count + 1, error);
    GRNN_TRY(grnn_multiset_create(&found->holders, most, error));
    for (int64_t i = 0; i < graphs->count; i++)
        GRNN_TRY(add_graph(found, i, &graphs->graphs[i], hops, error));
    return GRNN_OK;
}

// For each of these real graphs that has rare fingerprints, the share of them that reappears.
static grnn_shares find_again(const fingerprints *real, const int32_t *graphs, int32_t count,
                              const grnn_multiset *judged) {
    grnn_shares shares = {0};
    for (const int32_t *graph = graphs; graph < graphs + count; graph++) {
        grnn_shares own = {0};
        for (int64_t i = real->starts[*graph]; i < real->starts[*graph + 1]; i++)
            if (grnn_multiset_count(&real->holders, real->hashes[i]) < GRNN_FEWEST_COMMON)
                grnn_shares_add(&own, grnn_multiset_count(judged, real->hashes[i]) > 0);
        if (own.count > 0)
            grnn_shares_add(&shares, own.sum / own.count);
    }
    return shares;
}

// For each of the first `count` graphs, the share of its fingerprints that are rare ones of the
// real graphs, leaving `own` of those aside.
static grnn_shares find_borrowed(const fingerprints *found, int64_t count,
                                 const grnn_multiset *real, int own) {
    grnn_shares shares = {0};
    for (int64_t graph = 0; graph < count; graph++) {
        double borrowed = 0;
        for (int64_t i = found->starts[graph]; i < found->starts[graph + 1]; i++) {
            int64_t holders = grnn_multiset_count(real, found->hashes[i]) - own;
            borrowed += holders > 0 && holders < GRNN_FEWEST_COMMON;
        }
        grnn_shares_add(
            &shares, borrowed / fmax((double)(found->starts[graph + 1] - found->starts[graph]), 1));
    }
    return shares;
}

// Which graphs were held out is a matter of chance. So graphs that owe nothing to the training
// graphs in particular score alike on both sides, however good or bad a likeness they are. With too
// few held out, each real graph in turn stands for an independent one.
static grnn_status check_fingerprints(grnn_check *check, const grnn_report_request *request,
                                      const grnn_collection *graphs, int hops, grnn_error *error) {
    static const char *const explanations[3][2] = {
        {"The share of training graphs whose ten largest degrees, if rare, reappear exactly, "
         "against that of held-out graphs.",
         "The share of synthetic graphs with a real graph's rare ten largest degrees, "
         "against that of other real graphs."},
        {"The share of a training graph's rare 1-hop fingerprints that reappear, against that of a "
         "held-out graph's.",
         "The share of a synthetic graph's 1-hop fingerprints that are rare real ones, against "
         "that of another real graph's."},
        {"The share of a training graph's rare 2-hop fingerprints that reappear, against that of a "
         "held-out graph's.",
         "The share of a synthetic graph's 2-hop fingerprints that are rare real ones, against "
         "that of another real graph's."},
    };
    const grnn_holdout *holdout = request->holdout;
    int64_t count = request->dataset->count;
    GRNN_AUTO(fingerprints) real = {0}, judged = {0};
    GRNN_TRY(find_fingerprints(&real, request->dataset, hops, error));
    GRNN_TRY(find_fingerprints(&judged, graphs, hops, error));
    grnn_shares trained =
        find_again(&real, holdout->training, holdout->training_count, &judged.holders);
    grnn_shares held_out =
        find_again(&real, holdout->held_out, holdout->held_out_count, &judged.holders);
    if (held_out.count >= FEWEST_HELD_OUT) {
        *check = grnn_check_shares(trained, held_out, explanations[hops][0]);
    } else {
        *check =
            grnn_check_shares(find_borrowed(&judged, graphs->count, &real.holders, 0),
                              find_borrowed(&real, count, &real.holders, 1), explanations[hops][1]);
        check->of_copy = find_borrowed(&real, count, &real.holders, 0).sum / (double)count;
    }
    check->is_blunt = hops == 0 || grnn_check_is_mostly_chance(check);
    return GRNN_OK;
}

grnn_status grnn_check_collection(grnn_check checks[GRNN_CHECK_COUNT],
                                  const grnn_report_request *request, const grnn_collection *graphs,
                                  grnn_error *error) {
    GRNN_TRY(check_exact_copies(&checks[GRNN_CHECK_EXACT_COPIES], request, graphs, error));
    GRNN_TRY(grnn_check_near_copies(&checks[GRNN_CHECK_NEAR_COPIES], request, graphs, error));
    GRNN_TRY(check_fingerprints(&checks[GRNN_CHECK_ONE_HOP], request, graphs, 1, error));
    GRNN_TRY(check_fingerprints(&checks[GRNN_CHECK_TWO_HOPS], request, graphs, 2, error));
    GRNN_TRY(check_fingerprints(&checks[GRNN_CHECK_LARGEST_DEGREES], request, graphs, 0, error));
    GRNN_TRY(grnn_check_resemblance(&checks[GRNN_CHECK_RESEMBLANCE], request, graphs, error));
    return grnn_check_membership(&checks[GRNN_CHECK_MEMBERSHIP], request, error);
}
