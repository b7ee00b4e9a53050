#include "api/request.h"

static grnn_status compare(api_request *request, grnn_error *error) {
    (void)error;
    return api_call(request, service_compare,
                    grnn_options_to_json(api_comparison_fields, &request->fields), MHD_HTTP_OK,
                    api_reply_answer);
}

const api_route api_comparison_routes[] = {
    {"POST", "/v1/comparisons", API_OWNER, compare, .fields = api_comparison_fields},
    {0},
};
