// Renyi differential privacy of the Gaussian mechanism on a Poisson sample (Mironov, Talwar and
// Zhang 2019), for datasets that differ by one unit added or removed. Divergences of one order add
// up over mechanisms. A *multiplier* is the noise's sigma over the L2 sensitivity.
#pragma once

#include <stdint.h>

// Of one release that takes each unit with probability `rate`. The order is above 1.
double grnn_renyi_divergence(double order, double rate, double multiplier);

// The epsilon that a total divergence gives (Canonne, Kamath and Steinke 2020).
double grnn_renyi_epsilon(double order, double divergence, double delta);

// The order is fixed before any data is read. So what one mechanism released may decide how the
// rest of the divergence is spent, which picking the best order afterwards would not allow.
typedef struct {
    double order, divergence;
} grnn_renyi_budget;

// The budget that gives this guarantee for the least noise, without sampling. `delta` is positive.
grnn_renyi_budget grnn_renyi_budget_for(double epsilon, double delta);

// The least multiplier, to a part in a million, at which `releases` stay within the budget.
double grnn_renyi_multiplier(grnn_renyi_budget budget, double rate, int64_t releases);
