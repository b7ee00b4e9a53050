// Deletes samples that are older than `sample_retention_days`, if that is set.
#pragma once

#include "api/service.h"

void retention_start(service_state *service);
