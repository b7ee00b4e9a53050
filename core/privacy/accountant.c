#include "privacy/accountant.h"

#include <math.h>

// The integrand is a sum of bells of width sigma, centred from 0 to the order.
#define TAIL_SIGMAS 12
#define POINTS_A_SIGMA 8

// So that the integral's points stay few. No budget needs less noise.
#define LEAST_MULTIPLIER 0.02

enum { MOST_ORDER = 1 << 18 };

static double add_logs(double a, double b) {
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

// The mean, over z from N(0, sigma^2), of the likelihood ratio to the power of the order. The
// trapezoid rule is exact to rounding on so smooth a function.
double grnn_renyi_divergence(double order, double rate, double multiplier) {
    double variance = multiplier * multiplier;
    if (rate >= 1)
        return order / (2 * variance);
    double step = fmin(multiplier, 4 * variance) / POINTS_A_SIGMA;
    double first = -TAIL_SIGMAS * multiplier, log_sum = -INFINITY;
    double log_weight = log(step / sqrt(2 * M_PI * variance));
    for (int64_t i = 0; first + (double)i * step <= order - first; i++) {
        double z = first + (double)i * step;
        double log_ratio = add_logs(log1p(-rate), log(rate) + (z - 0.5) / variance);
        log_sum = add_logs(log_sum, log_weight - z * z / (2 * variance) + order * log_ratio);
    }
    // The addend bounds the rounding of the sum, which many steps would multiply.
    return (log_sum + 1e-13) / (order - 1);
}

double grnn_renyi_epsilon(double order, double divergence, double delta) {
    return divergence + log1p(-1 / order) - log(delta * order) / (order - 1);
}

grnn_renyi_budget grnn_renyi_budget_for(double epsilon, double delta) {
    grnn_renyi_budget best = {1, -INFINITY};
    // Round orders, so that a reader can type them.
    for (int tenths = 11; tenths <= 10 * MOST_ORDER; tenths += tenths < 110 ? 1 : 10) {
        double order = tenths / 10.0, divergence = epsilon - grnn_renyi_epsilon(order, 0, delta);
        if (divergence / order <= best.divergence / best.order)
            break;
        best = (grnn_renyi_budget){order, divergence};
    }
    return best;
}

double grnn_renyi_multiplier(grnn_renyi_budget budget, double rate, int64_t releases) {
    double each = budget.divergence / (double)releases;
    double too_little = LEAST_MULTIPLIER, enough = sqrt(budget.order / (2 * each));
    while (rate < 1 && enough > too_little * (1 + 1e-6)) {
        double middle = sqrt(too_little * enough);
        if (grnn_renyi_divergence(budget.order, rate, middle) <= each)
            enough = middle;
        else
            too_little = middle;
    }
    return enough;
}
