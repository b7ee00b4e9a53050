// Measures the training graphs' components by walking them.

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graph/components.h"
#include "model/sparse/guide.h"
#include "model/sparse/round.h"

// One arrival in this many is watched, to learn what an update will cost.
enum { WATCH_EVERY = 16 };

typedef struct {
    grnn_component component;
    int32_t member;
} found_component;

// What one graph adds to the model.
typedef struct {
    found_component *found;
    grnn_degree_run *runs;
    int64_t count, capacity, run_count, run_capacity;
    double watched, choices, rows;
    bool is_bipartite;
} findings;

typedef struct {
    const grnn_fit_request *request;
    findings *graphs;
} survey;

static void survey_free(survey *job) {
    for (int64_t i = 0; job->graphs && i < job->request->graphs->count; i++) {
        free(job->graphs[i].found);
        free(job->graphs[i].runs);
    }
    free(job->graphs);
}

static grnn_status walk_component(findings *own, grnn_guide *guide, grnn_component *component,
                                  grnn_error *error) {
    GRNN_AUTO(grnn_walk) walk = {0};
    grnn_goal goal = {component->nodes, component->edges, .triangles = INT64_MAX};
    GRNN_TRY(grnn_walk_start(&walk, &goal, false, error));
    while (!grnn_walk_is_done(&walk)) {
        bool is_watched = walk.arrival % WATCH_EVERY == 1;
        grnn_guide_arrive(guide, &walk, is_watched);
        if (is_watched) {
            grnn_choice choice;
            grnn_choice_make(&choice, &walk, false);
            int32_t kept = 1 + GRNN_MIN(guide->pending_count, GRNN_KEPT_LINKS);
            own->watched++;
            own->choices += kept;
            own->rows += kept * choice.rows;
        }
        grnn_guide_finish_arrival(guide, &walk);
    }
    component->triangles = walk.triangles;
    component->clustering = walk.clustering;
    component->style = grnn_walk_style(&walk);
    return GRNN_OK;
}

static grnn_status add_component(findings *own, grnn_guide *guide, int32_t member, int32_t nodes,
                                 grnn_error *error) {
    grnn_component component = {nodes, .copies = 1, .first_run = own->run_count};
    int32_t in_bin[GRNN_MOST_BINS] = {0};
    for (int32_t i = 0; i < nodes; i++) {
        int32_t degree = grnn_graph_degree(guide->graph, guide->arrivals[i]);
        component.edges += degree;
        in_bin[grnn_bin_of(degree)]++;
    }
    component.edges /= 2;
    GRNN_RESERVE(own->runs, own->run_capacity, own->run_count + grnn_bin_of(nodes) + 1, error);
    for (int32_t bin = 0; bin <= grnn_bin_of(nodes); bin++)
        if (in_bin[bin])
            own->runs[own->run_count + component.runs++] = (grnn_degree_run){bin, in_bin[bin]};
    own->run_count += component.runs;
    GRNN_TRY(walk_component(own, guide, &component, error));
    GRNN_RESERVE(own->found, own->capacity, own->count + 1, error);
    own->found[own->count++] = (found_component){component, member};
    return GRNN_OK;
}

static int compare_components(const void *a, const void *b) {
    const found_component *first = a, *second = b;
    int by_size = second->component.nodes - first->component.nodes;
    return by_size ? by_size : first->member - second->member;
}

static grnn_status survey_graph(void *context, int64_t index, grnn_error *error) {
    survey *job = context;
    const grnn_graph *graph = &job->request->graphs->graphs[index];
    findings *own = &job->graphs[index];
    GRNN_AUTO_FREE uint8_t *sides = NULL;
    GRNN_ALLOCATE(sides, graph->nodes, error);
    GRNN_TRY(grnn_sides_find(sides, &own->is_bipartite, graph, error));
    GRNN_AUTO(grnn_guide) guide = {0};
    GRNN_TRY(grnn_guide_create(&guide, graph, index, error));
    int64_t shared_entry[GRNN_FEWEST_WALKED] = {0}; // from 1, by size
    for (int32_t node = 0; node < graph->nodes; node++) {
        if (grnn_guide_has_entered(&guide, node))
            continue;
        int32_t nodes = grnn_guide_enter(&guide, node);
        if (nodes < GRNN_FEWEST_WALKED && shared_entry[nodes]) {
            own->found[shared_entry[nodes] - 1].component.copies++;
            continue;
        }
        GRNN_TRY(add_component(own, &guide, node, nodes, error));
        if (nodes < GRNN_FEWEST_WALKED)
            shared_entry[nodes] = own->count;
    }
    if (own->count)
        qsort(own->found, own->count, sizeof *own->found, compare_components);
    return GRNN_OK;
}

static void add_findings(grnn_sparse *sparse, const findings *own) {
    struct grnn_sparse_header *header = &sparse->header;
    for (int64_t i = 0; i < own->count; i++) {
        grnn_component component = own->found[i].component;
        const grnn_degree_run *runs = own->runs + component.first_run;
        memcpy(sparse->runs + header->run_count, runs, component.runs * sizeof *runs);
        component.first_run = header->run_count;
        header->run_count += component.runs;
        header->bins = GRNN_MAX(header->bins, runs[component.runs - 1].bin + 1);
        sparse->members[header->component_count] = own->found[i].member;
        sparse->components[header->component_count++] = component;
    }
}

grnn_status grnn_sparse_measure(grnn_sparse *sparse, const grnn_fit_request *request,
                                grnn_error *error) {
    int64_t count = request->graphs->count;
    GRNN_AUTO(survey) job = {request, NULL};
    GRNN_ALLOCATE(job.graphs, count, error);
    GRNN_TRY(grnn_parallel_try(request->pool, count, survey_graph, &job, error));
    findings all = {.watched = 1e-9, .is_bipartite = true};
    for (int64_t i = 0; i < count; i++) {
        all.count += job.graphs[i].count;
        all.run_count += job.graphs[i].run_count;
        all.watched += job.graphs[i].watched;
        all.choices += job.graphs[i].choices;
        all.rows += job.graphs[i].rows;
        all.is_bipartite &= job.graphs[i].is_bipartite;
    }
    GRNN_ALLOCATE(sparse->components, all.count, error);
    GRNN_ALLOCATE(sparse->members, all.count, error);
    GRNN_ALLOCATE(sparse->runs, all.run_count, error);
    for (int64_t i = 0; i < count; i++)
        add_findings(sparse, &job.graphs[i]);
    sparse->header.bins =
        GRNN_CEIL_DIV(GRNN_MAX(sparse->header.bins, 1), GRNN_EXACT_BINS) * GRNN_EXACT_BINS;
    sparse->header.is_bipartite = all.is_bipartite && grnn_sparse_sees_profile(sparse);
    sparse->choices_an_arrival = all.choices / all.watched;
    sparse->rows_an_arrival = all.rows / all.watched;
    return GRNN_OK;
}
