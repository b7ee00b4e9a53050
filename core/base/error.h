// How calls fail: they return a status and fill an error that the caller owns.
#pragma once

#include <stdint.h>

typedef enum {
    GRNN_OK,
    GRNN_INVALID,     // a request field is wrong; `param` names it
    GRNN_BAD_DATA,    // a user's file cannot be used; `line` says where, if one line is to blame
    GRNN_TOO_LARGE,   // past a configured limit
    GRNN_CORRUPT,     // a file of ours is damaged, or of another version
    GRNN_NO_MEMORY,   // on the host or the device
    GRNN_NO_SPACE,    // the disk or the quota is full
    GRNN_IO,          // any other failed system call
    GRNN_DEVICE,      // the GPU is missing or has faulted
    GRNN_DIVERGED,    // the loss is no longer finite
    GRNN_INTERRUPTED, // asked to stop
    GRNN_STATUS_COUNT,
} grnn_status;

typedef struct {
    grnn_status status;
    int64_t line;      // from 1; 0 for none
    char param[64];    // empty for none
    char message[512]; // valid UTF-8 without control characters, whatever it quotes
} grnn_error;

// The public name of a status, such as "bad_data".
const char *grnn_status_name(grnn_status status);

__attribute__((format(printf, 5, 6))) void grnn_error_set(grnn_error *error, grnn_status status,
                                                          const char *param, int64_t line,
                                                          const char *format, ...);

// Fails with "cannot <action>: <errno's text>". Messages reach clients, so they name no path.
void grnn_error_from_errno(grnn_error *error, const char *action);

// Each fills `error` and evaluates to its status: `return GRNN_FAIL(error, ...)`.
#define GRNN_FAIL(error, status, ...) (grnn_error_set(error, status, "", 0, __VA_ARGS__), status)
#define GRNN_FAIL_PARAM(error, param, ...)                                                         \
    (grnn_error_set(error, GRNN_INVALID, param, 0, __VA_ARGS__), GRNN_INVALID)
#define GRNN_FAIL_LINE(error, line, ...)                                                           \
    (grnn_error_set(error, GRNN_BAD_DATA, "", line, __VA_ARGS__), GRNN_BAD_DATA)
#define GRNN_FAIL_ERRNO(error, action)                                                             \
    (grnn_error_from_errno(error, action),                                                         \
     (error)->status == GRNN_NO_SPACE ? GRNN_NO_SPACE : GRNN_IO)

// Returns from the calling function unless `call` succeeds.
#define GRNN_TRY(call)                                                                             \
    do {                                                                                           \
        grnn_status tried_ = (call);                                                               \
        if (tried_ != GRNN_OK)                                                                     \
            return tried_;                                                                         \
    } while (0)
