#include "metrics/network_json.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

// A larger table is compared, but not spelled out.
enum { MOST_MIXED_LABELS = 32 };

typedef enum { COUNT, MEASURE, SHARE } figure_kind; // a share's error is absolute

static const struct {
    const char *name;
    figure_kind kind;
} figures[GRNN_NETWORK_FIGURES] = {
    [GRNN_NETWORK_NODES] = {"nodes", COUNT},
    [GRNN_NETWORK_EDGES] = {"edges", COUNT},
    [GRNN_NETWORK_MAX_DEGREE] = {"max_degree", COUNT},
    [GRNN_NETWORK_TRIANGLES] = {"triangles", COUNT},
    [GRNN_NETWORK_TRANSITIVITY] = {"transitivity", MEASURE},
    [GRNN_NETWORK_MEAN_CLUSTERING] = {"mean_clustering", MEASURE},
    [GRNN_NETWORK_ASSORTATIVITY] = {"assortativity", SHARE},
    [GRNN_NETWORK_MEAN_PATH] = {"mean_path", MEASURE},
    [GRNN_NETWORK_MAX_CORE] = {"max_core", COUNT},
    [GRNN_NETWORK_MODULARITY] = {"modularity", MEASURE},
    [GRNN_NETWORK_COMPONENTS] = {"components", COUNT},
    [GRNN_NETWORK_LARGEST_COMPONENT] = {"largest_component", COUNT},
    [GRNN_NETWORK_ISOLATED_NODES] = {"isolated_nodes", COUNT},
    [GRNN_NETWORK_FOUR_CYCLES] = {"four_cycles", COUNT},
    [GRNN_NETWORK_FOUR_CLIQUES] = {"four_cliques", COUNT},
    [GRNN_NETWORK_MAX_CORE_NODES] = {"max_core_nodes", COUNT},
    [GRNN_NETWORK_ARCS] = {"arcs", COUNT},
    [GRNN_NETWORK_RECIPROCITY] = {"reciprocity", SHARE},
    [GRNN_NETWORK_SAME_LABEL_SHARE] = {"same_label_share", SHARE},
    [GRNN_NETWORK_NEGATIVE_SHARE] = {"negative_share", SHARE},
};

static const struct {
    const char *name, *distance;
} histograms[GRNN_NETWORK_HISTOGRAMS] = {
    [GRNN_NETWORK_DEGREES] = {"degree_shares", "degree_ks"},
    [GRNN_NETWORK_IN_DEGREES] = {"in_degree_shares", "in_degree_ks"},
    [GRNN_NETWORK_OUT_DEGREES] = {"out_degree_shares", "out_degree_ks"},
    [GRNN_NETWORK_CORES] = {"core_shares", "core_ks"},
    [GRNN_NETWORK_NODE_LABELS] = {"node_labels", "node_labels_tv"},
    [GRNN_NETWORK_EDGE_LABELS] = {"edge_labels", "edge_labels_tv"},
    [GRNN_NETWORK_MIXING] = {"label_mixing", "label_mixing_tv"},
};

typedef struct {
    const grnn_network_statistics *statistics;
    const grnn_schema *schema;
} side;

// Takes both, and returns the container with the value added, or NULL when out of memory. An array
// takes no name.
static json_t *with(json_t *container, const char *name, json_t *value) {
    if ((name ? json_object_set_new(container, name, value)
              : json_array_append_new(container, value)) == 0)
        return container;
    json_decref(container);
    return NULL;
}

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static double total(grnn_histogram histogram) {
    int64_t sum = 0;
    for (int64_t bin = 0; bin < histogram.bins; bin++)
        sum += histogram.counts[bin];
    return (double)sum;
}

static const grnn_label_set *labels_of(side from, int histogram) {
    return histogram == GRNN_NETWORK_EDGE_LABELS ? &from.schema->edge_labels
                                                 : &from.schema->node_labels;
}

// The shares of 0, 1, 2 to 3, 4 to 7, and so on.
static json_t *doubling_shares(grnn_histogram histogram) {
    json_t *shares = json_array();
    double all = total(histogram);
    for (int64_t start = 0, end = 1; start < histogram.bins; start = end, end *= 2) {
        grnn_histogram part = {histogram.counts + start, GRNN_MIN(end, histogram.bins) - start};
        shares = with(shares, NULL, number(total(part) / all));
    }
    return shares;
}

static json_t *named_shares(const int64_t *counts, const grnn_label_set *set, double all) {
    json_t *shares = json_object();
    for (int32_t label = 0; label < set->count; label++)
        if (counts[label])
            shares = with(shares, set->values[label].text, number((double)counts[label] / all));
    return shares;
}

static json_t *histogram_to_json(side from, int which) {
    grnn_histogram histogram = from.statistics->histograms[which];
    if (which < GRNN_NETWORK_NODE_LABELS)
        return doubling_shares(histogram);
    const grnn_label_set *set = labels_of(from, which);
    double all = total(histogram);
    if (which != GRNN_NETWORK_MIXING)
        return named_shares(histogram.counts, set, all);
    if (set->count > MOST_MIXED_LABELS)
        return json_null();
    json_t *rows = json_object();
    for (int64_t label = 0; label < set->count; label++)
        rows = with(rows, set->values[label].text,
                    named_shares(histogram.counts + label * set->count, set, all));
    return rows;
}

// A figure of direction or labels is left out where the graph has none.
static bool has_figure(side from, int which) {
    return which < GRNN_NETWORK_ARCS || !isnan(from.statistics->figures[which]);
}

static json_t *side_to_json(side from) {
    json_t *object = json_object(), *eigenvalues = json_array();
    for (int i = 0; i < GRNN_NETWORK_FIGURES; i++) {
        double value = from.statistics->figures[i];
        bool is_whole = figures[i].kind == COUNT && value < 0x1p63;
        if (has_figure(from, i))
            object = with(object, figures[i].name,
                          is_whole ? json_integer(llround(value)) : number(value));
    }
    for (int i = 0; i < GRNN_LEADING_EIGENVALUES && !isnan(from.statistics->eigenvalues[i]); i++)
        eigenvalues = with(eigenvalues, NULL, number(from.statistics->eigenvalues[i]));
    object = with(object, "leading_eigenvalues", eigenvalues);
    for (int i = 0; i < GRNN_NETWORK_HISTOGRAMS; i++)
        if (from.statistics->histograms[i].bins)
            object = with(object, histograms[i].name, histogram_to_json(from, i));
    return object;
}

static double kolmogorov_smirnov(grnn_histogram first, grnn_histogram second) {
    double first_total = total(first), second_total = total(second), widest = 0;
    int64_t first_sum = 0, second_sum = 0;
    for (int64_t bin = 0; bin < GRNN_MAX(first.bins, second.bins); bin++) {
        first_sum += bin < first.bins ? first.counts[bin] : 0;
        second_sum += bin < second.bins ? second.counts[bin] : 0;
        double gap = fabs((double)first_sum / first_total - (double)second_sum / second_total);
        widest = GRNN_MAX(widest, gap);
    }
    return widest;
}

// The label of `set` that stands for `label`: the nearest weight, or the same text; else -1.
static int32_t find_label(const grnn_label_set *set, const grnn_label *label, bool is_weight) {
    int32_t nearest = 0;
    for (int32_t i = 0; i < set->count; i++) {
        if (strcmp(set->values[i].text, label->text) == 0)
            return i;
        if (fabs(set->values[i].number - label->number) <
            fabs(set->values[nearest].number - label->number))
            nearest = i;
    }
    return is_weight && set->is_weight ? nearest : -1;
}

// One less the share that the two have in common. A row of the mixing table is compared at a time.
static double total_variation(side real, side other, int which) {
    const grnn_label_set *wanted = labels_of(real, which), *given = labels_of(other, which);
    grnn_histogram want = real.statistics->histograms[which],
                   got = other.statistics->histograms[which];
    int32_t as_real[GRNN_MAX_LABELS] = {0};
    for (int32_t i = 0; i < given->count; i++)
        as_real[i] = find_label(wanted, &given->values[i], given->is_weight);
    double want_total = total(want), got_total = total(got), common = 0;
    for (int64_t row = 0; row * wanted->count < want.bins; row++) {
        double shares[GRNN_MAX_LABELS] = {0};
        for (int64_t from = 0; from * given->count < got.bins; from++)
            if (which != GRNN_NETWORK_MIXING || as_real[from] == row)
                for (int32_t i = 0; i < given->count; i++)
                    if (as_real[i] >= 0)
                        shares[as_real[i]] +=
                            (double)got.counts[from * given->count + i] / got_total;
        for (int32_t i = 0; i < wanted->count; i++)
            common += fmin(shares[i], (double)want.counts[row * wanted->count + i] / want_total);
    }
    return want_total > 0 && got_total > 0 ? fmax(1 - common, 0) : NAN;
}

static json_t *errors_to_json(side real, side other) {
    json_t *object = json_object();
    for (int i = 0; i < GRNN_NETWORK_FIGURES; i++) {
        double want = real.statistics->figures[i], got = other.statistics->figures[i];
        double unit = figures[i].kind == SHARE || want == 0 ? 1 : fabs(want);
        if (has_figure(real, i) && has_figure(other, i))
            object = with(object, figures[i].name, number(fabs(got - want) / unit));
    }
    for (int i = 0; i < GRNN_NETWORK_HISTOGRAMS; i++) {
        grnn_histogram want = real.statistics->histograms[i], got = other.statistics->histograms[i];
        if (want.bins && got.bins)
            object = with(object, histograms[i].distance,
                          number(i < GRNN_NETWORK_NODE_LABELS ? kolmogorov_smirnov(want, got)
                                                              : total_variation(real, other, i)));
    }
    return object;
}

static json_t *estimates_to_json(uint64_t estimated) {
    json_t *names = json_array();
    for (int i = 0; i < GRNN_NETWORK_FIGURES; i++)
        if (estimated >> i & 1)
            names = with(names, NULL, json_string(figures[i].name));
    return with(names, NULL, json_string("leading_eigenvalues"));
}

json_t *grnn_network_compare(const grnn_network_summary *real,
                             const grnn_network_summary *synthetic) {
    side want = {&real->own, &real->schema}, got = {&synthetic->own, &synthetic->schema},
         baseline = {&real->baseline, &real->schema};
    uint64_t estimated = real->own.estimated | real->baseline.estimated | synthetic->own.estimated;
    return json_pack("{so so so so so so}", "real", side_to_json(want), "synthetic",
                     side_to_json(got), "baseline", side_to_json(baseline), "error",
                     errors_to_json(want, got), "baseline_error", errors_to_json(want, baseline),
                     "estimated", estimates_to_json(estimated));
}
