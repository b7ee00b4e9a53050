// What a model may carry besides its architecture. To add a part, give it a row in part.c.
#pragma once

#include <jansson.h>

#include "base/record.h"

typedef enum {
    GRNN_PART_NETWORK,
    GRNN_PART_ATTRIBUTES,
    GRNN_PART_FINGERPRINTS,
    GRNN_PART_GUARANTEE,
    GRNN_PART_COUNT,
} grnn_part_index;

typedef struct {
    size_t size; // of the part, which the model allocates zeroed, and frees
    // The file may come from anywhere, so this checks what it reads. `profiles` counts the model's.
    grnn_status (*read)(void *part, int64_t profiles, grnn_record_reader *reader,
                        grnn_error *error);
    void (*write)(const void *part, grnn_record_writer *writer);
    void (*free_members)(void *part);                        // optional
    void (*describe)(const void *part, json_t *description); // optional; also called with NULL
} grnn_part_kind;

// NULL where the model has none.
typedef struct {
    void *of[GRNN_PART_COUNT];
} grnn_model_parts;

// Adds a zeroed part for the caller to fill, or returns NULL.
void *grnn_model_parts_add(grnn_model_parts *parts, grnn_part_index index, grnn_error *error);
void grnn_model_parts_free(grnn_model_parts *parts);
void grnn_model_parts_describe(const grnn_model_parts *parts, json_t *description);
void grnn_model_parts_write(const grnn_model_parts *parts, grnn_record_writer *writer);
grnn_status grnn_model_parts_read(grnn_model_parts *parts, int64_t profiles,
                                  grnn_record_reader *reader, grnn_error *error);
