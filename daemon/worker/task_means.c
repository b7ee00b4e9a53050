// The task `means`: a collection's figures, under the names of a private model's statistics.
#include "base/memory.h"
#include "graph/graph_file.h"
#include "graph/texture.h"
#include "graph/triangles.h"
#include "task.h"

grnn_status task_means(worker_task *task, grnn_error *error) {
    const char *path;
    GRNN_TRY(task_unpack(task, error, "{ss}", "graphs", &path));
    GRNN_AUTO(grnn_collection) graphs = {0};
    GRNN_TRY(grnn_collection_load(&graphs, path, error));
    grnn_collection_size size = grnn_collection_measure(&graphs);
    GRNN_AUTO_FREE int64_t *at_node = NULL;
    GRNN_ALLOCATE(at_node, size.most_nodes, error);
    double corners = 0, clustering = 0, count = (double)GRNN_MAX(graphs.count, 1);
    for (const grnn_graph *graph = graphs.graphs; graph < graphs.graphs + graphs.count; graph++) {
        GRNN_TRY(grnn_triangles_count(graph, task->pool, at_node, error));
        for (int32_t node = 0; node < graph->nodes; node++) {
            corners += (double)at_node[node];
            clustering += (double)at_node[node] *
                          grnn_clustering_step(grnn_graph_degree(graph, node)) / graph->nodes;
        }
    }
    return task_answer(task, error, "{s{sf sf sf sf}}", "means", "nodes",
                       (double)size.nodes / count, "edges", (double)size.edges / count, "triangles",
                       corners / 3 / count, "mean_clustering", clustering / count);
}
