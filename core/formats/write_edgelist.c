// "u v" lines, which have no room for labels.
#include "formats/writer.h"

void grnn_write_edgelist(grnn_writing *writing) {
    const grnn_collection *collection = writing->collection;
    bool is_plain = grnn_edges_say_everything(collection);
    do {
        if (!is_plain)
            fprintf(writing->stream, "# graph %jd: %d nodes\n", writing->graph,
                    collection->graphs[writing->graph].nodes);
        grnn_write_edges(writing, &(grnn_pattern){.start = "$u $v\n"});
    } while (grnn_writing_next(writing));
}
