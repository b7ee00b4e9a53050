#include "compute/backend.h"

#include <stddef.h>

const char *const grnn_device_names[] = {"auto", "cpu", "cuda", NULL};
