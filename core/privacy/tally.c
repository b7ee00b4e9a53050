#include "privacy/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

grnn_status grnn_tally_create(grnn_tally *tally, int64_t most, grnn_error *error) {
    *tally = (grnn_tally){.size = most + most / 2 + 1};
    GRNN_ALLOCATE(tally->slots, tally->size, error);
    return GRNN_OK;
}

void grnn_tally_clear(grnn_tally *tally) {
    memset(tally->slots, 0, tally->size * sizeof *tally->slots);
    tally->distinct = 0;
}

void grnn_tally_free(grnn_tally *tally) {
    free(tally->slots);
    *tally = (grnn_tally){0};
}

static struct grnn_tally_slot *find_slot(const grnn_tally *tally, uint64_t hash) {
    int64_t at = (int64_t)(((unsigned __int128)hash * (uint64_t)tally->size) >> 64);
    while (tally->slots[at].count && tally->slots[at].hash != hash)
        at = at + 1 < tally->size ? at + 1 : 0;
    return &tally->slots[at];
}

int64_t grnn_tally_add(grnn_tally *tally, uint64_t hash) {
    struct grnn_tally_slot *slot = find_slot(tally, hash);
    tally->distinct += slot->count == 0;
    slot->hash = hash;
    return ++slot->count;
}

int64_t grnn_tally_count(const grnn_tally *tally, uint64_t hash) {
    return find_slot(tally, hash)->count;
}
