// One measure of a report, and the one rule that turns every measure into a verdict.
#pragma once

#include "report/report.h"

enum {
    GRNN_CHECK_EXACT_COPIES,
    GRNN_CHECK_NEAR_COPIES,
    GRNN_CHECK_ONE_HOP,
    GRNN_CHECK_TWO_HOPS,
    GRNN_CHECK_LARGEST_DEGREES,
    GRNN_CHECK_MEMBERSHIP,
    GRNN_CHECK_RESEMBLANCE,
    GRNN_CHECK_COUNT,
};

// Every measure runs from 0 to 1, and more is worse. A check that does not apply has only its
// explanation, which says why.
typedef struct {
    const char *explanation;
    bool applies;
    bool is_blunt; // it can say little however much data there is, so it is never inconclusive
    double value, chance;
    double error;       // the standard error of their difference; NaN if there is no data
    double of_copy;     // what the leak that is looked for would measure
    double interval[2]; // around the value; zeros for none
} grnn_check;

// In rising order of weight: a report takes its weightiest check's.
typedef enum { GRNN_NOT_APPLICABLE, GRNN_PASS, GRNN_INCONCLUSIVE, GRNN_FAILED } grnn_verdict;

// A new object with the report's `verdict` and `checks`, or NULL when out of memory.
json_t *grnn_checks_describe(const grnn_check checks[GRNN_CHECK_COUNT]);

// Observations from 0 to 1.
typedef struct {
    double count, sum, squares;
} grnn_shares;

static inline void grnn_shares_add(grnn_shares *shares, double share) {
    *shares =
        (grnn_shares){shares->count + 1, shares->sum + share, shares->squares + share * share};
}

// Sets two means against each other, where a copy would measure 1.
grnn_check grnn_check_shares(grnn_shares value, grnn_shares chance, const char *explanation);

// Whether chance alone comes halfway to a copy.
static inline bool grnn_check_is_mostly_chance(const grnn_check *check) {
    return check->of_copy - check->chance < 0.5;
}

// Each fills in its checks. `graphs` are the judged ones, of which there is at least one.
grnn_status grnn_check_collection(grnn_check checks[GRNN_CHECK_COUNT],
                                  const grnn_report_request *request, const grnn_collection *graphs,
                                  grnn_error *error);
grnn_status grnn_check_near_copies(grnn_check *check, const grnn_report_request *request,
                                   const grnn_collection *graphs, grnn_error *error);
grnn_status grnn_check_membership(grnn_check *check, const grnn_report_request *request,
                                  grnn_error *error);
grnn_status grnn_check_resemblance(grnn_check *check, const grnn_report_request *request,
                                   const grnn_collection *graphs, grnn_error *error);
// `pair` holds two more samples of the model, or nothing.
grnn_status grnn_check_network(grnn_check checks[GRNN_CHECK_COUNT],
                               const grnn_report_request *request, const grnn_collection *graphs,
                               const grnn_collection *pair, grnn_error *error);
