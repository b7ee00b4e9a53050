// The HTTP server, on the caller's loop.
#pragma once

#include <uv.h>

#include "api/service.h"
#include "base/options.h"

typedef struct {
    grnn_text listen, allowed_hosts, allowed_origins;
    int64_t max_upload_bytes, max_json_bytes, max_connections, client_seconds;
    bool log_requests;
    int listener;                    // a socket to use in place of `listen`, or -1
    char *certificate_pem, *key_pem; // NULL without TLS
} api_settings;

typedef struct api_server api_server;

// Borrows `settings`.
grnn_status api_start(api_server **started, uv_loop_t *loop, service_state *service,
                      const api_settings *settings, grnn_error *error);

// As "http://host:port", with the port that was bound.
const char *api_address(const api_server *server);

// Has those who watch the job, or with NULL any job, look again on a later turn of the loop.
void api_job_changed(api_server *server, const char *id);

// Three steps to stop: refuse new requests and end waits; once every service call is done, close
// the connections; once the loop has closed its handles, free the server, which may be NULL.
void api_wind_down(api_server *server);
void api_stop(api_server *server);
void api_free(api_server *server);
