// A thread pool that runs parallel loops. Any thread may start a loop, also from inside another.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct grnn_pool grnn_pool;

// `threads` counts the caller; 0 means one for each core that this process may use.
grnn_status grnn_pool_create(grnn_pool **pool, int threads, grnn_error *error);
void grnn_pool_destroy(grnn_pool *pool);

// A NULL pool has one thread, the caller's, here and below.
int grnn_pool_threads(const grnn_pool *pool);

// `slot` is below grnn_pool_threads() and unique among the bodies of one loop that run at the same
// time: use it to pick scratch memory, and let only `index` decide a result.
typedef void grnn_loop_body(void *context, int64_t index, int slot);

// Runs body for every index below `count`, starting them in order, and returns when all have ended.
void grnn_parallel(grnn_pool *pool, int64_t count, grnn_loop_body *body, void *context);

// The same for bodies that can fail: the first failure is reported and unstarted bodies are
// skipped.
typedef grnn_status grnn_fallible_body(void *context, int64_t index, grnn_error *error);
grnn_status grnn_parallel_try(grnn_pool *pool, int64_t count, grnn_fallible_body *body,
                              void *context, grnn_error *error);
