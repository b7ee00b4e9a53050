// From an order to rows, and from rows to a draft.
#include <string.h>

#include "base/memory.h"
#include "model/dense/dense.h"

grnn_stretch grnn_dense_rowed(const grnn_dense *dense, grnn_span span, int64_t nodes) {
    grnn_stretch stretch = grnn_span_in(span, nodes);
    stretch.first += stretch.first == 0 && nodes > 0 && dense->label_bits == 0;
    return stretch;
}

static void clear_row(const grnn_dense *dense, uint32_t *row) {
    memset(row, 0, grnn_bit_words(dense->width) * sizeof *row);
}

int32_t grnn_dense_write_row(const grnn_dense *dense, grnn_order *order, uint32_t *row) {
    clear_row(dense, row);
    int32_t node = grnn_order_advance(order), links = 0;
    if (dense->label_bits)
        row[0] = order->graph->node_labels[node];
    for (int32_t back = 1; back <= GRNN_MIN(order->reach_of_last, dense->window); back++)
        if (grnn_graph_has_edge(order->graph, node, grnn_order_earlier(order, back))) {
            grnn_bit_set(row, dense->label_bits + back - 1);
            links++;
        }
    return links;
}

// The queue runs from the last node's earliest neighbour to that node.
static int32_t count_overlap(const grnn_dense *dense, int32_t first, uint32_t *row) {
    if (first <= 1) {
        grnn_bits_fill(row, dense->width);
        return first;
    }
    int32_t back = dense->window;
    while (back > 0 && !grnn_bit_get(row, dense->label_bits + back - 1))
        back--;
    return back + 1;
}

int32_t grnn_dense_enter_order(const grnn_dense *dense, grnn_order *order, int32_t first,
                               uint32_t *row) {
    while (order->placed < first - 1)
        grnn_order_advance(order);
    if (first > 0)
        grnn_dense_write_row(dense, order, row);
    return count_overlap(dense, first, row);
}

// An edge's `u` is its later end, and each node's edges go from near to far.
int32_t grnn_dense_enter_draft(const grnn_dense *dense, const grnn_draft *draft, int32_t first,
                               uint32_t *row) {
    clear_row(dense, row);
    const grnn_edge *edges = draft->edges.items;
    for (int64_t i = draft->edges.count - 1; i >= 0 && edges[i].u == first - 1; i--)
        grnn_bit_set(row, dense->label_bits + edges[i].u - edges[i].v - 1);
    return count_overlap(dense, first, row);
}

grnn_status grnn_dense_read_row(const grnn_dense *dense, grnn_draft *draft, int32_t node,
                                int32_t earliest, const uint32_t *row, grnn_error *error) {
    grnn_edges *edges = &draft->edges;
    int64_t before = edges->count;
    if (dense->label_bits)
        draft->labels[node] = row[0] % GRNN_LABELS;
    for (int32_t word = 0; word < grnn_bit_words(dense->width); word++)
        for (uint32_t rest = row[word]; rest; rest &= rest - 1) {
            int32_t other = node - 1 + dense->label_bits - 32 * word - __builtin_ctz(rest);
            if (other >= earliest && other < node)
                GRNN_TRY(grnn_edges_add(edges, node, other, error));
        }
    if (edges->count > before || node == 0 || !dense->is_connected[draft->profile])
        return GRNN_OK;
    // An empty row would start a component. The next node on the queue finds this one instead.
    int32_t next = before ? edges->items[before - 1].v + 1 : 0;
    return grnn_edges_add(edges, node, GRNN_MAX(next, earliest), error);
}
