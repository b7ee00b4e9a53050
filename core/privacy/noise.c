#include "privacy/noise.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

typedef unsigned __int128 wide;

// Scales are fractions over this.
enum { DENOMINATOR = 1 << 20 };

grnn_status grnn_noise_open(grnn_noise *noise, grnn_error *error) {
    *noise = (grnn_noise){0};
    if (sodium_init() < 0)
        return GRNN_FAIL(error, GRNN_IO, "cannot start the secure random generator");
    randombytes_buf(noise->key, sizeof noise->key);
    return GRNN_OK;
}

grnn_noise grnn_noise_for_tests(uint64_t key) {
    grnn_noise noise = {0};
    memcpy(noise.key, &key, sizeof key);
    return noise;
}

void grnn_noise_free(grnn_noise *noise) {
    sodium_memzero(noise, sizeof *noise);
}

uint64_t grnn_noise_bits(grnn_noise *noise) {
    if (noise->words_left == 0) {
        crypto_stream_chacha20((uint8_t *)noise->words, sizeof noise->words,
                               (const uint8_t *)&noise->refills, noise->key);
        noise->refills++;
        noise->words_left = GRNN_NOISE_WORDS;
    }
    return noise->words[--noise->words_left];
}

// All ones, from the highest bit of `value` down.
static uint64_t covering_mask(uint64_t value) {
    return value ? UINT64_MAX >> __builtin_clzll(value) : 0;
}

static wide below(grnn_noise *noise, wide bound) {
    uint64_t high_mask = covering_mask((uint64_t)((bound - 1) >> 64));
    uint64_t low_mask = high_mask ? UINT64_MAX : covering_mask((uint64_t)(bound - 1));
    for (;;) {
        wide draw = grnn_noise_bits(noise) & low_mask;
        if (high_mask)
            draw |= (wide)(grnn_noise_bits(noise) & high_mask) << 64;
        if (draw < bound)
            return draw;
    }
}

int64_t grnn_noise_below(grnn_noise *noise, int64_t bound) {
    return (int64_t)below(noise, (wide)bound);
}

bool grnn_noise_bernoulli(grnn_noise *noise, double probability) {
    if (probability >= 1)
        return true;
    return probability > 0 && grnn_noise_bits(noise) < (uint64_t)(probability * 0x1p64);
}

// True with probability exp(-x), for x = numerator / denominator at most 1. A run of trials with
// chances x, x/2, x/3, ... passes k of them with chance x^k / k!, so its parity sums the series.
static bool survives_fraction(grnn_noise *noise, wide numerator, wide denominator) {
    int passed = 0;
    while (below(noise, denominator) < numerator && below(noise, (wide)passed + 1) == 0)
        passed++;
    return passed % 2 == 0;
}

// The same for any x.
static bool survives(grnn_noise *noise, wide numerator, wide denominator) {
    for (; numerator > denominator; numerator -= denominator)
        if (!survives_fraction(noise, 1, 1))
            return false;
    return survives_fraction(noise, numerator, denominator);
}

static uint64_t scale_numerator(double scale) {
    return (uint64_t)ceil(scale * DENOMINATOR);
}

// k from 0 up, with probability proportional to exp(-k * DENOMINATOR / numerator).
static int64_t geometric(grnn_noise *noise, uint64_t numerator) {
    wide fine = below(noise, numerator);
    while (!survives_fraction(noise, fine, numerator))
        fine = below(noise, numerator);
    while (survives_fraction(noise, 1, 1))
        fine += numerator;
    return (int64_t)(fine / DENOMINATOR);
}

int64_t grnn_noise_laplace(grnn_noise *noise, double scale) {
    for (;;) {
        int64_t size = geometric(noise, scale_numerator(scale));
        if (grnn_noise_bits(noise) & 1)
            return size;
        if (size > 0) // or zero would count under both signs
            return -size;
    }
}

// Between neighbours an outcome's rung changes by at most 1, which costs 1 / scale. The sum of the
// weights changes by at most one part in first + scale - 1, which costs a third of that.
//
// Rung t has first + t places. Of them t + 1 are the ways to write t as the sum of two geometric
// draws, and the other first - 1 stand for the second draw being 0.
int64_t grnn_noise_ladder(grnn_noise *noise, int64_t bound, double epsilon) {
    double scale = 4 / (3 * epsilon);
    int64_t first = (int64_t)fmax((double)bound, ceil(2 * scale + 1));
    for (;;) {
        int64_t second = geometric(noise, scale_numerator(scale));
        if (second > 0 && grnn_noise_below(noise, first) > 0)
            continue;
        int64_t rung = second + geometric(noise, scale_numerator(scale));
        int64_t size = rung * first + rung * (rung - 1) / 2 + grnn_noise_below(noise, first + rung);
        if (grnn_noise_bits(noise) & 1)
            return size;
        if (size > 0)
            return -size;
    }
}

// A Laplace draw k of scale sigma is kept with probability exp(-(|k| - sigma)^2 / (2 sigma^2)).
int64_t grnn_noise_discrete_gaussian(grnn_noise *noise, double sigma) {
    wide numerator = scale_numerator(sigma);
    for (;;) {
        int64_t draw = grnn_noise_laplace(noise, sigma);
        wide size = (wide)(draw < 0 ? -draw : draw) * DENOMINATOR;
        wide gap = size > numerator ? size - numerator : numerator - size;
        // A gap too large to square is at least 16 sigma, and would be kept once in 10^55 draws.
        if (gap <= UINT64_MAX && survives(noise, gap * gap, 2 * numerator * numerator))
            return draw;
    }
}
