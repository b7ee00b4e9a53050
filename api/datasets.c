#include "api/request.h"
#include "formats/import_options.h"
#include "graph/families.h"

static const grnn_option upload_fields[] = {
    {API_FIELD(name, TEXT), .help = "The file's name, which helps to tell its format."},
    {0},
};

// Replaces the query's strings with checked values.
static grnn_status check_upload(api_request *request, grnn_error *error) {
    grnn_import_options options;
    grnn_options_reset(grnn_import_option_table, &options);
    const char *name;
    json_t *text;
    json_object_foreach(request->options, name, text) {
        GRNN_TRY(grnn_options_set_text(grnn_import_option_table, name, json_string_value(text),
                                       &options, error));
    }
    json_decref(request->options);
    request->options = grnn_options_to_json(grnn_import_option_table, &options);
    return grnn_import_options_check(&options, error);
}

static grnn_status upload(api_request *request, grnn_error *error) {
    (void)error;
    json_t *arguments =
        json_pack("{ss sO}", "name", request->fields.name, "options", request->options);
    return api_call(request, service_import_dataset, arguments, MHD_HTTP_CREATED, api_reply_answer);
}

static grnn_status generate(api_request *request, grnn_error *error) {
    grnn_family_options options;
    GRNN_TRY(grnn_family_options_parse(request->options, &options, error));
    GRNN_TRY(api_fix_seed(request, options.seed, error));
    json_object_set_new(request->options, "family", json_string(grnn_family_names[options.family]));
    return api_call(request, service_generate_dataset,
                    json_pack("{sO}", "options", request->options), MHD_HTTP_CREATED,
                    api_reply_answer);
}

const api_route api_dataset_routes[] = {
    {"GET", "/v1/datasets", api_list, "dataset", .fields = api_list_fields},
    {"POST", "/v1/datasets", upload, .takes_upload = true, .fields = upload_fields,
     .options = grnn_import_option_table, .check = check_upload},
    {"POST", "/v1/datasets/generate", generate, .options = grnn_family_option_table},
    {"GET", "/v1/datasets/{id}", api_show, .kind = "dataset"},
    {"DELETE", "/v1/datasets/{id}", api_delete, "dataset", .fields = api_delete_fields},
    {"GET", "/v1/datasets/{id}/graphs", api_download_graphs, "dataset",
     .fields = api_download_fields},
    {0},
};
