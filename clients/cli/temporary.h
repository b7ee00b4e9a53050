// A daemon for one command, on a free loopback port. A keeper process ends it and removes its state
// as soon as this process lets go, which it does even by being killed.
#pragma once

#include <sys/types.h>

#include "clients/cli/http.h"

typedef struct {
    pid_t keeper;
    int lifeline; // the keeper waits for this to close
} cli_temporary;

// Runs the graphrnnd beside this program, with its state under $TMPDIR, and opens `client` on it.
// `threads` may be 0.
grnn_status cli_temporary_start(cli_temporary *daemon, int64_t threads, cli_client *client,
                                grnn_error *error);

// Returns once the state is gone.
void cli_temporary_free(cli_temporary *daemon);
