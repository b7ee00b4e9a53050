#include "compute/arena.h"

#include <stdlib.h>

#include "base/memory.h"

grnn_status grnn_arena_open(grnn_arena *arena, grnn_backend *backend, int64_t bytes,
                            grnn_error *error) {
    void *block = NULL;
    GRNN_TRY(backend->table->allocate(backend, GRNN_MAX(bytes, GRNN_ALIGNMENT), &block, error));
    *arena = (grnn_arena){.backend = backend, .block = block, .size = bytes};
    return GRNN_OK;
}

void grnn_arena_free(grnn_arena *arena) {
    GRNN_RUN(arena, release, arena->block);
    *arena = (grnn_arena){0};
}

static void advance(grnn_arena *arena, int64_t *end, int64_t bytes) {
    *end += GRNN_CEIL_DIV(bytes, GRNN_ALIGNMENT) * GRNN_ALIGNMENT;
    arena->peak = GRNN_MAX(arena->peak, arena->low + arena->high);
    arena->peak_without_scratch = GRNN_MAX(arena->peak_without_scratch, arena->low + arena->high);
    if (arena->block && arena->peak > arena->size)
        abort();
}

// While measuring, any address will do that is not NULL.
static void *address(grnn_arena *arena, int64_t offset) {
    return arena->block ? (void *)(arena->block + offset) : arena;
}

void *grnn_arena_take(grnn_arena *arena, int64_t count, int64_t size) {
    int64_t offset = arena->low;
    advance(arena, &arena->low, count * size);
    return address(arena, offset);
}

void *grnn_arena_take_high(grnn_arena *arena, int64_t count, int64_t size) {
    advance(arena, &arena->high, count * size);
    return address(arena, arena->size - arena->high);
}

void *grnn_arena_take_scratch(grnn_arena *arena, int64_t bytes) {
    int64_t peak = arena->peak_without_scratch;
    void *memory = grnn_arena_take(arena, bytes, 1);
    arena->peak_without_scratch = peak;
    return memory;
}

void *grnn_arena_upload(grnn_arena *arena, const void *items, int64_t count, int64_t size) {
    void *memory = grnn_arena_take(arena, count, size);
    GRNN_RUN(arena, upload, memory, items, count * size);
    return memory;
}

void *grnn_arena_zeros(grnn_arena *arena, int64_t count, int64_t size) {
    void *memory = grnn_arena_take(arena, count, size);
    GRNN_RUN(arena, clear, memory, count * size);
    return memory;
}
