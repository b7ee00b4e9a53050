// The figures of /metrics.
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "daemon/service.h"
#include "daemon/store/state.h"

static int64_t size_of(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? file.st_size : 0;
}

static json_t *measure_machine(void) {
    struct statvfs disk = {0};
    size_t memory = 0;
    struct timespec used = {0};
    statvfs(".", &disk);
    uv_resident_set_memory(&memory);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    uint64_t free_bytes = disk.f_bavail * disk.f_frsize;
    return json_pack("{sI sI sI sI sf}", "disk_free_bytes", free_bytes, "database_bytes",
                     size_of(DATABASE_FILE), "wal_bytes", size_of(DATABASE_FILE "-wal"),
                     "memory_bytes", memory, "processor_seconds_total",
                     (double)used.tv_sec + (double)used.tv_nsec / 1e9);
}

static json_t *measure_work(const service_state *service) {
    const service_totals *totals = &service->totals;
    return json_pack("{si si sI sI sI sI sI sI sI sI}", "ready", service_is_ready(service),
                     "workers", service->workers.children, "worker_crashes_total",
                     service->workers.crashes, "resident_bytes",
                     member_integer(service->residency.system, "resident_bytes"),
                     "sampled_graphs_total", totals->sampled_graphs, "sampled_edges_total",
                     totals->sampled_edges, "sample_commits_total", totals->sample_commits,
                     "quota_refusals_total", totals->quota_refusals, "backups_total",
                     totals->backups, "start_time_seconds", totals->since);
}

grnn_status service_count(service_state *service, json_t **counts, grnn_error *error) {
    GRNN_AUTO_JSON json_t *rows = NULL;
    GRNN_TRY(database_run(
        service->database, &rows, error,
        "SELECT json_object("
        "  'items', (SELECT json_group_object(kind, count) FROM item_counts),"
        "  'jobs', (SELECT json_group_object(status, n) FROM (SELECT status, count(*) AS n "
        "           FROM items WHERE status IS NOT NULL GROUP BY status)))"));
    *counts = json_incref(json_array_get(rows, 0));
    json_object_update_new(*counts, measure_machine());
    json_object_update_new(*counts, measure_work(service));
    return GRNN_OK;
}
