// Lets the pages of `allowed_origins` call the API. A token is never a cookie, so a page has only
// the access of one that it holds.
#include "api/request.h"

static grnn_status permit(api_request *request, grnn_error *error) {
    struct MHD_Response *response = MHD_create_response_from_buffer(0, "", MHD_RESPMEM_PERSISTENT);
    if (!response)
        return API_FAIL_MEMORY(error);
    MHD_add_response_header(response, "Access-Control-Allow-Methods", "GET, POST, DELETE");
    MHD_add_response_header(response, "Access-Control-Allow-Headers",
                            "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Prefer");
    MHD_add_response_header(response, "Access-Control-Max-Age", "7200");
    return api_send(request, MHD_HTTP_NO_CONTENT, "text/plain", response, error);
}

const api_route *api_preflight_route(const api_request *request, const char *method) {
    static const api_route preflight = {"OPTIONS", "*", API_ANYONE, .handle = permit};
    bool is_asking = strcmp(method, preflight.method) == 0 && api_allowed_origin(request) &&
                     api_header(request, "Access-Control-Request-Method");
    return is_asking ? &preflight : NULL;
}

void api_add_cors_headers(const api_request *request, struct MHD_Response *response) {
    const char *origin = api_allowed_origin(request);
    if (!origin)
        return;
    MHD_add_response_header(response, "Access-Control-Allow-Origin", origin);
    MHD_add_response_header(response, "Access-Control-Expose-Headers",
                            "Content-Disposition, Idempotent-Replayed, Location, Retry-After");
    MHD_add_response_header(response, "Vary", "Origin");
}
