#pragma once

// One line on standard error.
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);
