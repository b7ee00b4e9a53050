// Payload: the header below, the profiles, the architecture's details, float32 weights in the
// layout that the architecture derives from those, and then the parts.
#include <string.h>

#include "base/memory.h"
#include "model/architecture.h"

static const grnn_record_kind model_file = {"GRNNMODL", 1, "model"};

typedef struct {
    char architecture[32], method[16];
    int64_t profile_count;
} header;

void grnn_model_write_counts(const grnn_model *model, grnn_record_writer *writer) {
    grnn_record_write(writer, model->profiles, model->profile_count, sizeof(grnn_profile));
    if (grnn_architecture_of(model)->write)
        grnn_architecture_of(model)->write(model, writer);
}

grnn_status grnn_model_save(const grnn_model *model, const char *path, grnn_error *error) {
    header head = {.profile_count = model->profile_count};
    snprintf(head.architecture, sizeof head.architecture, "%s",
             grnn_architecture_names[model->architecture]);
    snprintf(head.method, sizeof head.method, "%s", model->method);

    GRNN_AUTO(grnn_record_writer) writer = {0};
    GRNN_TRY(grnn_record_create(&writer, &model_file, path, error));
    grnn_record_write(&writer, &head, 1, sizeof head);
    grnn_model_write_counts(model, &writer);
    grnn_record_write(&writer, model->weights, model->layout.floats, sizeof(float));
    grnn_model_parts_write(&model->parts, &writer);
    return grnn_record_commit(&writer, error);
}

static grnn_status read_header(grnn_model *model, grnn_record_reader *reader, grnn_error *error) {
    header head = {0};
    GRNN_TRY(grnn_record_read(reader, &head, 1, sizeof head, error));
    head.architecture[sizeof head.architecture - 1] = head.method[sizeof head.method - 1] = '\0';
    if (head.method[strspn(head.method, "abcdefghijklmnopqrstuvwxyz-")])
        return GRNN_FAIL_DAMAGED(error, reader, "its method is not a name");
    memcpy(model->method, head.method, sizeof model->method);
    model->profile_count = head.profile_count;
    for (int i = 0; grnn_architecture_names[i]; i++)
        if (strcmp(head.architecture, grnn_architecture_names[i]) == 0) {
            model->architecture = i;
            return GRNN_OK;
        }
    return GRNN_FAIL(error, GRNN_CORRUPT, "this build has no architecture \"%s\"",
                     head.architecture);
}

static grnn_status read_profiles(grnn_model *model, grnn_record_reader *reader, grnn_error *error) {
    if (model->profile_count < 1 || model->profile_count > INT32_MAX)
        return GRNN_FAIL_DAMAGED(error, reader, "its count of training graphs is impossible");
    model->profiles =
        grnn_record_read_array(reader, model->profile_count, sizeof(grnn_profile), error);
    if (!model->profiles)
        return error->status;
    for (int64_t i = 0; i < model->profile_count; i++) {
        grnn_profile size = model->profiles[i];
        if (size.nodes < 0 || size.nodes > INT32_MAX || size.edges < 0 ||
            size.edges > size.nodes * (size.nodes - 1) / 2)
            return GRNN_FAIL_DAMAGED(error, reader, "a graph's size is impossible");
    }
    return GRNN_OK;
}

grnn_status grnn_model_read_counts(grnn_model *model, grnn_record_reader *reader,
                                   grnn_error *error) {
    GRNN_TRY(read_profiles(model, reader, error));
    const grnn_architecture *architecture = grnn_architecture_of(model);
    return architecture->read ? architecture->read(model, reader, error) : GRNN_OK;
}

grnn_status grnn_model_load(grnn_model *model, const char *path, grnn_error *error) {
    *model = (grnn_model){0};
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &model_file, path, error));
    GRNN_TRY(read_header(model, &reader, error));
    GRNN_TRY(grnn_model_read_counts(model, &reader, error));
    model->weights = grnn_record_read_array(&reader, model->layout.floats, sizeof(float), error);
    if (!model->weights)
        return error->status;
    GRNN_TRY(grnn_model_parts_read(&model->parts, model->profile_count, &reader, error));
    GRNN_TRY(grnn_record_finish(&reader, error));
    if (!grnn_all_finite(model->weights, model->layout.floats))
        return GRNN_FAIL_DAMAGED(error, &reader, "a weight is not finite");
    return GRNN_OK;
}
