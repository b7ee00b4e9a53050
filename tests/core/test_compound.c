// Split-merge and merge-split: their round trips, and whole models of every architecture.
#include "graph/components.h"
#include "model/compound/merge_split.h"
#include "model/dense/dense.h"
#include "model/smooth.h"
#include "model/sparse/frontier.h"
#include "model/sparse/guide.h"
#include "training.h"

static const char *const methods[] = {GRNN_SPLIT_MERGE, GRNN_MERGE_SPLIT};
static const char *const architectures[] = {"graphrnn-sparse", "graphrnn", "graphrnn-s"};

typedef enum { STAR, PATH, CLIQUE, TREE, LADDER } shape;

static void add_shape(grnn_collection *graphs, shape kind, int32_t nodes) {
    GRNN_AUTO(grnn_edges) edges = {0};
    for (int32_t v = 1; v < nodes; v++)
        for (int32_t u = 0; u < v; u++) {
            const bool links[] = {[STAR] = u == 0,
                                  [PATH] = u == v - 1,
                                  [CLIQUE] = true,
                                  [TREE] = u == (int32_t)(grnn_mix(v) % v),
                                  [LADDER] = u == v - 3 || (u == v - 1 && v % 3)};
            if (links[kind])
                CHECK_OK(grnn_edges_add(&edges, u, v, &failure));
        }
    grnn_graph graph;
    CHECK_OK(grnn_graph_build(&graph, nodes, edges.items, edges.count, &failure));
    CHECK_OK(grnn_collection_add(graphs, &graph, &failure));
}

static grnn_collection all_shapes(void) {
    grnn_collection graphs = {0};
    for (int32_t nodes = 0; nodes < 70; nodes += 1 + nodes / 4) {
        for (shape kind = STAR; kind <= LADDER; kind++)
            add_shape(&graphs, kind, nodes);
        for (int i = 0; i < 4; i++) // from isolated nodes, through several components, to dense
            add_random_graph(&graphs, nodes, 0.04 * i * i);
    }
    return graphs;
}

// `names` says which of the graph's nodes each end is.
static void check_same_graph(const grnn_graph *graph, grnn_edges *edges, const int32_t *names) {
    for (int64_t i = 0; names && i < edges->count; i++)
        edges->items[i] = (grnn_edge){names[edges->items[i].u], names[edges->items[i].v]};
    GRNN_AUTO(grnn_graph) rebuilt = {0};
    CHECK_OK(grnn_graph_build(&rebuilt, graph->nodes, edges->items, edges->count, &failure));
    CHECK(edges->count == graph->edges && are_same_graph(&rebuilt, graph));
}

// Each part starts the order anew, as in training, and is merged as in sampling.
static void test_rows_split_and_merge(const grnn_graph *graph, int32_t levels, uint64_t key) {
    enum { WINDOW = 70, WORDS = 3 };
    const grnn_dense dense = {WINDOW, &(uint8_t){false}, .width = WINDOW};
    GRNN_AUTO_FREE int32_t *names = checked_calloc(graph->nodes, sizeof *names);
    GRNN_AUTO(grnn_order) order = {0};
    CHECK_OK(grnn_order_create(&order, graph->nodes, WINDOW, &failure));
    grnn_order_start(&order, graph, key);
    for (int32_t i = 0; i < graph->nodes; i++)
        names[i] = grnn_order_advance(&order);
    grnn_draft draft = {.nodes = graph->nodes};
    for (grnn_span span = {levels, 0}; span.index < 1 << levels; span.index++) {
        grnn_stretch own = grnn_dense_rowed(&dense, span, graph->nodes);
        uint32_t row[WORDS] = {0}, merged_row[WORDS] = {0};
        grnn_order_start(&order, graph, key);
        int32_t overlap = grnn_dense_enter_order(&dense, &order, own.first, row);
        CHECK(overlap == grnn_dense_enter_draft(&dense, &draft, own.first, merged_row));
        CHECK(memcmp(row, merged_row, sizeof row) == 0);
        for (int32_t node = own.first; node < own.end; node++) {
            grnn_dense_write_row(&dense, &order, row);
            CHECK_OK(grnn_dense_read_row(&dense, &draft, node, own.first - overlap, row, &failure));
        }
    }
    check_same_graph(graph, &draft.edges, names);
    grnn_edges_free(&draft.edges);
}

// Each part is a new walk, which has nothing of the last but what that saved.
static void test_walks_split_and_merge(const grnn_graph *graph, int32_t levels, uint64_t key) {
    GRNN_AUTO(grnn_guide) guide = {0};
    CHECK_OK(grnn_guide_create(&guide, graph, key, &failure));
    GRNN_AUTO_FREE int32_t *names = checked_calloc(graph->nodes, sizeof *names);
    GRNN_AUTO_FREE int32_t *stubs = checked_calloc(graph->nodes, sizeof *stubs);
    GRNN_AUTO(grnn_edges)
    edges = {checked_calloc(graph->edges, sizeof(grnn_edge)), 0, graph->edges};
    for (int32_t member = 0, first = 0; member < graph->nodes; member++) {
        if (grnn_guide_has_entered(&guide, member))
            continue;
        grnn_goal goal = {.nodes = grnn_guide_enter(&guide, member)};
        for (int32_t i = 0; i < goal.nodes; i++)
            goal.edges += grnn_graph_degree(graph, guide.arrivals[i]);
        goal.edges /= 2;
        grnn_walk_store store = {first, edges.items + edges.count, stubs + first};
        for (grnn_span span = {levels, 0}; span.index < 1 << levels; span.index++) {
            grnn_stretch own = grnn_span_in(span, goal.nodes);
            GRNN_AUTO(grnn_walk) walk = {0};
            CHECK_OK(grnn_walk_start(&walk, &goal, false, &failure));
            grnn_walk_replay(&walk, store, own.first);
            while (walk.arrival < own.end) {
                grnn_guide_arrive(&guide, &walk, true);
                grnn_guide_finish_arrival(&guide, &walk);
            }
            grnn_walk_save(&walk, store);
        }
        memcpy(names + first, guide.arrivals, goal.nodes * sizeof *names);
        first += goal.nodes;
        edges.count += goal.edges;
    }
    check_same_graph(graph, &edges, names);
}

// The matching is maximal, and formula 7 gives the children's weights back from the paper's ratios.
static void check_signatures(const grnn_level *coarse, const grnn_level *fine) {
    for (int32_t u = 0; u < coarse->graph.nodes; u++) {
        const grnn_signature *own = &coarse->signatures[u];
        int64_t outward = 0;
        for (int64_t i = coarse->graph.offsets[u]; i < coarse->graph.offsets[u + 1]; i++) {
            CHECK(grnn_is_merged(own) ||
                  grnn_is_merged(&coarse->signatures[coarse->graph.neighbors[i]]));
            outward += coarse->weights[i];
        }
        CHECK(outward == grnn_outward_weight(own));
        if (!grnn_is_merged(own))
            continue;
        double head = (double)fine->signatures[own->children[0]].weight,
               tail = (double)fine->signatures[own->children[1]].weight;
        double edge_share = (double)own->edge_weight / (head + tail + (double)own->edge_weight);
        CHECK(head <= tail && own->edge_weight > 0);
        CHECK_NEAR((double)own->weight * (1 - edge_share) * head / (head + tail), head, 1e-9);
    }
}

// Every true type must be among those that the refiner is offered.
static void refine_truly(grnn_edges *edges, const grnn_graph *graph, const grnn_level *coarse,
                         const grnn_level *fine, uint64_t key) {
    GRNN_AUTO(grnn_refinement) refinement = {graph, coarse->signatures, .below = fine->signatures};
    CHECK_OK(grnn_level_measure(&refinement.goal, &fine->graph, &failure));
    CHECK_OK(grnn_refinement_start(&refinement, key, &failure));
    while (grnn_refinement_advance(&refinement)) {
        grnn_type_choice choice;
        grnn_type_choice_make(&choice, &refinement);
        CHECK(memchr(choice.types, coarse->types[refinement.entry], choice.rows));
        grnn_refinement_decide(&refinement, coarse->types[refinement.entry]);
    }
    CHECK(refinement.triangles == refinement.goal.triangles &&
          refinement.wedges == refinement.goal.wedges &&
          refinement.extras == refinement.wanted_extras);
    CHECK_OK(grnn_refine(edges, graph, coarse->signatures, refinement.types, &failure));
}

static void test_coarsen_and_refine(const grnn_graph *graph, int32_t levels, uint64_t key) {
    grnn_level at[4];
    CHECK_OK(grnn_level_start(&at[0], graph, &failure));
    for (int32_t level = 0; level < levels; level++) {
        CHECK_OK(grnn_coarsen(&at[level + 1], &at[level], key + level, &failure));
        check_signatures(&at[level + 1], &at[level]);
    }
    GRNN_AUTO(grnn_graph) refined = {0};
    for (int32_t level = levels; level > 0; level--) {
        GRNN_AUTO(grnn_edges) edges = {0};
        refine_truly(&edges, level == levels ? &at[level].graph : &refined, &at[level],
                     &at[level - 1], key);
        grnn_graph_free(&refined);
        CHECK_OK(grnn_graph_build(&refined, at[level - 1].graph.nodes, edges.items, edges.count,
                                  &failure));
        CHECK(edges.count == refined.edges);
        grnn_level_free(&at[level]);
    }
    CHECK(are_same_graph(&refined, graph));
    grnn_level_free(&at[0]);
}

static void test_round_trips(void) {
    GRNN_AUTO(grnn_collection) graphs = all_shapes();
    for (int64_t i = 0; i < graphs.count; i++)
        for (int32_t levels = 1; levels <= 3; levels++) {
            test_rows_split_and_merge(&graphs.graphs[i], levels, 3 * i + levels);
            test_walks_split_and_merge(&graphs.graphs[i], levels, 3 * i + levels);
            test_coarsen_and_refine(&graphs.graphs[i], levels, 3 * i + levels);
        }
}

static grnn_collection shapes_of(shape kind, int32_t most_nodes) {
    grnn_collection graphs = {0};
    for (int32_t nodes = most_nodes; nodes > 2; nodes /= 2)
        add_shape(&graphs, kind, nodes);
    return graphs;
}

static const char *job(char members[static 256], const char *architecture, const char *method,
                       int32_t levels) {
    snprintf(members, 256,
             "'architecture': '%s', 'method': '%s', 'levels': %d, 'updates': 1, 'batch_size': 2, "
             "'communities': false",
             architecture, method, levels);
    return members;
}

// These hold however little a network has learned.
static void test_samples_keep_their_kind(const machine *m, const char *members, shape kind) {
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, shapes_of(kind, 24), members);
    CHECK(trainer.history.dropped_edges == 0);
    grnn_loss_request request = {&trainer.model, trainer.graphs.graphs, .backend = m->backend};
    double loss = 0;
    CHECK_OK(grnn_architecture_of(&trainer.model)->measure_loss(&request, &loss, &failure));
    CHECK(loss > 0 || (isnan(loss) && trainer.options.method == GRNN_METHOD_MERGE_SPLIT));
    for (int32_t nodes = 1; nodes < 100; nodes = 4 * nodes + 1) {
        GRNN_AUTO(grnn_collection)
        drawn = sample(m, &trainer.model, (grnn_sample_options){.count = 4, .nodes = nodes});
        for (const grnn_graph *graph = drawn.graphs; graph < drawn.graphs + drawn.count; graph++) {
            GRNN_AUTO(grnn_partition) components = {0};
            CHECK_OK(grnn_components_find(&components, graph, NULL, &failure));
            CHECK_THAT(graph->nodes == nodes && components.count == 1, "%s: %d nodes", members,
                       nodes);
            grnn_level_size size;
            CHECK_OK(grnn_level_measure(&size, graph, &failure));
            bool is_sparse = trainer.model.architecture == 0;
            CHECK(!is_sparse || kind == CLIQUE || size.is_bipartite);
            CHECK(!is_sparse || kind != TREE || size.edges == nodes - 1);
        }
    }
}

// One graph, sampled at a hundred times its size.
static void test_growth(const machine *m, const char *members, int32_t nodes, double probability) {
    grnn_collection graphs = {0};
    add_random_graph(&graphs, nodes, probability);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    train(&trainer, m, graphs, members);
    CHECK_OK(grnn_model_smooth(&trainer.model, &trainer.graphs, nodes, &failure));
    GRNN_AUTO(grnn_collection)
    drawn = sample(m, &trainer.model, (grnn_sample_options){.count = 2, .scale = 100});
    for (const grnn_graph *graph = drawn.graphs; graph < drawn.graphs + drawn.count; graph++) {
        GRNN_AUTO(grnn_partition) components = {0};
        CHECK_OK(grnn_components_find(&components, graph, NULL, &failure));
        CHECK(components.count == (probability > 0 ? 1 : graph->nodes));
        CHECK(graph->edges == graph->nodes - components.count);
    }
}

static void test_spans_share_their_graphs(const machine *m) {
    char members[256], path[] = "/tmp/grnn-test-XXXXXX";
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, m, shapes_of(PATH, 8),
                          job(members, "graphrnn-sparse", GRNN_SPLIT_MERGE, 1)));
    trainer.model.profile_count = 1;
    CHECK(close(mkstemp(path)) == 0);
    CHECK_OK(grnn_model_save(&trainer.model, path, &failure));
    GRNN_AUTO(grnn_model) loaded = {0};
    CHECK_FAILS(grnn_model_load(&loaded, path, &failure), GRNN_CORRUPT, "other graphs");
    unlink(path);
}

static grnn_plan plan_for(const machine *m, const char *members) {
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, m, shapes_of(LADDER, 300), members));
    return trainer.plan;
}

static void test_levels_save_memory(const machine *m, const char *method) {
    GRNN_AUTO(machine) other = machine_open(7);
    char members[256];
    const char *full = "'architecture': 'graphrnn', 'method': 'full', 'batch_size': 2";
    double whole = (double)plan_for(m, full).activation_bytes;
    CHECK(whole == (double)plan_for(&other, full).activation_bytes);
    CHECK(whole >= 1.5 * (double)plan_for(m, job(members, "graphrnn", method, 1)).activation_bytes);
    CHECK(whole >= 2.5 * (double)plan_for(m, job(members, "graphrnn", method, 2)).activation_bytes);
}

static int64_t count_levels(const machine *m, const char *method, shape kind) {
    char members[256];
    GRNN_AUTO(grnn_trainer) trainer = {0};
    grnn_collection graphs = {0};
    add_shape(&graphs, kind, 32);
    CHECK_OK(open_trainer(&trainer, m, graphs, job(members, "graphrnn-sparse", method, 16)));
    GRNN_AUTO_JSON json_t *description = grnn_model_describe(&trainer.model);
    return json_integer_value(json_object_get(description, "levels"));
}

static void test_levels_stop_where_they_gain_nothing(const machine *m) {
    CHECK(count_levels(m, GRNN_SPLIT_MERGE, PATH) == 5);
    CHECK(count_levels(m, GRNN_MERGE_SPLIT, STAR) == 1);
    CHECK(count_levels(m, GRNN_MERGE_SPLIT, CLIQUE) == 6);
}

// Every member's gradient, through the labels and the overlaps.
static void test_gradients(const machine *m, const char *method) {
    char members[256];
    snprintf(members, sizeof members, "'method': '%s', 'segment_length': 20, 'communities': false",
             method);
    grnn_collection graphs = {0};
    add_random_graph(&graphs, 80, 0.15);
    GRNN_AUTO(grnn_trainer) trainer = {0};
    CHECK_OK(open_trainer(&trainer, m, graphs, members));
    CHECK_OK(grnn_trainer_start(&trainer, &failure));
    first_loss(&trainer);
    GRNN_AUTO_FREE float *gradients = checked_calloc(trainer.adam.floats, sizeof(float));
    memcpy(gradients, trainer.adam.gradients, trainer.adam.floats * sizeof(float));
    const grnn_compound *compound = trainer.model.details;
    for (int32_t i = 0; i < compound->members; i++) {
        grnn_subnetwork member = compound->member(compound, NULL, i);
        check_slopes(&member.model.layout, trainer.adam.weights + member.offset,
                     gradients + member.offset, first_loss, &trainer, 0.05);
    }
}

int main(void) {
    test_round_trips();
    GRNN_AUTO(machine) m = machine_open(2);
    for (int method = 0; method < GRNN_COUNT(methods); method++) {
        char members[256];
        for (int i = 0; i < GRNN_COUNT(architectures); i++)
            for (int32_t levels = 1; levels <= 3; levels++)
                test_samples_keep_their_kind(
                    &m, job(members, architectures[i], methods[method], levels),
                    CLIQUE + (i + levels) % 3);
        job(members, "graphrnn-sparse", methods[method], 2);
        test_growth(&m, members, 1, 1);
        test_growth(&m, members, 2, 1);
        for (int32_t nodes = 3; nodes < 7; nodes++) // their noise has either sign
            test_growth(&m, members, nodes, 0);
        test_levels_save_memory(&m, methods[method]);
        test_gradients(&m, methods[method]);
    }
    test_samples_keep_their_kind(&m, "'architecture': 'graphrnn', 'updates': 1", PATH);
    test_levels_stop_where_they_gain_nothing(&m);
    test_spans_share_their_graphs(&m);
}
