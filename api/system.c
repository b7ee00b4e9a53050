// Health, and the system's description.
#include "api/request.h"

static grnn_status health(api_request *request, grnn_error *error) {
    return api_send_json(request, MHD_HTTP_OK, json_pack("{ss}", "status", "ok"), error);
}

static grnn_status readiness(api_request *request, grnn_error *error) {
    if (!service_is_ready(request->server->service))
        return GRNN_FAIL(error, API_NOT_READY, "%s",
                         request->server->is_stopping
                             ? "the daemon is stopping"
                             : "the sampler is starting, or loading the pinned models");
    return health(request, error);
}

static grnn_status describe(api_request *request, grnn_error *error) {
    GRNN_AUTO_JSON json_t *system = service_describe(request->server->service);
    return api_send_json(request, MHD_HTTP_OK, api_view_system(request, system), error);
}

const api_route api_system_routes[] = {
    {"GET", "/healthz", API_ANYONE, .handle = health},
    {"GET", "/readyz", API_ANYONE, .handle = readiness},
    {"GET", "/metrics", API_OWNER, .handle = api_serve_metrics},
    {"GET", "/v1/system", API_CONSUMER, .handle = describe},
    {"GET", "/v1/openapi.json", API_CONSUMER, .handle = api_serve_openapi},
    {"GET", "/v1/backup", API_ADMIN, .handle = api_back_up},
    {0},
};
