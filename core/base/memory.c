#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *report_shortage(int64_t count, size_t size, grnn_error *error) {
    grnn_error_set(error, GRNN_NO_MEMORY, "", 0, "out of memory: %.0f bytes wanted",
                   (double)count * (double)size);
    return NULL;
}

void *grnn_allocate(int64_t count, size_t size, grnn_error *error) {
    void *items = calloc(count ? count : 1, size);
    return items ? items : report_shortage(count, size, error);
}

void *grnn_grow(void *items, int64_t *capacity, int64_t needed, size_t size, grnn_error *error) {
    int64_t count = GRNN_MAX(needed, GRNN_MAX(2 * *capacity, 1));
    void *grown = reallocarray(items, count, size);
    if (!grown)
        return report_shortage(count, size, error);
    *capacity = count;
    return grown;
}

void grnn_free_pointee(void *pointer_to_pointer) {
    void *pointer;
    memcpy(&pointer, pointer_to_pointer, sizeof pointer);
    free(pointer);
}
