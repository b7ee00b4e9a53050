#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// Without a limit the file is missing, or says "max".
static int64_t read_limit(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return INT64_MAX;
    char text[32];
    int64_t limit = fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : INT64_MAX;
}

// Cuts `group` down as it climbs. A container may see only the top, which is then its own group.
static int64_t least_above(const char *root, const char *mount, char *group, const char *name) {
    int64_t least = INT64_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/%s", root, mount, group, name);
        int64_t limit = read_limit(path);
        least = GRNN_MIN(least, limit);
    }
    return least;
}

// A line is "NUMBER:CONTROLLERS:GROUP", with no controllers in version 2.
static int64_t limit_of_line(const char *root, char *line) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *group = strsep(&line, "\n");
    if (group && !*controllers)
        return least_above(root, "", group, "memory.max");
    if (group && strcmp(controllers, "memory") == 0)
        return least_above(root, "/memory", group, "memory.limit_in_bytes");
    return INT64_MAX;
}

int64_t grnn_cgroup_memory_limit(const char *root) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups)
        return INT64_MAX;
    int64_t least = INT64_MAX;
    while (fgets(line, sizeof line, groups)) {
        int64_t limit = limit_of_line(root, line);
        least = GRNN_MIN(least, limit);
    }
    fclose(groups);
    return least;
}
