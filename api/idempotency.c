// A POST that repeats an Idempotency-Key under the same token gets the first outcome, if that was a
// success.
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "api/request.h"
#include "base/memory.h"

#define HEADER "Idempotency-Key"

// Tells a client's mistake from a repeat; neither spacing nor the order of fields counts.
static grnn_status take_fingerprint(api_request *request, grnn_error *error) {
    const api_route *route = request->route;
    GRNN_AUTO_JSON json_t *parts =
        json_pack("[s s b o* O]", route->path, request->id, api_prefers_async(request),
                  route->fields ? grnn_options_to_json(route->fields, &request->fields) : NULL,
                  request->options);
    GRNN_AUTO_FREE char *text = json_dumps(parts, JSON_COMPACT | JSON_SORT_KEYS);
    if (!text)
        return API_FAIL_MEMORY(error);
    const Bytef *bytes = (const Bytef *)text;
    snprintf(request->fingerprint, sizeof request->fingerprint, "%08lx%08lx-%08x-%jd",
             crc32_z(0, bytes, strlen(text)), adler32_z(1, bytes, strlen(text)), request->checksum,
             route->takes_upload ? request->received : 0);
    return GRNN_OK;
}

grnn_status api_check_key(api_request *request, grnn_error *error) {
    const char *key = api_header(request, HEADER);
    if (!key || strcmp(request->route->method, "POST") != 0)
        return GRNN_OK;
    if (!*key || strlen(key) >= sizeof(grnn_text))
        return GRNN_FAIL_PARAM(error, HEADER, HEADER " must have 1 to %zu bytes",
                               sizeof(grnn_text) - 1);
    const api_request *other;
    LIST_FOREACH(other, &request->server->requests, link) {
        request->is_early = other->is_calling && other->call.key &&
                            strcmp(other->call.key, key) == 0 &&
                            strcmp(other->call.caller.token_id, request->call.caller.token_id) == 0;
        if (request->is_early)
            return API_FAIL(error, API_CONFLICT, HEADER,
                            "a request with this " HEADER " is still running; ask again later");
    }
    GRNN_TRY(take_fingerprint(request, error));
    request->call.key = key;
    request->call.fingerprint = request->fingerprint;
    return service_recall(request->server->service, &request->call, &request->recalled, error);
}
