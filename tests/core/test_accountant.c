// The Renyi accountant against Opacus, and the Gaussian mechanism against an attacker.
#include "base/options.h"
#include "check.h"
#include "privacy/accountant.h"
#include "privacy/clipped_sum.h"

static void test_epsilons_agree_with_the_reference(void) {
    GRNN_AUTO_JSON json_t *record = json_load_file("reference/accountant.json", 0, NULL);
    json_t *cases = json_object_get(record, "cases"), *each, *order;
    CHECK(json_array_size(cases) > 0);
    size_t i, j;
    json_array_foreach(cases, i, each) {
        double rate, steps, multiplier, delta, wanted, least = INFINITY;
        CHECK(json_unpack(each, "[FFFFF]", &rate, &steps, &multiplier, &delta, &wanted) == 0);
        json_array_foreach(json_object_get(record, "orders"), j, order) {
            double alpha = json_number_value(order);
            double divergence = steps * grnn_renyi_divergence(alpha, rate, multiplier);
            least = fmin(least, grnn_renyi_epsilon(alpha, divergence, delta));
        }
        CHECK_THAT(fabs(least / wanted - 1) <= 1e-4, "case %zu: %g, not %g", i, least, wanted);
    }
}

static void test_a_multiplier_spends_the_budget_and_no_more(void) {
    const double epsilons[] = {0.01, 0.5, 4, 1000}, deltas[] = {1e-30, 1e-5, 0.01};
    const double rates[] = {1, 0.05, 1e-5};
    for (int i = 0; i < 36; i++) {
        double epsilon = epsilons[i % 4], delta = deltas[i / 4 % 3], rate = rates[i / 12];
        grnn_renyi_budget budget = grnn_renyi_budget_for(epsilon, delta);
        double multiplier = grnn_renyi_multiplier(budget, rate, 300);
        double spent = 300 * grnn_renyi_divergence(budget.order, rate, multiplier);
        CHECK(grnn_renyi_epsilon(budget.order, spent, delta) <= epsilon * (1 + 1e-12));
        CHECK(300 * grnn_renyi_divergence(budget.order, rate, 0.999 * multiplier) >
              budget.divergence);
    }
}

static void test_no_vector_moves_a_sum_by_more_than_the_radius(void) {
    const float values[] = {0, 1e-42f, -0.3f, 0.5f, 0.28867513f, 7, -3e38f, INFINITY, NAN};
    const int count = GRNN_COUNT(values);
    GRNN_AUTO(grnn_clipped_sum) sum = {0};
    CHECK_OK(grnn_clipped_sum_create(&sum, 3, 0.5, &failure));
    int64_t longest = 0;
    for (int i = 0; i < count * count * count; i++) {
        float vector[] = {values[i % count], values[i / count % count], values[i / count / count]};
        grnn_clipped_sum_add(&sum, vector);
        const int64_t *t = sum.totals;
        longest = GRNN_MAX(longest, t[0] * t[0] + t[1] * t[1] + t[2] * t[2]);
        grnn_clipped_sum_take_exact(&sum, vector);
    }
    CHECK(longest <= (int64_t)GRNN_SUM_GRID * GRNN_SUM_GRID);
    CHECK_NEAR(sqrt((double)longest) / GRNN_SUM_GRID, 1, 1e-5);
}

// The attacker guesses that a unit is there when its count is three sigmas high. Returns the
// epsilon that this proves, with three standard errors of doubt on each side.
static double audit(double multiplier, double delta) {
    enum { DRAWS = 200000 };
    GRNN_AUTO(grnn_clipped_sum) sum = {0};
    CHECK_OK(grnn_clipped_sum_create(&sum, 2, 1, &failure));
    grnn_noise noise = grnn_noise_for_tests(1);
    double right = 0, wrong = 0;
    for (int i = 0; i < DRAWS; i++) {
        float counts[2];
        grnn_clipped_sum_add(&sum, (float[]){100, 0});
        grnn_clipped_sum_release(&sum, &noise, multiplier, counts);
        right += counts[0] > 3 * multiplier;
        wrong += counts[1] > 3 * multiplier;
    }
    CHECK_NEAR(wrong, 0.00135 * DRAWS, 60);
    return log((right - 3 * sqrt(right) - delta * DRAWS) / (wrong + 3 * sqrt(wrong)));
}

static void test_an_audit_passes_the_noise_and_catches_half_of_it(void) {
    double multiplier = grnn_renyi_multiplier(grnn_renyi_budget_for(1, 1e-5), 1, 1);
    CHECK(audit(multiplier, 1e-5) <= 1);
    CHECK(audit(multiplier / 2, 1e-5) > 1);
}

int main(void) {
    test_epsilons_agree_with_the_reference();
    test_a_multiplier_spends_the_budget_and_no_more();
    test_no_vector_moves_a_sum_by_more_than_the_radius();
    test_an_audit_passes_the_noise_and_catches_half_of_it();
    return 0;
}
