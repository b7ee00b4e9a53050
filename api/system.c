// Health, the system's description, and metrics.
#include <stdio.h>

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

static void declare(FILE *stream, const char *name, const char *type, const char *help) {
    fprintf(stream, "# HELP graphrnnd_%s %s\n# TYPE graphrnnd_%s %s\n", name, help, name, type);
}

static void write_gauges(FILE *stream, const json_t *counts, const char *name, const char *label,
                         const char *const *values, const char *help) {
    declare(stream, name, "gauge", help);
    for (; *values; values++)
        fprintf(stream, "graphrnnd_%s{%s=\"%s\"} %jd\n", name, label, *values,
                member_integer(json_object_get(counts, name), *values));
}

static void write_metrics(FILE *stream, const api_server *server, const json_t *counts) {
    static const char *const kinds[] = {"dataset", "job",   "model", "sample",
                                        "report",  "token", NULL};
    static const char *const statuses[] = {"queued", "running",   "succeeded",
                                           "failed", "cancelled", NULL};
    declare(stream, "replies_total", "counter", "HTTP replies by class of status.");
    for (int digit = 2; digit <= 5; digit++)
        fprintf(stream, "graphrnnd_replies_total{status=\"%dxx\"} %jd\n", digit,
                server->replies[digit]);
    write_gauges(stream, counts, "items", "kind", kinds, "Stored items.");
    write_gauges(stream, counts, "jobs", "status", statuses, "Stored jobs.");
    declare(stream, "worker_crashes_total", "counter", "Workers that died or had to be killed.");
    fprintf(stream, "graphrnnd_worker_crashes_total %jd\n",
            member_integer(counts, "worker_crashes"));
    declare(stream, "resident_bytes", "gauge", "Memory held by loaded models.");
    fprintf(stream, "graphrnnd_resident_bytes %jd\n", member_integer(counts, "resident_bytes"));
}

static grnn_status metrics(api_request *request, grnn_error *error) {
    GRNN_AUTO_JSON json_t *counts = NULL;
    GRNN_TRY(service_count(request->server->service, &counts, error));
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return API_FAIL_MEMORY(error);
    write_metrics(stream, request->server, counts);
    fclose(stream);
    return api_send_text(request, MHD_HTTP_OK, "text/plain; version=0.0.4", text, error);
}

const api_route api_system_routes[] = {
    {"GET", "/healthz", API_ANYONE, .handle = health},
    {"GET", "/readyz", API_ANYONE, .handle = readiness},
    {"GET", "/metrics", API_OWNER, .handle = metrics},
    {"GET", "/v1/system", API_CONSUMER, .handle = describe},
    {"GET", "/v1/openapi.json", API_CONSUMER, .handle = api_serve_openapi},
    {0},
};
