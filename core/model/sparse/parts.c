#include "model/sparse/parts.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

// At another size, a component with this share of its graph's nodes grows or shrinks. A smaller one
// keeps its size, and comes more or less often.
#define LARGE_SHARE 0.05

static grnn_status add_part(grnn_parts *parts, int64_t draft, int64_t component, int32_t nodes,
                            grnn_error *error) {
    GRNN_RESERVE(parts->items, parts->capacity, parts->count + 1, error);
    parts->items[parts->count++] = (grnn_part){draft, component, .nodes = nodes};
    return GRNN_OK;
}

static grnn_status list_parts(grnn_parts *parts, const grnn_sampling *sampling, int64_t index,
                              grnn_error *error) {
    const grnn_sparse *sparse = sampling->model->details;
    const grnn_draft *draft = &sampling->drafts[index];
    grnn_profile like = sampling->model->profiles[draft->profile];
    if (like.edges == 0)
        return GRNN_OK;
    double owed = grnn_random_unit(&(grnn_random){draft->key, 0}); // carried, so that errors cancel
    double scale = (double)draft->nodes / (double)like.nodes;
    int64_t largest = sparse->first_component[draft->profile], first = parts->count,
            left = draft->nodes;
    for (int64_t i = largest; i < sparse->first_component[draft->profile + 1]; i++) {
        const grnn_component *component = &sparse->components[i];
        bool is_large =
            component->nodes > 2 && component->nodes >= LARGE_SHARE * (double)like.nodes;
        int64_t size =
            is_large ? (int64_t)fmax(1, round(scale * component->nodes)) : component->nodes;
        owed += is_large ? 1 : scale * component->copies;
        int64_t copies = (int64_t)owed;
        owed -= (double)copies;
        for (; copies > 0 && left > 0; copies--, left -= GRNN_MIN(size, left))
            if (component->nodes > 1)
                GRNN_TRY(add_part(parts, index, i, (int32_t)GRNN_MIN(size, left), error));
    }
    // The first takes up what rounding has left over.
    if (parts->count == first)
        GRNN_TRY(add_part(parts, index, largest, 0, error));
    parts->items[first].nodes += (int32_t)left;
    parts->count -= parts->items[first].nodes == 0;
    return GRNN_OK;
}

static int compare_parts(const void *a, const void *b) {
    const grnn_part *first = a, *second = b;
    if (first->nodes != second->nodes)
        return second->nodes - first->nodes;
    return first->draft != second->draft ? (int)(first->draft - second->draft)
                                         : first->first_node - second->first_node;
}

// A lone node or edge is too little to take after. It is connected, so it grows into a path.
static bool grows_into_path(const grnn_model *model, const grnn_draft *draft) {
    grnn_profile like = model->profiles[draft->profile];
    return like.nodes <= 2 && like.edges == like.nodes - 1 && draft->nodes > like.nodes;
}

// A later span finds it laid.
static grnn_status lay_path(grnn_draft *draft, grnn_error *error) {
    for (int32_t node = (int32_t)draft->edges.count + 1; node < draft->nodes; node++)
        GRNN_TRY(grnn_edges_add(&draft->edges, node - 1, node, error));
    return GRNN_OK;
}

grnn_status grnn_parts_plan(grnn_parts *parts, const grnn_sampling *sampling, grnn_error *error) {
    int64_t total_edges = 0;
    for (int64_t index = 0; index < sampling->count; index++) {
        if (grows_into_path(sampling->model, &sampling->drafts[index])) {
            GRNN_TRY(lay_path(&sampling->drafts[index], error));
            total_edges += sampling->drafts[index].edges.count;
            continue;
        }
        int64_t first = parts->count, edges = 0;
        int32_t nodes = 0;
        GRNN_TRY(list_parts(parts, sampling, index, error));
        for (int64_t i = first; i < parts->count; i++) {
            grnn_part *part = &parts->items[i];
            part->first_node = nodes;
            part->first_edge = edges;
            grnn_random random =
                grnn_random_stream(sampling->drafts[index].key, GRNN_STREAM_WALK, nodes);
            part->goal_key = grnn_random_next(&random);
            part->walk_key = grnn_random_next(&random);
            nodes += part->nodes;
            edges += grnn_sparse_goal(sampling->model->details, part->component, part->nodes,
                                      part->goal_key)
                         .edges;
        }
        if ((total_edges += edges) > sampling->edge_limit)
            return grnn_fail_sample_size(sampling->edge_limit, error);
        if (sampling->model->span.index > 0)
            continue;
        grnn_edges *list = &sampling->drafts[index].edges;
        GRNN_ALLOCATE(list->items, edges, error); // zeroed: each is a loop at node 0
        list->count = list->capacity = edges;
    }
    if (parts->count)
        qsort(parts->items, parts->count, sizeof *parts->items, compare_parts);
    return GRNN_OK;
}

void grnn_parts_free(grnn_parts *parts) {
    free(parts->items);
}
