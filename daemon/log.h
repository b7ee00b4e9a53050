// The daemon's log: one line an event, on standard error.
#pragma once

#include <jansson.h>
#include <syslog.h>

typedef enum { LOG_AS_AUTO, LOG_AS_TEXT, LOG_AS_JSON, LOG_AS_JOURNAL } log_format;
extern const char *const log_format_names[]; // ends with NULL

// Lines are text until this is called. Auto is the journal's format if that is where they go.
void log_set_format(log_format format);

// `priority` is one of syslog's. `fields`, which may be NULL, join a line of JSON and follow any
// other as name=value. Takes the reference.
__attribute__((format(printf, 3, 4))) void log_event(int priority, json_t *fields,
                                                     const char *format, ...);

#define log_line(...) log_event(LOG_INFO, NULL, __VA_ARGS__)
#define log_warning(...) log_event(LOG_WARNING, NULL, __VA_ARGS__)
#define log_error(...) log_event(LOG_ERR, NULL, __VA_ARGS__)
