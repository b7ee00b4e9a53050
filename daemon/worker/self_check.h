// Guards against a GPU, driver or build that computes wrongly.
#pragma once

#include "compute/backend.h"

// Runs every operation on both backends, on small fixed inputs. A difference beyond rounding fails
// as GRNN_DEVICE, and says where it is.
grnn_status worker_self_check(grnn_backend *suspect, grnn_backend *trusted, grnn_error *error);
