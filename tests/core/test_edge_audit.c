// An attacker who knows two neighbouring networks guesses which one a release came from. How much
// oftener the guess "with the edge" is right than wrong bounds epsilon from below.
//
//     test_edge_audit [DRAWS]
#include "check.h"
#include "privacy/edge_release.h"

typedef struct {
    grnn_graph without, with;
} neighbors;

static void neighbors_free(neighbors *pair) {
    grnn_graph_free(&pair->without);
    grnn_graph_free(&pair->with);
}

// The last edge is the secret. As in an edge list, a node exists only if a later one has an edge.
static neighbors from_edges(const grnn_edge *edges, int count) {
    neighbors pair = {0};
    int32_t nodes = 0;
    for (int i = 0; i < count; i++) {
        if (i == count - 1)
            CHECK_OK(grnn_graph_build(&pair.without, nodes, edges, i, &failure));
        nodes = GRNN_MAX(nodes, GRNN_MAX(edges[i].u, edges[i].v) + 1);
    }
    CHECK_OK(grnn_graph_build(&pair.with, nodes, edges, count, &failure));
    return pair;
}

static neighbors two_new_nodes(void) {
    return from_edges((grnn_edge[]){{0, 1}, {1, 2}, {3, 4}}, 3);
}

static neighbors closed_path(void) {
    return from_edges((grnn_edge[]){{0, 1}, {1, 2}, {0, 2}}, 3);
}

// The secret joins two hubs that have all their neighbours in common.
static neighbors book(void) {
    grnn_edge edges[41] = {[40] = {0, 1}};
    for (int i = 0; i < 40; i++)
        edges[i] = (grnn_edge){i % 2, 2 + i / 2};
    return from_edges(edges, GRNN_COUNT(edges));
}

// The secret joins two paths of three nodes, among enough lone edges that degrees centre on 1.
static neighbors joined_paths(void) {
    grnn_edge edges[45] = {[40] = {80, 81}, {81, 82}, {83, 84}, {84, 85}, {82, 83}};
    for (int i = 0; i < 40; i++)
        edges[i] = (grnn_edge){2 * i, 2 * i + 1};
    return from_edges(edges, GRNN_COUNT(edges));
}

static bool is_past(int64_t noisy, int64_t without, int64_t with) {
    return with == without || (with > without ? noisy >= with : noisy <= with);
}

static bool degrees_are_past(const grnn_edge_release *release, const neighbors *pair) {
    int64_t split = release->answers.split;
    GRNN_AUTO_FREE int64_t *cells = checked_calloc(4 * split, sizeof(int64_t));
    CHECK_OK(grnn_query_degrees(cells, &pair->without, split, &failure));
    CHECK_OK(grnn_query_degrees(cells + 2 * split, &pair->with, split, &failure));
    for (int64_t i = 0; i < 2 * split; i++)
        if (!is_past(release->degree_cells[i], cells[i], cells[2 * split + i]))
            return false;
    return true;
}

static bool mixing_is_past(grnn_mixing_answer answer, const neighbors *pair) {
    return is_past(answer.sum, grnn_query_mixing(&pair->without, answer.clip),
                   grnn_query_mixing(&pair->with, answer.clip));
}

// The strongest evidence there is: an answer at or beyond its true value with the edge. For
// GRNN_QUESTIONS, every answer is.
static bool guesses_edge(const grnn_edge_release *release, const neighbors *pair, int question) {
    const grnn_edge_answers *answers = &release->answers;
    int64_t without, with;
    switch (question) {
    case GRNN_ASK_EDGES:
        return is_past(answers->edges, pair->without.edges, pair->with.edges);
    case GRNN_ASK_DEGREES:
        return degrees_are_past(release, pair);
    case GRNN_ASK_TRIANGLES:
        CHECK_OK(grnn_query_triangles(&without, &pair->without, NULL, &failure));
        CHECK_OK(grnn_query_triangles(&with, &pair->with, NULL, &failure));
        return is_past(answers->triangles, without, with);
    case GRNN_ASK_CLUSTERING:
        CHECK_OK(grnn_query_clustering(&without, &pair->without, answers->vote_cap, &failure));
        CHECK_OK(grnn_query_clustering(&with, &pair->with, answers->vote_cap, &failure));
        return is_past(answers->clustering, without, with);
    case GRNN_ASK_HIGH_MIXING:
        return mixing_is_past(answers->high_mixing, pair);
    case GRNN_ASK_LOW_MIXING:
        return mixing_is_past(answers->low_mixing, pair);
    default:
        for (int each = 0; each < GRNN_QUESTIONS; each++)
            if (!guesses_edge(release, pair, each))
                return false;
        return true;
    }
}

// Wilson's bound on a probability, `z` standard deviations from what was seen.
static double wilson(double hits, double draws, double z) {
    return (hits + z * z / 2 + z * sqrt(hits * (1 - hits / draws) + z * z / 4)) / (draws + z * z);
}

static double audit(const neighbors *pair, int question, double epsilon, int draws) {
    grnn_noise noise = grnn_noise_for_tests(question);
    double guesses[2] = {0};
    for (int i = 0; i < 2 * draws; i++) {
        GRNN_AUTO(grnn_edge_release) release = {0};
        CHECK_OK(grnn_edge_release_draw(&release, i % 2 ? &pair->with : &pair->without, epsilon, 0,
                                        &noise, NULL, &failure));
        guesses[i % 2] += guesses_edge(&release, pair, question);
    }
    return log(wilson(guesses[1], draws, -3) / wilson(guesses[0], draws, 3));
}

// Each question meets the pair that strains it most, in a job that gives it an epsilon of 1. Twice
// that epsilon is half the noise.
static void test_each_question(int draws) {
    neighbors (*const pairs[GRNN_QUESTIONS])(void) = {two_new_nodes, two_new_nodes, book,
                                                      closed_path,   joined_paths,  joined_paths};
    double shares = 0;
    for (int question = 0; question < GRNN_QUESTIONS; question++) {
        GRNN_AUTO(neighbors) pair = pairs[question]();
        grnn_budget_line line = grnn_edge_budget[question];
        double sound = audit(&pair, question, 1 / line.share, draws);
        double halved = audit(&pair, question, 2 / line.share, draws);
        printf("%s: claims 1, shows %.2f; with half the noise %.2f\n", line.name, sound, halved);
        CHECK_THAT(sound <= 1 && halved > 1, "%s: %.2f and %.2f", line.name, sound, halved);
        shares += line.share;
    }
    CHECK_NEAR(shares, 1, 1e-12);
}

// All six answers seldom point the same way, so this takes many draws.
static void test_the_whole_release(int draws) {
    GRNN_AUTO(neighbors) pair = book();
    double sound = audit(&pair, GRNN_QUESTIONS, 2, draws);
    printf("the whole release: claims 2, shows %.2f\n", sound);
    CHECK(sound <= 2);
    double halved = audit(&pair, GRNN_QUESTIONS, 4, draws);
    printf("with half the noise %.2f\n", halved);
    CHECK(halved > 2);
}

int main(int count, char **arguments) {
    int draws = count > 1 ? (int)strtol(arguments[1], NULL, 10) : 1500;
    test_each_question(draws);
    if (draws >= 100000)
        test_the_whole_release(draws);
    return 0;
}
