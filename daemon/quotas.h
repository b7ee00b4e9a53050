// What one token may use. An allowance refills evenly, holds a period's worth at most, and is full
// after a restart. A refusal is API_OVER_QUOTA, and sets the call's `retry_seconds`.
#pragma once

#include "api/service.h"

// The most edges that one sample of this caller's may have.
int64_t quota_most_edges(const service_state *service, const service_caller *caller);

// A sample's size is known only once it is drawn, so the last one may overdraw the allowance.
grnn_status quota_check_edges(service_state *service, service_call *call, grnn_error *error);
void quota_charge_edges(service_state *service, const service_caller *caller, int64_t edges);

grnn_status quota_check_jobs(service_state *service, service_call *call, grnn_error *error);
