// Stored as a byte for direction and two label sets. A set is an int32 count and, unless that is
// zero, a byte for each flag, the name and the values.
#include "graph/schema.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static grnn_status copy_set(grnn_label_set *copy, const grnn_label_set *set, grnn_error *error) {
    if (set->count == 0)
        return GRNN_OK;
    *copy = *set;
    GRNN_ALLOCATE(copy->values, set->count, error);
    memcpy(copy->values, set->values, set->count * sizeof *set->values);
    return GRNN_OK;
}

grnn_status grnn_schema_copy(grnn_schema *copy, const grnn_schema *schema, grnn_error *error) {
    *copy = (grnn_schema){.is_directed = schema->is_directed};
    GRNN_TRY(copy_set(&copy->node_labels, &schema->node_labels, error));
    return copy_set(&copy->edge_labels, &schema->edge_labels, error);
}

static void write_set(const grnn_label_set *set, grnn_record_writer *writer) {
    grnn_record_write(writer, &set->count, 1, sizeof set->count);
    if (set->count == 0)
        return;
    uint8_t flags[] = {set->is_users_choice, set->is_weight};
    grnn_record_write(writer, flags, 1, sizeof flags);
    grnn_record_write(writer, set->name, 1, sizeof set->name);
    grnn_record_write(writer, set->values, set->count, sizeof *set->values);
}

void grnn_schema_write(const grnn_schema *schema, grnn_record_writer *writer) {
    uint8_t is_directed = schema->is_directed;
    grnn_record_write(writer, &is_directed, 1, sizeof is_directed);
    write_set(&schema->node_labels, writer);
    write_set(&schema->edge_labels, writer);
}

bool grnn_label_is_text(const char *text) {
    for (const char *c = text; *c; c++)
        if ((unsigned char)*c < ' ')
            return false;
    json_t *string = json_string(text);
    bool is_utf8 = string != NULL;
    json_decref(string);
    return is_utf8 && !strstr(text, "\xef\xbf\xbe") && !strstr(text, "\xef\xbf\xbf");
}

static bool holds_text(const char *field) {
    return !field[GRNN_LABEL_BYTES - 1] && grnn_label_is_text(field);
}

static bool is_sound(const grnn_label_set *set) {
    for (int32_t i = 0; i < set->count; i++)
        if (!holds_text(set->values[i].text) || !isfinite(set->values[i].number))
            return false;
    return holds_text(set->name);
}

static grnn_status read_set(grnn_label_set *set, grnn_record_reader *reader, grnn_error *error) {
    GRNN_TRY(grnn_record_read(reader, &set->count, 1, sizeof set->count, error));
    if (set->count == 0)
        return GRNN_OK;
    if (set->count > GRNN_MAX_LABELS)
        return GRNN_FAIL_DAMAGED(error, reader, "it has too many labels");
    uint8_t flags[2];
    GRNN_TRY(grnn_record_read(reader, flags, 1, sizeof flags, error));
    set->is_users_choice = flags[0];
    set->is_weight = flags[1];
    GRNN_TRY(grnn_record_read(reader, set->name, 1, sizeof set->name, error));
    set->values = grnn_record_read_array(reader, set->count, sizeof *set->values, error);
    if (!set->values)
        return error->status;
    return is_sound(set) ? GRNN_OK : GRNN_FAIL_DAMAGED(error, reader, "a label is malformed");
}

grnn_status grnn_schema_read(grnn_schema *schema, grnn_record_reader *reader, grnn_error *error) {
    *schema = (grnn_schema){0};
    uint8_t is_directed = 0;
    GRNN_TRY(grnn_record_read(reader, &is_directed, 1, sizeof is_directed, error));
    schema->is_directed = is_directed;
    GRNN_TRY(read_set(&schema->node_labels, reader, error));
    return read_set(&schema->edge_labels, reader, error);
}

void grnn_schema_free(grnn_schema *schema) {
    free(schema->node_labels.values);
    free(schema->edge_labels.values);
    *schema = (grnn_schema){0};
}
