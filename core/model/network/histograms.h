// A list of histograms over the bins of graph/bins.h.
#pragma once

#include "base/random.h"
#include "base/record.h"
#include "graph/bins.h"

typedef struct {
    int32_t owner, bin, nodes;
} grnn_bin_cell;

typedef struct {
    int64_t count;
    grnn_bin_cell *cells; // the non-empty ones, by owner and then by bin
    int64_t *first;       // [owners + 1]
} grnn_histograms;

// Takes `cells`, which may be in any order and repeat.
grnn_status grnn_histograms_create(grnn_histograms *histograms, grnn_bin_cell *cells, int64_t count,
                                   int64_t owners, grnn_error *error);
void grnn_histograms_free(grnn_histograms *histograms);
void grnn_histograms_write(const grnn_histograms *histograms, grnn_record_writer *writer);
// No histogram may count more than `nodes`, nor have a bin that starts there or higher.
grnn_status grnn_histograms_read(grnn_histograms *histograms, int64_t owners, int64_t nodes,
                                 grnn_record_reader *reader, grnn_error *error);

int64_t grnn_histograms_total(const grnn_histograms *histograms, int64_t owner);

// Reads `count` bins off a histogram at even steps, in ascending order. An empty one gives zeros.
void grnn_histograms_deal(const grnn_histograms *histograms, int64_t owner, int32_t *bins,
                          int64_t count, grnn_random *random);

// A count in the bin. Smaller ones are likelier, as they are in a heavy tail.
int32_t grnn_bin_draw(int32_t bin, grnn_random *random);
