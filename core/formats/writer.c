#include "formats/writer.h"

static char *put_text(char *at, const char *text) {
    while (*text)
        *at++ = *text++;
    return at;
}

// Several times faster than printf, which would be most of an export's time.
static char *put_number(char *at, uint64_t number) {
    char digits[20];
    int count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (count)
        *at++ = digits[--count];
    return at;
}

void grnn_write_edges(const grnn_graph *graph, const grnn_edge_style *style, FILE *stream) {
    enum { LONGEST_EDGE = 4 * 32 + 2 * 20 };
    char block[1 << 16], *at = block;
    const char *separator = "";
    for (int32_t u = 0; u < graph->nodes; u++)
        for (int64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            if (graph->neighbors[i] < u)
                continue;
            at = put_text(put_text(at, separator), style->before);
            at = put_text(put_number(at, style->first_node + u), style->between);
            at = put_text(put_number(at, style->first_node + graph->neighbors[i]), style->after);
            separator = style->separator;
            if (block + sizeof block - at < LONGEST_EDGE) {
                fwrite(block, 1, at - block, stream);
                at = block;
            }
        }
    fwrite(block, 1, at - block, stream);
}

bool grnn_edges_say_everything(const grnn_collection *collection) {
    if (collection->count != 1)
        return false;
    for (int32_t node = 0; node < collection->graphs->nodes; node++)
        if (grnn_graph_degree(collection->graphs, node) == 0)
            return false;
    return true;
}
