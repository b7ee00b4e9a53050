// Speaks to systemd. Without it, each call does nothing.
#pragma once

#include <uv.h>

#include "base/error.h"

// The listening socket that was handed over, or -1. Call it before any worker starts.
grnn_status supervisor_take_listener(int *listener, grnn_error *error);

// Feeds the watchdog from `timer` from now on, so that a loop that hangs gets the daemon restarted.
void supervisor_ready(uv_loop_t *loop, uv_timer_t *timer, const char *status);

// Asks for as long as the workers may take.
void supervisor_stopping(double seconds);
