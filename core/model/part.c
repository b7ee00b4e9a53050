// Stored as a 32-bit mask of the parts that are present, and then each of them.
#include "model/part.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/attributes/attributes.h"
#include "model/fingerprints.h"
#include "model/guarantee.h"
#include "model/network/network.h"

static const grnn_part_kind *const kinds[GRNN_PART_COUNT] = {
    [GRNN_PART_NETWORK] = &grnn_network_part,

    [GRNN_PART_ATTRIBUTES] = &grnn_attributes_part,

    [GRNN_PART_FINGERPRINTS] = &grnn_fingerprints_part,

    [GRNN_PART_GUARANTEE] = &grnn_guarantee_part,
};

void *grnn_model_parts_add(grnn_model_parts *parts, grnn_part_index index, grnn_error *error) {
    return parts->of[index] = grnn_allocate(1, kinds[index]->size, error);
}

void grnn_model_parts_free(grnn_model_parts *parts) {
    for (int i = 0; i < GRNN_PART_COUNT; i++) {
        if (parts->of[i] && kinds[i]->free_members)
            kinds[i]->free_members(parts->of[i]);
        free(parts->of[i]);
        parts->of[i] = NULL;
    }
}

void grnn_model_parts_describe(const grnn_model_parts *parts, json_t *description) {
    for (int i = 0; i < GRNN_PART_COUNT; i++)
        if (kinds[i] && kinds[i]->describe)
            kinds[i]->describe(parts->of[i], description);
}

void grnn_model_parts_write(const grnn_model_parts *parts, grnn_record_writer *writer) {
    uint32_t present = 0;
    for (int i = 0; i < GRNN_PART_COUNT; i++)
        present |= (uint32_t)(parts->of[i] != NULL) << i;
    grnn_record_write(writer, &present, 1, sizeof present);
    for (int i = 0; i < GRNN_PART_COUNT; i++)
        if (parts->of[i])
            kinds[i]->write(parts->of[i], writer);
}

grnn_status grnn_model_parts_read(grnn_model_parts *parts, int64_t profiles,
                                  grnn_record_reader *reader, grnn_error *error) {
    uint32_t present = 0;
    GRNN_TRY(grnn_record_read(reader, &present, 1, sizeof present, error));
    if (present >> GRNN_PART_COUNT)
        return GRNN_FAIL_DAMAGED(error, reader, "it has a part of an unknown kind");
    for (int i = 0; i < GRNN_PART_COUNT; i++) {
        if (!(present >> i & 1))
            continue;
        if (!grnn_model_parts_add(parts, i, error))
            return GRNN_NO_MEMORY;
        GRNN_TRY(kinds[i]->read(parts->of[i], profiles, reader, error));
    }
    return GRNN_OK;
}
