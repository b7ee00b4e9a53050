// Assertions for the C tests. The first failure says where and why, and ends the program.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

// Pass `&failure` to the call under test.
static grnn_error failure __attribute__((unused));

#define CHECK_THAT(condition, ...)                                                                 \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s: ", __FILE__, __LINE__, __func__);                          \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)
#define CHECK_OK(call) CHECK_THAT((call) == GRNN_OK, "%s: %s", #call, failure.message)
#define CHECK_FAILS(call, status, words)                                                           \
    CHECK_THAT((call) == (status) && strstr(failure.message, words), "%s: \"%s\"", #call,          \
               failure.message)
#define CHECK_NEAR(got, want, tolerance)                                                           \
    CHECK_THAT(fabs((double)(got) - (double)(want)) <= (tolerance), "%s is %.9g, not %.9g", #got,  \
               (double)(got), (double)(want))

// Zeroed memory for the caller to free.
static inline void *checked_calloc(int64_t count, size_t size) {
    void *memory = grnn_allocate(count, size, &failure);
    CHECK(memory);
    return memory;
}
