// Matches the nodes of two graphs without knowing any pair, as a re-identification attack does. It
// tries pairs of look-alikes as seeds, and spreads from the best, the surest pair first.
#pragma once

#include "report/portrait.h"

// Counts the inner nodes of `real` that are *recognised*: matched so that three quarters of their
// edges, and of their partner's, agree. If the two portraits are one, no node may match itself,
// which shows what is recognised by chance. Linear in the edges, times a logarithm of the degrees.
grnn_status grnn_match(int32_t *recognized, const grnn_portrait *real, const grnn_portrait *other,
                       grnn_error *error);
