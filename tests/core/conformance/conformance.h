// Runs every operation of a backend against plain double-precision loops, on odd shapes, with guard
// zones around every array. The first mismatch ends the program.
#pragma once

#include "compute/backend.h"

// Returns a hash of every bit that the backend produced, to compare one run with another.
uint64_t conformance_run(grnn_backend *backend);
