#include "report/check.h"

#include <math.h>

#include "base/memory.h"

// Chance passes this many standard errors once in 700 times, so one of seven checks once in 100.
#define STANDARD_ERRORS 3

// A check can pass only if its limit is less than this far along from chance to a copy. A copy
// scatters too, and might else slip under.
#define RESOLUTION (2.0 / 3)

// A tolerance is the share of the way from chance to 1 that is let through. It allows for a
// synthetic graph's differing from a real one in ways that say nothing of any one graph or node.
static const struct {
    const char *name;
    double tolerance;
} kinds[GRNN_CHECK_COUNT] = {
    [GRNN_CHECK_EXACT_COPIES] = {"exact_copies", 0},
    [GRNN_CHECK_NEAR_COPIES] = {"near_copies", 0.1},
    [GRNN_CHECK_ONE_HOP] = {"fingerprints_1_hop", 0.05},
    [GRNN_CHECK_TWO_HOPS] = {"fingerprints_2_hops", 0.01},
    [GRNN_CHECK_LARGEST_DEGREES] = {"largest_degrees", 0.1},
    [GRNN_CHECK_MEMBERSHIP] = {"membership", 0.1},
    [GRNN_CHECK_RESEMBLANCE] = {"resemblance", 0.1},
};

static const char *const verdict_names[] = {"not applicable", "pass", "inconclusive", "fail"};

// Follows the explanation of a check that applies.
static const char *const remarks[] = {
    " Here not even a copy would stand out from chance.", "",
    " With this little data, or graphs this alike, a copy might not show.", ""};

grnn_check grnn_check_shares(grnn_shares value, grnn_shares chance, const char *explanation) {
    // The variance is pooled, with a 0 and a 1 thrown in, so that a few equal shares prove nothing.
    double count = value.count + chance.count + 2, mean = (value.sum + chance.sum + 1) / count;
    double variance = (value.squares + chance.squares + 1) / count - mean * mean;
    bool has_data = value.count > 0 && chance.count > 0;
    return (grnn_check){.explanation = explanation,
                        .applies = true,
                        .value = value.count > 0 ? value.sum / value.count : NAN,
                        .chance = chance.count > 0 ? chance.sum / chance.count : NAN,
                        .error =
                            has_data ? sqrt(variance * (1 / value.count + 1 / chance.count)) : NAN,
                        .of_copy = 1};
}

static grnn_verdict judge(const grnn_check *check, double limit) {
    if (!check->applies)
        return GRNN_NOT_APPLICABLE;
    if (check->value > limit)
        return GRNN_FAILED;
    if (check->is_blunt)
        return limit < check->of_copy ? GRNN_PASS : GRNN_NOT_APPLICABLE;
    return limit - check->chance < RESOLUTION * (check->of_copy - check->chance)
               ? GRNN_PASS
               : GRNN_INCONCLUSIVE;
}

json_t *grnn_checks_describe(const grnn_check checks[GRNN_CHECK_COUNT]) {
    GRNN_AUTO_JSON json_t *list = json_array();
    grnn_verdict overall = GRNN_NOT_APPLICABLE;
    for (int i = 0; i < GRNN_CHECK_COUNT; i++) {
        grnn_check check = checks[i];
        if (!check.applies)
            check.value = check.chance = check.of_copy = NAN;
        double limit =
            check.chance + kinds[i].tolerance * (1 - check.chance) + STANDARD_ERRORS * check.error;
        grnn_verdict verdict = judge(&check, limit);
        overall = GRNN_MAX(overall, verdict);
        json_t *interval =
            check.interval[1] > 0 ? json_pack("[ff]", check.interval[0], check.interval[1]) : NULL;
        json_t *item = json_pack( // jansson makes no real of a NaN, which so becomes null
            "{ss ss so? so* so? so? so? ss+}", "name", kinds[i].name, "verdict",
            verdict_names[verdict], "value", json_real(check.value), "interval", interval, "chance",
            json_real(check.chance), "limit", json_real(limit > 1 ? 1 : limit), "of_copy",
            json_real(check.of_copy), "explanation", check.explanation,
            remarks[check.applies ? verdict : GRNN_PASS]);
        if (json_array_append_new(list, item) != 0)
            return NULL;
    }
    return json_pack("{ss sO}", "verdict", verdict_names[overall], "checks", list);
}
