#include "privacy/degree_mixing.h"

#include <math.h>

#include "base/memory.h"

// How far from 0 these correlations tend to lie in real networks.
#define USUAL_CORRELATION 0.2

// Of the clipped degree at an edge's end.
typedef struct {
    double edges, mean, variance, explained;
} clipped_ends;

static clipped_ends describe_ends(const grnn_degrees *degrees, int64_t cap) {
    double ends = 0, whole = 0, clipped = 0;
    for (int32_t node = 0; node < degrees->nodes; node++) {
        double degree = degrees->of[node];
        ends += degree;
        whole += degree * degree;
        clipped += degree * fmin(degree, (double)cap);
    }
    double whole_spread = 0, spread = 0, together = 0;
    for (int32_t node = 0; node < degrees->nodes; node++) {
        double degree = degrees->of[node];
        double x = degree - whole / ends, y = fmin(degree, (double)cap) - clipped / ends;
        whole_spread += degree * x * x;
        spread += degree * y * y;
        together += degree * x * y;
    }
    return (clipped_ends){ends / 2, clipped / ends, spread / ends,
                          spread > 0 ? together * together / (spread * whole_spread) : 0};
}

// The standard deviation that the noise gives the correlation.
static double noise_size(grnn_degree_clip clip, clipped_ends ends, double epsilon) {
    return M_SQRT2 * (double)grnn_mixing_sensitivity(clip) / (epsilon * ends.edges * ends.variance);
}

grnn_degree_clip grnn_clip_low(const grnn_degrees *degrees) {
    double mean = 2 * describe_ends(degrees, 1).edges / degrees->nodes;
    int64_t cap = (int64_t)fmax(2, fmin(ceil(mean), GRNN_LARGEST_CLIP));
    return (grnn_degree_clip){cap, llround(describe_ends(degrees, cap).mean)};
}

grnn_degree_clip grnn_clip_high(const grnn_degrees *degrees, double epsilon) {
    grnn_degree_clip best = {2, 1};
    double least = INFINITY;
    for (int64_t cap = GRNN_MIN(degrees->of[0], GRNN_LARGEST_CLIP); cap >= 2; cap = cap * 4 / 5) {
        clipped_ends ends = describe_ends(degrees, cap);
        if (ends.variance == 0)
            break;
        grnn_degree_clip clip = {cap, llround(ends.mean)};
        double doubt = noise_size(clip, ends, epsilon) + USUAL_CORRELATION * (1 - ends.explained);
        if (doubt < least) {
            least = doubt;
            best = clip;
        }
    }
    return best;
}

double grnn_clipped_correlation(const grnn_degrees *degrees, grnn_degree_clip clip, int64_t answer,
                                double epsilon) {
    clipped_ends ends = describe_ends(degrees, clip.cap);
    if (ends.variance == 0)
        return 0;
    double offset = ends.mean - (double)clip.center;
    double correlation = ((double)answer / ends.edges - offset * offset) / ends.variance;
    double noise = noise_size(clip, ends, epsilon) / USUAL_CORRELATION;
    return fmax(-1, fmin(correlation / (1 + noise * noise), 1));
}

double grnn_clip_explains(const grnn_degrees *degrees, grnn_degree_clip clip) {
    return describe_ends(degrees, clip.cap).explained;
}
