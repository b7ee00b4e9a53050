#include "privacy/multiset.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

grnn_status grnn_multiset_create(grnn_multiset *set, int64_t most, grnn_error *error) {
    *set = (grnn_multiset){.size = most + most / 2 + 1};
    GRNN_ALLOCATE(set->slots, set->size, error);
    return GRNN_OK;
}

void grnn_multiset_clear(grnn_multiset *set) {
    memset(set->slots, 0, set->size * sizeof *set->slots);
    set->distinct = 0;
}

void grnn_multiset_free(grnn_multiset *set) {
    free(set->slots);
    *set = (grnn_multiset){0};
}

static struct grnn_multiset_slot *find_slot(const grnn_multiset *set, uint64_t hash) {
    int64_t at = (int64_t)(((unsigned __int128)hash * (uint64_t)set->size) >> 64);
    while (set->slots[at].count && set->slots[at].hash != hash)
        at = at + 1 < set->size ? at + 1 : 0;
    return &set->slots[at];
}

int64_t grnn_multiset_add(grnn_multiset *set, uint64_t hash) {
    struct grnn_multiset_slot *slot = find_slot(set, hash);
    set->distinct += slot->count == 0;
    slot->hash = hash;
    return ++slot->count;
}

int64_t grnn_multiset_count(const grnn_multiset *set, uint64_t hash) {
    return find_slot(set, hash)->count;
}
