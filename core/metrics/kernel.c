#include "metrics/kernel.h"

#include <stddef.h>

const char *const grnn_kernel_names[GRNN_KERNEL_COUNT + 1] = {"gran", "graphrnn", "rbf", NULL};
