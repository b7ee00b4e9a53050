// The shared formulas, on plain floats.
#pragma once

#include <math.h>

typedef float grnn_real;

static inline float grnn_sigmoid(float x) {
    return 1 / (1 + expf(-x));
}

#include "compute/formulas.h"
