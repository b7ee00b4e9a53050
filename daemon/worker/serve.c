// A long-lived worker. Its lanes take turns reading a request, so that a large sample does not hold
// up the small ones behind it.
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "worker.h"

enum { LANES = 8 };

static void *run_lane(void *process) {
    GRNN_AUTO(worker_lane) lane = {0};
    GRNN_AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        GRNN_AUTO_JSON json_t *request = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
        worker_run(process, &lane, request);
    }
    return NULL;
}

grnn_status worker_serve(worker *process, grnn_error *error) {
    pthread_t lanes[LANES];
    int count = 0;
    while (count < LANES && !(errno = pthread_create(&lanes[count], NULL, run_lane, process)))
        count++;
    if (count == 0)
        return GRNN_FAIL_ERRNO(error, "start a thread");
    for (int i = 0; i < count; i++)
        pthread_join(lanes[i], NULL);
    return GRNN_OK;
}
