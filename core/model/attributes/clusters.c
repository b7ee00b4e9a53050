// Stochastic expectation-maximisation. An item's cluster is drawn, not the likeliest taken, so that
// items which differ only by chance give clusters that do not differ.
#include "model/attributes/clusters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    ROUNDS = 20,
    FITTED_ITEMS = 1 << 14,
    READ_TOKENS = 256,
    BAGS = 3,
    SLOTS = GRNN_MOST_CLUSTERS
};

typedef struct {
    const grnn_cluster_request *request;
    int32_t first_word[BAGS + 1];
    int32_t open;                           // clusters so far
    float (*counts)[SLOTS], (*logs)[SLOTS]; // [words]
    float *common;                          // [words]: each one's share of its bag, over all items
    int64_t sizes[SLOTS];
    float priors[SLOTS]; // logarithms
    int64_t stride;      // between the items that are fitted
} mixture;

typedef struct {
    int32_t count;
    int32_t words[BAGS * READ_TOKENS];
} wording;

static void mixture_free(mixture *work) {
    free(work->counts);
    free(work->logs);
    free(work->common);
}

static void read_item(const mixture *work, int64_t item, wording *found) {
    found->count = 0;
    for (int bag = 0; bag < BAGS; bag++) {
        const grnn_bags *bags = &work->request->bags[bag];
        if (bags->vocabulary == 0)
            continue;
        int64_t start = bags->offsets[item], end = bags->offsets[item + 1];
        for (int64_t i = start, step = GRNN_CEIL_DIV(end - start, READ_TOKENS); i < end; i += step)
            if (bags->tokens[i] != GRNN_NO_ARC)
                found->words[found->count++] = work->first_word[bag] + bags->tokens[i];
    }
}

static void add_item(mixture *work, const wording *item, int cluster) {
    for (int32_t i = 0; i < item->count; i++)
        work->counts[item->words[i]][cluster]++;
    work->sizes[cluster]++;
}

// Each bag of a cluster is smoothed with one token of the common shares.
static void estimate(mixture *work) {
    for (int cluster = 0; cluster < work->open; cluster++) {
        work->priors[cluster] = logf((float)work->sizes[cluster]);
        for (int bag = 0; bag < BAGS; bag++) {
            float total = 1;
            for (int32_t word = work->first_word[bag]; word < work->first_word[bag + 1]; word++)
                total += work->counts[word][cluster];
            for (int32_t word = work->first_word[bag]; word < work->first_word[bag + 1]; word++)
                work->logs[word][cluster] =
                    logf((work->counts[word][cluster] + work->common[word]) / total);
        }
    }
}

static void forget(mixture *work) {
    memset(work->counts, 0, work->first_word[BAGS] * sizeof *work->counts);
    memset(work->sizes, 0, sizeof work->sizes);
}

// Fills in the logarithms of the clusters' chances, and returns the largest.
static float weigh(const mixture *work, const wording *item, float scores[restrict SLOTS]) {
    memcpy(scores, work->priors, sizeof work->priors);
    for (int32_t i = 0; i < item->count; i++)
        for (int cluster = 0; cluster < SLOTS; cluster++)
            scores[cluster] += work->logs[item->words[i]][cluster];
    float best = -INFINITY;
    for (int cluster = 0; cluster < work->open; cluster++)
        best = GRNN_MAX(best, scores[cluster]);
    return best;
}

static int draw_cluster(const mixture *work, const wording *item, grnn_random *random) {
    float scores[SLOTS], best = weigh(work, item, scores), sum = 0;
    for (int cluster = 0; cluster < work->open; cluster++)
        scores[cluster] = sum += expf(scores[cluster] - best);
    double drawn = grnn_random_unit(random) * sum;
    int cluster = 0;
    while (cluster + 1 < work->open && scores[cluster] <= drawn)
        cluster++;
    return cluster;
}

// How much better the item's own shares would explain it than the best cluster does.
static double regret(const mixture *work, const wording *item) {
    int32_t counts[BAGS * GRNN_MAX_LABELS], totals[BAGS] = {0};
    memset(counts, 0, work->first_word[BAGS] * sizeof *counts);
    double own = 0;
    for (int32_t i = 0, bag = 0; i < item->count; i++) {
        int32_t word = item->words[i];
        while (word >= work->first_word[bag + 1])
            bag++;
        own += logf(((float)counts[word]++ + work->common[word]) / (float)++totals[bag]);
    }
    float scores[SLOTS];
    return fmax(own - weigh(work, item, scores), 0);
}

static void find_common_shares(mixture *work) {
    wording item;
    for (int64_t i = 0; i < work->request->items; i += work->stride) {
        read_item(work, i, &item);
        add_item(work, &item, 0);
    }
    for (int32_t word = 0; word < work->first_word[BAGS]; word++)
        work->common[word] = 1.f / GRNN_MAX_LABELS;
    work->open = 1;
    estimate(work);
    for (int32_t word = 0; word < work->first_word[BAGS]; word++)
        work->common[word] = expf(work->logs[word][0]);
}

// The first cluster starts as all items, and each other as one that is ill explained so far.
static void seed_clusters(mixture *work, grnn_random *random) {
    wording item;
    for (work->sizes[0] = 1; work->open < work->request->clusters;) {
        estimate(work);
        int64_t chosen = 0;
        double total = 0;
        for (int64_t i = 0; i < work->request->items; i += work->stride) {
            read_item(work, i, &item);
            double weight = regret(work, &item);
            total += weight;
            chosen = grnn_random_unit(random) * total < weight ? i : chosen;
        }
        read_item(work, chosen, &item);
        add_item(work, &item, work->open++);
    }
}

// Draws a cluster for each item that has no open one; with `clusters` NULL, for each that is
// fitted.
static void assign(mixture *work, uint8_t *clusters, grnn_random *random) {
    wording item;
    for (int64_t i = 0; i < work->request->items; i += clusters ? 1 : work->stride) {
        if (clusters && clusters[i] < SLOTS && work->priors[clusters[i]] > -INFINITY)
            continue;
        read_item(work, i, &item);
        int cluster = draw_cluster(work, &item, random);
        add_item(work, &item, cluster);
        if (clusters)
            clusters[i] = (uint8_t)cluster;
    }
}

static void close_small_clusters(mixture *work, uint8_t *clusters, grnn_random *random) {
    for (int cluster = 0; cluster < work->open; cluster++) {
        int64_t size = work->sizes[cluster];
        if (size >= GRNN_MIN(work->request->least_items, work->request->items))
            continue;
        work->priors[cluster] = -INFINITY;
        if (size > 0)
            assign(work, clusters, random);
    }
}

grnn_status grnn_clusters_find(uint8_t *clusters, const grnn_cluster_request *request,
                               grnn_random *random, grnn_error *error) {
    GRNN_AUTO(mixture) work = {.request = request, .stride = request->items / FITTED_ITEMS + 1};
    for (int bag = 0; bag < BAGS; bag++)
        work.first_word[bag + 1] = work.first_word[bag] + request->bags[bag].vocabulary;
    GRNN_ALLOCATE(work.counts, work.first_word[BAGS], error);
    GRNN_ALLOCATE(work.logs, work.first_word[BAGS], error);
    GRNN_ALLOCATE(work.common, work.first_word[BAGS], error);
    if (request->items == 0)
        return GRNN_OK;
    find_common_shares(&work);
    seed_clusters(&work, random);
    memset(clusters, SLOTS, request->items);
    for (int round = 1; round <= ROUNDS; round++) {
        estimate(&work);
        forget(&work);
        assign(&work, round == ROUNDS ? clusters : NULL, random);
    }
    close_small_clusters(&work, clusters, random);
    return GRNN_OK;
}
