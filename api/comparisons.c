#include "api/request.h"

static const grnn_option fields[] = {
    {API_FIELD(reference_dataset_id, TEXT), .help = "The real graphs. Required."},
    {API_FIELD(dataset_id, TEXT), .help = "The graphs to score. Required."},
    API_KERNEL_FIELD,
    {0},
};

static grnn_status compare(api_request *request, grnn_error *error) {
    (void)error;
    return api_call(request, service_compare, grnn_options_to_json(fields, &request->fields),
                    MHD_HTTP_OK, api_reply_answer);
}

const api_route api_comparison_routes[] = {
    {"POST", "/v1/comparisons", API_OWNER, compare, .fields = fields},
    {0},
};
