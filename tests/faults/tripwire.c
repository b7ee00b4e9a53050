// Preloaded, this counts a process's changes to the disk, and trips just before the one numbered
// TRIPWIRE_STEP, from 1. That kills the process, or with TRIPWIRE_ERRNO fails that one call.
// With TRIPWIRE_ARMED it counts only while that file exists, and removes it as it trips. With
// TRIPWIRE_CALLS it counts only the functions whose names hold that text. With TRIPWIRE_STALL
// tripping creates that file instead, and the call goes ahead once it has been removed.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long steps;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

// Its children run free.
__attribute__((constructor)) static void stay_in_this_process(void) {
    unsetenv("LD_PRELOAD");
}

static void stall(const char *path) {
    close(creat(path, 0600));
    while (access(path, F_OK) == 0)
        usleep(1000);
}

static bool trips(const char *call) {
    const char *armed = getenv("TRIPWIRE_ARMED"), *calls = getenv("TRIPWIRE_CALLS");
    if ((armed && access(armed, F_OK) != 0) || (calls && !strstr(call, calls)) ||
        ++steps != setting("TRIPWIRE_STEP"))
        return false;
    if (armed)
        unlinkat(AT_FDCWD, armed, 0); // which is not counted
    const char *stalled = getenv("TRIPWIRE_STALL");
    if (stalled) {
        stall(stalled);
        return false;
    }
    if (!(errno = (int)setting("TRIPWIRE_ERRNO")))
        raise(SIGKILL);
    return true;
}

#define PASS_ON(name, ...)                                                                         \
    (trips(#name) ? -1 : ((typeof(name) *)dlsym(RTLD_NEXT, #name))(__VA_ARGS__))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
    return PASS_ON(pwrite64, file, bytes, count, offset);
}

int ftruncate64(int file, off64_t size) {
    return PASS_ON(ftruncate64, file, size);
}

int fsync(int file) {
    return PASS_ON(fsync, file);
}

int fdatasync(int file) {
    return PASS_ON(fdatasync, file);
}

int mkdir(const char *path, mode_t mode) {
    return PASS_ON(mkdir, path, mode);
}

int rename(const char *from, const char *to) {
    return PASS_ON(rename, from, to);
}

int unlink(const char *path) {
    return PASS_ON(unlink, path);
}

int remove(const char *path) {
    return PASS_ON(remove, path);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
