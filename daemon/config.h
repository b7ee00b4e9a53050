// The daemon's options, from a config file and the command line.
#pragma once

#include "api/server.h"
#include "base/options.h"
#include "compute/backend.h"
#include "daemon/log.h"

typedef struct {
    grnn_text config, state_dir, tls_certificate, tls_key, launcher, restore;
    api_settings api;
    grnn_device device;
    log_format log_format;
    int64_t threads, resident_bytes;
    int64_t max_unpacked_bytes, max_edges, max_queued_jobs;
    int64_t import_workers, sampling_jobs, launched_jobs, worker_retries, training_niceness;
    double checkpoint_seconds, stall_seconds, silence_seconds, stop_seconds;
    double sample_retention_days;
    service_quotas quotas; // of the tokens that have none of their own
    bool help, version;
} daemon_config;

// The command line overrides the file.
grnn_status config_read(daemon_config *config, int argc, char **argv, grnn_error *error);
// Reads the TLS files into `api`. Their paths may be relative, so call it before leaving the
// folder.
grnn_status config_read_tls(daemon_config *config, grnn_error *error);
void config_free(daemon_config *config);

void config_print_help(void);

// A new object of the options whose names begin with "max_", without that prefix.
json_t *config_limits(const daemon_config *config);
