#include "daemon/quotas.h"

#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "daemon/service.h"

enum {
    MINUTE = 60,
    DAY = 86400,
};

// The token's own, else the configured one, which spares admins. 0 is no quota.
#define QUOTA(service, caller, name)                                                               \
    ((caller)->quotas.name || (caller)->role == API_ADMIN ? (caller)->quotas.name                  \
                                                          : (service)->config->quotas.name)

// `allowances` has, for each token, the time at which its allowance will be full again.
static double seconds_to_refill(const json_t *allowances, const service_caller *caller) {
    return fmax(member_real(allowances, caller->token_id) - grnn_seconds(), 0);
}

static void spend(json_t *allowances, const service_caller *caller, double seconds) {
    double full_at = grnn_seconds() + seconds_to_refill(allowances, caller) + seconds;
    json_object_set_new(allowances, caller->token_id, json_real(full_at));
}

static grnn_status refuse(service_state *service, service_call *call, const char *name,
                          int64_t quota, double seconds, grnn_error *error) {
    service->totals.quota_refusals++;
    call->retry_seconds = (int64_t)ceil(seconds);
    return GRNN_FAIL(error, API_OVER_QUOTA, "the token has used its %s of %jd", name, quota);
}

grnn_status service_admit(service_state *service, service_call *call, grnn_error *error) {
    int64_t quota = QUOTA(service, &call->caller, requests_per_minute);
    if (!quota)
        return GRNN_OK;
    double cost = (double)MINUTE / (double)quota;
    double wait = seconds_to_refill(service->request_allowances, &call->caller) + cost - MINUTE;
    if (wait > 0)
        return refuse(service, call, "requests_per_minute", quota, wait, error);
    spend(service->request_allowances, &call->caller, cost);
    return GRNN_OK;
}

int64_t quota_most_edges(const service_state *service, const service_caller *caller) {
    int64_t quota = QUOTA(service, caller, edges_per_day);
    return quota ? GRNN_MIN(quota, service->config->max_edges) : service->config->max_edges;
}

grnn_status quota_check_edges(service_state *service, service_call *call, grnn_error *error) {
    double wait = seconds_to_refill(service->edge_allowances, &call->caller) - DAY;
    if (wait <= 0)
        return GRNN_OK;
    return refuse(service, call, "edges_per_day", QUOTA(service, &call->caller, edges_per_day),
                  wait, error);
}

void quota_charge_edges(service_state *service, const service_caller *caller, int64_t edges) {
    int64_t quota = QUOTA(service, caller, edges_per_day);
    if (quota)
        spend(service->edge_allowances, caller, DAY * (double)edges / (double)quota);
}

grnn_status quota_check_jobs(service_state *service, service_call *call, grnn_error *error) {
    int64_t quota = QUOTA(service, &call->caller, active_jobs);
    if (!quota)
        return GRNN_OK;
    GRNN_AUTO_JSON json_t *rows = NULL;
    GRNN_TRY(database_run(service->database, &rows, error,
                          "SELECT count(*) FROM items "
                          "WHERE status IN ('queued', 'running') AND reader = ?",
                          call->caller.token_id));
    if (json_integer_value(json_array_get(rows, 0)) < quota)
        return GRNN_OK;
    return refuse(service, call, "active_jobs", quota, 0, error);
}
