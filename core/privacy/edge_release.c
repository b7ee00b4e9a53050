#include "privacy/edge_release.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/record.h"
#include "privacy/degree_mixing.h"

const grnn_budget_line grnn_edge_budget[] = {
    [GRNN_ASK_EDGES] = {"edges_epsilon", 0.01},
    [GRNN_ASK_DEGREES] = {"degrees_epsilon", 0.26},
    [GRNN_ASK_TRIANGLES] = {"triangles_epsilon", 0.33},
    [GRNN_ASK_CLUSTERING] = {"clustering_epsilon", 0.16},
    [GRNN_ASK_HIGH_MIXING] = {"high_mixing_epsilon", 0.16},
    [GRNN_ASK_LOW_MIXING] = {"low_mixing_epsilon", 0.08},
};

enum { HUBS = 256, LARGEST_SPLIT = 1 << 20 };

double grnn_edge_epsilon(const grnn_edge_answers *answers, grnn_question question) {
    return answers->epsilon * grnn_edge_budget[question].share;
}

static int64_t laplace(grnn_noise *noise, const grnn_edge_answers *answers, grnn_question question,
                       int64_t sensitivity) {
    return grnn_noise_laplace(noise, (double)sensitivity / grnn_edge_epsilon(answers, question));
}

grnn_status grnn_edge_release_degrees(grnn_degrees *degrees, const grnn_edge_release *release,
                                      grnn_error *error) {
    const grnn_edge_answers *answers = &release->answers;
    int64_t most = answers->public_nodes ? GRNN_MAX(2, answers->public_nodes) : INT32_MAX;
    return grnn_degrees_fit(degrees, release->degree_cells, answers->split, (int32_t)most, error);
}

// No more than sqrt(2 edges) nodes can have a larger degree than that, so this split loses no box
// unless the noise took more than its margin from the edge count.
static grnn_status ask_degrees(grnn_edge_release *release, const grnn_graph *graph,
                               grnn_noise *noise, grnn_error *error) {
    grnn_edge_answers *answers = &release->answers;
    answers->edges = graph->edges + laplace(noise, answers, GRNN_ASK_EDGES, 1);
    double margin = 3 / grnn_edge_epsilon(answers, GRNN_ASK_EDGES);
    answers->split = (int64_t)ceil(sqrt(2 * (fmax(0, (double)answers->edges) + margin)));
    GRNN_ALLOCATE(release->degree_cells, 2 * answers->split, error);
    GRNN_TRY(grnn_query_degrees(release->degree_cells, graph, answers->split, error));
    for (int64_t i = 0; i < 2 * answers->split; i++)
        release->degree_cells[i] +=
            laplace(noise, answers, GRNN_ASK_DEGREES, GRNN_DEGREES_SENSITIVITY);
    return GRNN_OK;
}

static grnn_status ask_triangles(grnn_edge_answers *answers, const grnn_graph *graph,
                                 grnn_noise *noise, grnn_pool *pool, grnn_error *error) {
    int64_t exact, bound;
    GRNN_TRY(grnn_query_triangles(&exact, graph, pool, error));
    GRNN_TRY(grnn_query_shared_neighbors(&bound, graph, HUBS, error));
    answers->triangles =
        exact + grnn_noise_ladder(noise, bound, grnn_edge_epsilon(answers, GRNN_ASK_TRIANGLES));
    return GRNN_OK;
}

// The share of votes lost falls about as 1 / cap, and the noise grows as cap / (nodes epsilon).
static grnn_status ask_clustering(grnn_edge_answers *answers, const grnn_graph *graph,
                                  const grnn_degrees *degrees, grnn_noise *noise,
                                  grnn_error *error) {
    double cap = sqrt(degrees->nodes * grnn_edge_epsilon(answers, GRNN_ASK_CLUSTERING)) / 8;
    answers->vote_cap = (int64_t)fmax(1, cap);
    int64_t exact;
    GRNN_TRY(grnn_query_clustering(&exact, graph, answers->vote_cap, error));
    answers->clustering = exact + laplace(noise, answers, GRNN_ASK_CLUSTERING,
                                          grnn_clustering_sensitivity(answers->vote_cap));
    return GRNN_OK;
}

static grnn_mixing_answer ask_mixing(const grnn_edge_answers *answers, grnn_question question,
                                     const grnn_graph *graph, grnn_degree_clip clip,
                                     grnn_noise *noise) {
    int64_t exact = grnn_query_mixing(graph, clip);
    return (grnn_mixing_answer){
        clip, exact + laplace(noise, answers, question, grnn_mixing_sensitivity(clip))};
}

grnn_status grnn_edge_release_draw(grnn_edge_release *release, const grnn_graph *graph,
                                   double epsilon, int32_t public_nodes, grnn_noise *noise,
                                   grnn_pool *pool, grnn_error *error) {
    *release = (grnn_edge_release){.answers = {.epsilon = epsilon, .public_nodes = public_nodes}};
    grnn_edge_answers *answers = &release->answers;
    GRNN_TRY(ask_degrees(release, graph, noise, error));
    GRNN_AUTO(grnn_degrees) degrees = {0};
    GRNN_TRY(grnn_edge_release_degrees(&degrees, release, error));
    GRNN_TRY(ask_triangles(answers, graph, noise, pool, error));
    GRNN_TRY(ask_clustering(answers, graph, &degrees, noise, error));
    grnn_degree_clip high =
        grnn_clip_high(&degrees, grnn_edge_epsilon(answers, GRNN_ASK_HIGH_MIXING));
    answers->high_mixing = ask_mixing(answers, GRNN_ASK_HIGH_MIXING, graph, high, noise);
    answers->low_mixing =
        ask_mixing(answers, GRNN_ASK_LOW_MIXING, graph, grnn_clip_low(&degrees), noise);
    return GRNN_OK;
}

void grnn_edge_release_free(grnn_edge_release *release) {
    free(release->degree_cells);
    *release = (grnn_edge_release){0};
}

static const grnn_record_kind release_kind = {"GRNNEDGE", 1, "release"};

grnn_status grnn_edge_release_save(const grnn_edge_release *release, const char *path,
                                   grnn_error *error) {
    GRNN_AUTO(grnn_record_writer) writer = {0};
    GRNN_TRY(grnn_record_create(&writer, &release_kind, path, error));
    grnn_record_write(&writer, &release->answers, 1, sizeof release->answers);
    grnn_record_write(&writer, release->degree_cells, 2 * release->answers.split, sizeof(int64_t));
    return grnn_record_commit(&writer, error);
}

grnn_status grnn_edge_release_load(grnn_edge_release *release, const char *path,
                                   grnn_error *error) {
    GRNN_AUTO(grnn_record_reader) reader = {0};
    GRNN_TRY(grnn_record_open(&reader, &release_kind, path, error));
    GRNN_TRY(grnn_record_read(&reader, &release->answers, 1, sizeof release->answers, error));
    int64_t split = release->answers.split;
    if (split < 1 || split > LARGEST_SPLIT)
        return GRNN_FAIL_DAMAGED(error, &reader, "its size is impossible");
    release->degree_cells = grnn_record_read_array(&reader, 2 * split, sizeof(int64_t), error);
    return release->degree_cells ? grnn_record_finish(&reader, error) : error->status;
}
