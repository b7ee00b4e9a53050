// The limit that a container, a systemd unit or a Slurm job puts on this process.
#pragma once

#include <stdint.h>

// The least memory limit of the process's control groups and their ancestors, in either version of
// the hierarchy; INT64_MAX if there is none. /proc and /sys are looked for under `root`, which is
// "" outside tests. Reads a few small files.
int64_t grnn_cgroup_memory_limit(const char *root);
