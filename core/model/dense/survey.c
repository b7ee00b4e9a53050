// Finds the default window: the furthest that any edge reaches back, over many random orders.
#include "base/memory.h"
#include "graph/components.h"
#include "model/dense/dense.h"

// As many orders as these allow in all, and at least two of each graph.
#define MOST_ORDERS 4000.0
#define MOST_VISITS 2e7

// An order's room starts here and grows, so that memory follows the reach and not the nodes.
enum { FIRST_GUESS = 32 };

typedef struct {
    const grnn_fit_request *request;
    int64_t orders;        // of each graph
    int32_t *reaches;      // [graphs]
    uint64_t *keys;        // [graphs]
    uint8_t *is_connected; // [graphs]
} survey;

static grnn_status check_connection(const grnn_graph *graph, uint8_t *is_connected,
                                    grnn_error *error) {
    GRNN_AUTO(grnn_partition) components = {0};
    GRNN_TRY(grnn_components_find(&components, graph, NULL, error));
    *is_connected = components.count == 1;
    return GRNN_OK;
}

static grnn_status survey_graph(void *context, int64_t index, grnn_error *error) {
    survey *job = context;
    const grnn_graph *graph = &job->request->graphs->graphs[index];
    GRNN_TRY(check_connection(graph, &job->is_connected[index], error));
    GRNN_AUTO(grnn_order) order = {0};
    GRNN_TRY(grnn_order_create(&order, graph->nodes, FIRST_GUESS, error));
    grnn_random random = grnn_random_stream(job->request->seed, GRNN_STREAM_WINDOW, index);
    for (int64_t i = 0; i < job->orders; i++) {
        job->keys[index] = grnn_random_next(&random);
        int32_t reach;
        while ((reach = grnn_order_measure(&order, graph, job->keys[index])) > order.most_reach) {
            grnn_order_free(&order);
            GRNN_TRY(grnn_order_create(&order, graph->nodes,
                                       (int32_t)GRNN_MIN(4LL * reach, graph->nodes), error));
        }
        job->reaches[index] = GRNN_MAX(job->reaches[index], reach);
    }
    return GRNN_OK;
}

grnn_status grnn_dense_survey(grnn_dense *dense, const grnn_fit_request *request,
                              grnn_error *error) {
    int64_t count = request->graphs->count;
    grnn_collection_size size = grnn_collection_measure(request->graphs);
    double orders = GRNN_MIN(MOST_ORDERS / (double)count,
                             MOST_VISITS / (double)(size.nodes + 2 * size.edges + 1));
    GRNN_AUTO_FREE int32_t *reaches = NULL;
    GRNN_ALLOCATE(reaches, count, error);
    GRNN_ALLOCATE(dense->known_keys, count, error);
    GRNN_ALLOCATE(dense->is_connected, count, error);
    survey job = {request, GRNN_MAX(2, (int64_t)orders), reaches, dense->known_keys,
                  dense->is_connected};
    GRNN_TRY(grnn_parallel_try(request->pool, count, survey_graph, &job, error));
    dense->reach = 1;
    for (int64_t i = 0; i < count; i++)
        dense->reach = GRNN_MAX(dense->reach, reaches[i]);
    return GRNN_OK;
}
