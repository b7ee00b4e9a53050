#include "clients/cli/progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

enum { BAR_WIDTH = 30, LOG_SECONDS = 30 };

#define ERASE_LINE "\r\033[K"

static int write_time(char *text, size_t size, double seconds, const char *suffix) {
    int whole = (int)fmin(seconds, 1e8);
    return snprintf(text, size, " %d:%02d%s", whole / 60, whole % 60, suffix);
}

void cli_progress_show(cli_progress *progress, const char *activity, double fraction,
                       double seconds_left) {
    double now = grnn_seconds();
    bool is_terminal = isatty(STDERR_FILENO);
    if (progress->started == 0)
        progress->started = now, progress->shown = is_terminal ? 0 : now;
    if (progress->is_quiet || now - progress->shown < (is_terminal ? 0.1 : LOG_SECONDS))
        return;
    progress->shown = now;
    char line[160];
    int used = snprintf(line, sizeof line, "%-11.40s", activity);
    if (fraction >= 0) {
        int filled = (int)(fmin(fraction, 1) * BAR_WIDTH);
        used += snprintf(line + used, sizeof line - used, " [%.*s%*s] %3.0f%%", filled,
                         "##############################", BAR_WIDTH - filled, "",
                         floor(100 * fmin(fraction, 1)));
    }
    used += write_time(line + used, sizeof line - used, now - progress->started, "");
    if (seconds_left >= 0)
        used += write_time(line + used, sizeof line - used, seconds_left, " left");
    // A line that wrapped could not be erased.
    struct winsize window;
    if (is_terminal && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        used = GRNN_MIN(used, window.ws_col - 1);
    fprintf(stderr, is_terminal ? ERASE_LINE "%.*s" : "%.*s\n", used, line);
    progress->is_drawn = is_terminal;
}

static void erase(cli_progress *progress) {
    if (progress->is_drawn)
        fputs(ERASE_LINE, stderr);
    progress->is_drawn = false;
}

void cli_progress_clear(cli_progress *progress) {
    erase(progress);
    progress->started = 0;
}

void cli_progress_note(cli_progress *progress, const char *format, ...) {
    if (progress->is_quiet)
        return;
    erase(progress);
    fputs("graphrnn: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}
