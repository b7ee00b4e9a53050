#include "model/network/histograms.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static int compare_cells(const void *a, const void *b) {
    const grnn_bin_cell *first = a, *second = b;
    return first->owner != second->owner ? first->owner - second->owner : first->bin - second->bin;
}

grnn_status grnn_histograms_create(grnn_histograms *histograms, grnn_bin_cell *cells, int64_t count,
                                   int64_t owners, grnn_error *error) {
    *histograms = (grnn_histograms){.cells = cells};
    GRNN_ALLOCATE(histograms->first, owners + 1, error);
    qsort(cells, count, sizeof *cells, compare_cells);
    for (int64_t i = 0; i < count; i++) {
        if (i > 0 && compare_cells(&cells[i], &cells[histograms->count - 1]) == 0) {
            cells[histograms->count - 1].nodes += cells[i].nodes;
        } else {
            histograms->first[cells[i].owner + 1]++;
            cells[histograms->count++] = cells[i];
        }
    }
    for (int64_t owner = 0; owner < owners; owner++)
        histograms->first[owner + 1] += histograms->first[owner];
    return GRNN_OK;
}

void grnn_histograms_free(grnn_histograms *histograms) {
    free(histograms->cells);
    free(histograms->first);
}

void grnn_histograms_write(const grnn_histograms *histograms, grnn_record_writer *writer) {
    grnn_record_write(writer, &histograms->count, 1, sizeof histograms->count);
    grnn_record_write(writer, histograms->cells, histograms->count, sizeof(grnn_bin_cell));
}

grnn_status grnn_histograms_read(grnn_histograms *histograms, int64_t owners, int64_t nodes,
                                 grnn_record_reader *reader, grnn_error *error) {
    int64_t count = 0, total = 0;
    GRNN_TRY(grnn_record_read(reader, &count, 1, sizeof count, error));
    grnn_bin_cell *cells = histograms->cells =
        grnn_record_read_array(reader, count, sizeof *cells, error);
    if (!cells)
        return error->status;
    for (const grnn_bin_cell *cell = cells; cell < cells + count; cell++)
        if (cell->owner < 0 || cell->owner >= owners || cell->bin < 0 ||
            cell->bin > grnn_bin_of(nodes) || cell->nodes < 1 || (total += cell->nodes) > nodes)
            return GRNN_FAIL_DAMAGED(error, reader, "a count of degrees is impossible");
    return grnn_histograms_create(histograms, cells, count, owners, error);
}

int64_t grnn_histograms_total(const grnn_histograms *histograms, int64_t owner) {
    int64_t total = 0;
    for (int64_t i = histograms->first[owner]; i < histograms->first[owner + 1]; i++)
        total += histograms->cells[i].nodes;
    return total;
}

void grnn_histograms_deal(const grnn_histograms *histograms, int64_t owner, int32_t *bins,
                          int64_t count, grnn_random *random) {
    int64_t total = grnn_histograms_total(histograms, owner), passed = 0;
    int64_t offset = total ? grnn_random_below(random, total) : 0;
    const grnn_bin_cell *cell = histograms->cells + histograms->first[owner];
    for (int64_t i = 0; i < count; i++) {
        while (total && passed + cell->nodes <= (i * total + offset) / count)
            passed += cell++->nodes;
        bins[i] = total ? cell->bin : 0;
    }
}

int32_t grnn_bin_draw(int32_t bin, grnn_random *random) {
    if (bin < GRNN_EXACT_BINS)
        return bin;
    double start = (double)grnn_bin_start(bin), end = (double)grnn_bin_start(bin + 1);
    return (int32_t)fmin(1 / (1 / start - grnn_random_unit(random) * (1 / start - 1 / end)),
                         end - 1);
}
