// Counts replies, and serves Prometheus text. A route is named by its pattern, here and in the log:
// a path or a query could hold anything, a token included.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/request.h"
#include "base/memory.h"

static const double bucket_seconds[API_DURATION_BUCKETS] = {
    0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300, INFINITY};

// The members of service_count. One with a label is an object, whose missing values are 0.
static const struct {
    const char *name, *help, *label;
    const char *const *values;
} measures[] = {
    {"items", "Stored items.", "kind",
     NAMES("dataset", "job", "model", "sample", "report", "token")},
    {"jobs", "Stored jobs.", "status",
     NAMES("queued", "running", "succeeded", "failed", "cancelled")},
    {"ready", .help = "1 if the sampler is up, with the pinned models."},
    {"connections", .help = "Open connections."},
    {"workers", .help = "Worker processes."},
    {"worker_crashes_total", .help = "Workers that died or had to be killed."},
    {"resident_bytes", .help = "Memory held by loaded models."},
    {"sampled_graphs_total", .help = "Graphs drawn."},
    {"sampled_edges_total", .help = "Edges drawn."},
    {"sample_commits_total", .help = "Groups of samples stored with one sync."},
    {"quota_refusals_total", .help = "Requests refused by a token's quota."},
    {"backups_total", .help = "Backups sent to their end."},
    {"disk_free_bytes", .help = "Room on the state directory's file system."},
    {"database_bytes", .help = "The database's size."},
    {"wal_bytes", .help = "The size of the database's write-ahead log."},
    {"memory_bytes", .help = "The daemon's resident size, without its workers."},
    {"processor_seconds_total", .help = "The daemon's processor time, without its workers."},
    {"start_time_seconds", .help = "When the daemon started, in Unix time."},
};

static api_tally *tally_of(api_server *server, const api_route *route) {
    api_tally *tally;
    SLIST_FOREACH(tally, &server->tallies, link) {
        if (tally->route == route)
            return tally;
    }
    if ((tally = calloc(1, sizeof *tally))) {
        tally->route = route;
        SLIST_INSERT_HEAD(&server->tallies, tally, link);
    }
    return tally;
}

void api_note_reply(const api_request *request, unsigned status) {
    const api_route *route = request->route;
    double seconds = (double)(uv_hrtime() - request->began_at) / 1e9;
    request->server->replies[status / 100]++;
    api_tally *tally = tally_of(request->server, route);
    if (tally) {
        int bucket = 0;
        while (seconds > bucket_seconds[bucket])
            bucket++;
        tally->replies[bucket]++;
        tally->seconds += seconds;
    }
    if (request->server->settings->log_requests)
        service_log_reply(json_pack("{ss? ss? si sf ss?}", "method", route ? route->method : NULL,
                                    "route", route ? route->path : NULL, "status", status,
                                    "seconds", seconds, "token_id",
                                    api_given(request->call.caller.token_id)));
}

static void declare(FILE *stream, const char *name, const char *type, const char *help) {
    fprintf(stream, "# HELP graphrnnd_%s %s\n# TYPE graphrnnd_%s %s\n", name, help, name, type);
}

static void write_tally(FILE *stream, const api_tally *tally) {
    char labels[128];
    snprintf(labels, sizeof labels, "method=\"%s\",route=\"%s\"",
             tally->route ? tally->route->method : "", tally->route ? tally->route->path : "");
    int64_t count = 0;
    for (int i = 0; i < API_DURATION_BUCKETS; i++) {
        char bound[16] = "+Inf";
        if (isfinite(bucket_seconds[i]))
            snprintf(bound, sizeof bound, "%g", bucket_seconds[i]);
        count += tally->replies[i];
        fprintf(stream, "graphrnnd_reply_seconds_bucket{%s,le=\"%s\"} %jd\n", labels, bound, count);
    }
    fprintf(stream, "graphrnnd_reply_seconds_sum{%s} %f\n", labels, tally->seconds);
    fprintf(stream, "graphrnnd_reply_seconds_count{%s} %jd\n", labels, count);
}

static void write_replies(FILE *stream, const api_server *server) {
    declare(stream, "replies_total", "counter", "HTTP replies by class of status.");
    for (int digit = 2; digit <= 5; digit++)
        fprintf(stream, "graphrnnd_replies_total{status=\"%dxx\"} %jd\n", digit,
                server->replies[digit]);
    declare(stream, "reply_seconds", "histogram", "From a request's headers to its reply's.");
    const api_tally *tally;
    SLIST_FOREACH(tally, &server->tallies, link) {
        write_tally(stream, tally);
    }
}

static void write_measures(FILE *stream, const json_t *counts) {
    for (int i = 0; i < GRNN_COUNT(measures); i++) {
        const char *name = measures[i].name;
        declare(stream, name, strstr(name, "_total") ? "counter" : "gauge", measures[i].help);
        if (!measures[i].label)
            fprintf(stream, "graphrnnd_%s %.15g\n", name, member_real(counts, name));
        for (const char *const *value = measures[i].values; value && *value; value++)
            fprintf(stream, "graphrnnd_%s{%s=\"%s\"} %jd\n", name, measures[i].label, *value,
                    member_integer(json_object_get(counts, name), *value));
    }
}

grnn_status api_serve_metrics(api_request *request, grnn_error *error) {
    api_server *server = request->server;
    GRNN_AUTO_JSON json_t *counts = NULL;
    GRNN_TRY(service_count(server->service, &counts, error));
    const union MHD_DaemonInfo *http =
        MHD_get_daemon_info(server->http, MHD_DAEMON_INFO_CURRENT_CONNECTIONS);
    json_object_set_new(counts, "connections", json_integer(http->num_connections));
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return API_FAIL_MEMORY(error);
    write_replies(stream, server);
    write_measures(stream, counts);
    fclose(stream);
    return api_send_text(request, MHD_HTTP_OK, "text/plain; version=0.0.4", text, error);
}
