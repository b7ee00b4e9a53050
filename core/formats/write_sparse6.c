// Brendan McKay's sparse6, one graph a line.
#include "formats/sixbit.h"
#include "formats/writer.h"

typedef struct {
    FILE *stream;
    uint64_t bits; // the low `count` are not written yet
    int count;
} bit_writer;

static void put_bits(bit_writer *writer, uint64_t value, int width) {
    writer->bits = writer->bits << width | value;
    for (writer->count += width; writer->count >= 6; writer->count -= 6) {
        int six = (int)(writer->bits >> (writer->count - 6)) & GRNN_SIXBIT_ONES;
        putc_unlocked(GRNN_SIXBIT_BIAS + six, writer->stream);
    }
}

static void put_node_count(bit_writer *writer, int32_t nodes) {
    int escapes = nodes < 63 ? 0 : nodes < 63 << 12 ? 1 : 2;
    for (int i = 0; i < escapes; i++)
        put_bits(writer, GRNN_SIXBIT_ONES, 6);
    put_bits(writer, nodes, escapes ? 18 * escapes : 6);
}

// Each item is a bit that steps the current node on by one, then a node number: a higher one
// becomes the current node, and any other is joined to it.
static void put_graph(bit_writer *writer, const grnn_graph *graph) {
    int width = grnn_sparse6_width(graph->nodes);
    uint64_t step = (uint64_t)1 << width;
    int32_t current = 0;
    for (int32_t v = 0; v < graph->nodes; v++)
        for (int64_t i = graph->offsets[v]; i < graph->offsets[v + 1] && graph->neighbors[i] < v;
             i++) {
            if (v > current + 1)
                put_bits(writer, step | v, width + 1);
            put_bits(writer, (v == current + 1 ? step : 0) | graph->neighbors[i], width + 1);
            current = v;
        }
    // Padding is ones, after a zero where they could read as a loop at the last node.
    int padding = (6 - writer->count) % 6;
    bool needs_zero =
        (uint64_t)graph->nodes == step && padding >= width && current < graph->nodes - 1;
    put_bits(writer, ((1U << padding) - 1) >> needs_zero, padding);
}

void grnn_write_sparse6(grnn_writing *writing) {
    const grnn_collection *collection = writing->collection;
    FILE *stream = writing->stream;
    for (int64_t i = 0; i < collection->count; i++) {
        bit_writer writer = {.stream = stream};
        fputc(':', stream);
        put_node_count(&writer, collection->graphs[i].nodes);
        put_graph(&writer, &collection->graphs[i]);
        fputc('\n', stream);
    }
}
