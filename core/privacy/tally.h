// Counts how often each of some well-mixed 64-bit hashes occurs.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    struct grnn_tally_slot {
        uint64_t hash;
        int64_t count; // 0 in an empty slot
    } * slots;
    int64_t size, distinct;
} grnn_tally;

// With room for `most` distinct hashes, which must not be passed.
grnn_status grnn_tally_create(grnn_tally *tally, int64_t most, grnn_error *error);
void grnn_tally_clear(grnn_tally *tally);
void grnn_tally_free(grnn_tally *tally);

// Both return the hash's count.
int64_t grnn_tally_add(grnn_tally *tally, uint64_t hash);
int64_t grnn_tally_count(const grnn_tally *tally, uint64_t hash);
