// A command line, read through an option table: `--long-name VALUE` or `--long-name=VALUE` sets the
// option long_name, and a flag needs no value.
#pragma once

#include <stdio.h>

#include "base/options.h"

// Sets what is given, and leaves the rest of `values` as it is. At most one argument may be no
// option; it goes to `operand`, or fails if that is NULL.
grnn_status grnn_options_parse_arguments(const grnn_option *table, int argc, char **argv,
                                         void *values, const char **operand, grnn_error *error);

// Lists each option with its help and its default.
void grnn_options_write_help(const grnn_option *table, FILE *stream);
