#include "graph/random_edges.h"

#include <math.h>

grnn_status grnn_add_random_edges(grnn_edges *edges, int32_t first, int32_t nodes,
                                  double probability, grnn_random *random, grnn_error *error) {
    if (probability <= 0)
        return GRNN_OK;
    double log_miss = log1p(-probability);
    for (int64_t later = 1, earlier = -1;;) {
        earlier += 1 + (int64_t)fmin(log1p(-grnn_random_unit(random)) / log_miss, 0x1p62);
        while (later < nodes && earlier >= later)
            earlier -= later++;
        if (later >= nodes)
            return GRNN_OK;
        GRNN_TRY(grnn_edges_add(edges, first + (int32_t)earlier, first + (int32_t)later, error));
    }
}
