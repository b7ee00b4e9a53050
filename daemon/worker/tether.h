// Ties a worker to a daemon that is not its parent, and may be on another machine, by the standard
// streams alone. docs/worker.md has the protocol.
#pragma once

#include <jansson.h>

// Announces the worker, reads its task, and starts a thread that gives a heartbeat every `seconds`
// and obeys the rest of the input. A new reference, or NULL if there is no task to run.
json_t *worker_tether(double seconds);
