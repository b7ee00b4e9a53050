// GRAN (Liao et al. 2019). A block of new nodes is linked to everything before it, messages pass
// over that graph, and a mixture of Bernoullis says which of those links stay. No state outlives a
// block, so training takes prefixes of graphs side by side.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graph/bins.h"
#include "model/likelihood.h"
#include "model/smooth.h"
#include "model/softmax.h"
#include "model/waves.h"

enum { WIDTH = 32, ROUNDS = 4, HEAD = 64, COMPONENTS = GRNN_MIXTURE_COMPONENTS };
enum { MOST_NODES = 6000, MOST_EDGES = 100000 };

// Scales what the components' shares are learned from. At full pace one component takes all the
// share before the others have found a use.
#define SHARE_PACE 0.1f

// A node starts as a sum of table rows. An old one takes a row for its own distance from the block
// and one for each neighbour's: its row of the adjacency matrix, where far columns share weights. A
// new one takes a row for the count of nodes still to come.
enum { BINS = 50, OWN_AGE = 0, NEIGHBOR_AGE = BINS, NODES_LEFT = 2 * BINS, TABLE_ROWS = 3 * BINS };

typedef struct {
    struct gran_header {
        int32_t ordering, block_size;
    } header;
    grnn_layer start;
    struct gran_round {
        grnn_attention attention;
        grnn_layer places; // added to a new node's key, by its place in the block
        grnn_gru gru;
    } rounds[ROUNDS];
    grnn_layer edge_head, edge_logits, share_head, share_logits;
} gran;

static void lay_out(grnn_model *model) {
    gran *net = model->details;
    grnn_layout *layout = &model->layout;
    net->start = grnn_layout_add_table(layout, "start", TABLE_ROWS, WIDTH);
    for (int i = 0; i < ROUNDS; i++) {
        char name[32];
        snprintf(name, sizeof name, "round.%d", i);
        net->rounds[i].attention = grnn_layout_add_attention(layout, name, WIDTH);
        net->rounds[i].gru = grnn_layout_add_gru(layout, name, 1, WIDTH, WIDTH);
        snprintf(name, sizeof name, "round.%d.places", i);
        net->rounds[i].places =
            grnn_layout_add_table(layout, name, net->header.block_size, GRNN_ATTENTION_KEYS);
    }
    net->edge_head = grnn_layout_add(layout, "edge.head", WIDTH, HEAD);
    net->edge_logits = grnn_layout_add(layout, "edge.logits", HEAD, COMPONENTS);
    net->share_head = grnn_layout_add(layout, "share.head", WIDTH, WIDTH);
    net->share_logits = grnn_layout_add(layout, "share.logits", WIDTH, COMPONENTS);
}

// Blocks, each with the nodes before it, as one graph on the host. A *pair* is a new node and an
// earlier one, which may be new too.
typedef struct {
    int32_t blocks, nodes, links, pairs;
    int32_t *starts, *neighbors, *reverses, *filled; // as in grnn_links; `filled` is scratch
    grnn_picks rows, places, differences, means;
    int32_t *pair_starts; // [blocks + 1]
    uint8_t *bits;        // [pairs]: whether the pair is an edge
} slice;

static void set_shapes(slice *s, const gran *net) {
    s->rows.rows = s->places.rows = s->differences.sources = s->nodes;
    s->rows.sources = TABLE_ROWS;
    s->places.sources = net->header.block_size;
    s->differences.rows = s->means.sources = s->pairs;
    s->means.rows = s->blocks;
}

// Only the sizes, of a slice that has these totals at most.
static slice largest_slice(const gran *net, int64_t blocks, int64_t nodes, int64_t edges) {
    int32_t pairs = (int32_t)nodes * net->header.block_size;
    slice s = {(int32_t)blocks, (int32_t)nodes, 2 * ((int32_t)edges + pairs), .pairs = pairs};
    set_shapes(&s, net);
    s.rows.count = (int32_t)(nodes + 2 * edges);
    s.places.count = (int32_t)blocks * net->header.block_size;
    s.differences.count = 2 * pairs;
    s.means.count = pairs;
    return s;
}

static grnn_status slice_allocate(slice *s, grnn_error *error) {
    GRNN_ALLOCATE(s->starts, s->nodes + 1, error);
    GRNN_ALLOCATE(s->filled, s->nodes, error);
    GRNN_ALLOCATE(s->neighbors, s->links, error);
    GRNN_ALLOCATE(s->reverses, s->links, error);
    GRNN_ALLOCATE(s->pair_starts, s->blocks + 1, error);
    GRNN_ALLOCATE(s->bits, s->pairs, error);
    GRNN_TRY(grnn_picks_allocate(&s->rows, error));
    GRNN_TRY(grnn_picks_allocate(&s->places, error));
    GRNN_TRY(grnn_picks_allocate(&s->differences, error));
    return grnn_picks_allocate(&s->means, error);
}

static void slice_free(slice *s) {
    free(s->starts);
    free(s->filled);
    free(s->neighbors);
    free(s->reverses);
    free(s->pair_starts);
    free(s->bits);
    grnn_picks_free(&s->rows);
    grnn_picks_free(&s->places);
    grnn_picks_free(&s->differences);
    grnn_picks_free(&s->means);
}

static void slice_clear(slice *s) {
    s->blocks = s->nodes = s->links = s->pairs = 0;
    s->rows.count = s->places.count = s->differences.count = s->means.count = 0;
}

// The pairs before those of new node `node`.
static int32_t count_pairs(int32_t known, int32_t node) {
    return (node - known) * (node + known - 1) / 2;
}

static void link_nodes(slice *s, int32_t u, int32_t v) {
    int32_t from_v = s->filled[u]++, from_u = s->filled[v]++;
    s->neighbors[from_v] = v, s->reverses[from_v] = from_u;
    s->neighbors[from_u] = u, s->reverses[from_u] = from_v;
}

// Adds the block after the first `known` of a graph's `nodes`. Its `edges` are sorted as by
// grnn_edges_in_order; those of the block, if they are there yet, are the target.
static void slice_add(slice *s, const gran *net, const grnn_edges *edges, int32_t known,
                      int32_t nodes) {
    int32_t first = s->nodes, end = GRNN_MIN(nodes, known + net->header.block_size);
    int32_t pairs = count_pairs(known, end), *degrees = s->filled + first;
    int64_t old = 0;
    for (int32_t u = 0; u < end; u++)
        degrees[u] = u < known ? end - known : end - 1;
    for (; old < edges->count && edges->items[old].u < known; old++)
        degrees[edges->items[old].u]++, degrees[edges->items[old].v]++;
    for (int32_t u = 0; u < end; u++) {
        s->starts[first + u + 1] = s->links += degrees[u];
        s->filled[first + u] = s->starts[first + u];
        int32_t row = u < known ? OWN_AGE + grnn_bin_of(known - 1 - u)
                                : NODES_LEFT + grnn_bin_of(nodes - 1 - u);
        grnn_picks_add(&s->rows, first + u, row, 1);
    }
    for (int64_t i = 0; i < old; i++) {
        int32_t u = edges->items[i].u, v = edges->items[i].v;
        link_nodes(s, first + u, first + v);
        grnn_picks_add(&s->rows, first + u, NEIGHBOR_AGE + grnn_bin_of(known - 1 - v), 1);
        grnn_picks_add(&s->rows, first + v, NEIGHBOR_AGE + grnn_bin_of(known - 1 - u), 1);
    }
    memset(s->bits + s->pairs, 0, pairs);
    for (int64_t i = old; i < edges->count && edges->items[i].u < end; i++)
        s->bits[s->pairs + count_pairs(known, edges->items[i].u) + edges->items[i].v] = 1;
    for (int32_t u = known; u < end; u++) {
        grnn_picks_add(&s->places, first + u, u - known, 1);
        for (int32_t v = 0; v < u; v++, s->pairs++) {
            link_nodes(s, first + u, first + v);
            grnn_picks_add(&s->differences, s->pairs, first + u, 1);
            grnn_picks_add(&s->differences, s->pairs, first + v, -1);
            grnn_picks_add(&s->means, s->blocks, s->pairs, SHARE_PACE / (float)pairs);
        }
    }
    s->nodes += end;
    s->pair_starts[++s->blocks] = s->pairs;
    set_shapes(s, net);
}

typedef struct {
    grnn_tensor edges, shares; // logits: [pairs, COMPONENTS] and [blocks, COMPONENTS]
} mixture;

static mixture predict(const gran *net, grnn_tape *tape, const slice *s) {
    grnn_arena *arena = tape->arena;
    grnn_links links = {s->nodes, s->links,
                        .starts = grnn_sequences_of(tape, s->starts, s->nodes).starts};
    links.neighbors = grnn_arena_upload(arena, s->neighbors, s->links, sizeof(int32_t));
    links.reverses = grnn_arena_upload(arena, s->reverses, s->links, sizeof(int32_t));
    grnn_gathering rows = grnn_gathering_of(tape, &s->rows);
    grnn_gathering places = grnn_gathering_of(tape, &s->places);
    grnn_gathering differences = grnn_gathering_of(tape, &s->differences);
    grnn_gathering means = grnn_gathering_of(tape, &s->means);

    grnn_tensor h = grnn_gather(tape, grnn_table(tape, net->start), &rows); // [nodes, WIDTH]
    for (const struct gran_round *round = net->rounds; round < net->rounds + ROUNDS; round++) {
        grnn_tensor messages = grnn_linear(tape, round->attention.message, h, GRNN_IDENTITY);
        grnn_tensor keys = grnn_linear(tape, round->attention.key, h, GRNN_IDENTITY);
        grnn_add_gathered(tape, keys, grnn_table(tape, round->places), &places);
        grnn_tensor received = grnn_attend(tape, &round->attention, messages, keys, &links);
        h = grnn_step_gru(tape, &round->gru, received, h);
    }
    grnn_tensor pairs = grnn_gather(tape, h, &differences); // [pairs, WIDTH]
    grnn_tensor x = grnn_linear(tape, net->edge_head, pairs, GRNN_RELU);
    mixture result = {.edges = grnn_linear(tape, net->edge_logits, x, GRNN_IDENTITY)};
    x = grnn_gather(tape, grnn_linear(tape, net->share_head, pairs, GRNN_RELU), &means);
    result.shares = grnn_linear(tape, net->share_logits, x, GRNN_IDENTITY);
    return result;
}

// Training.

// A batch runs a slice at a time, to stay in the cache. A slice ends once it has this much.
enum { SLICE_NODES = 2048, SLICE_EDGES = 16 * SLICE_NODES, DEFAULT_BATCH = 32 };

// Without a budget a job makes this many passes over the blocks, within bounds.
#define MOST_DEFAULT_WORK 4e12
enum { DEFAULT_PASSES = 40, LEAST_DEFAULT_UPDATES = 500, MOST_DEFAULT_UPDATES = 20000 };

typedef struct {
    grnn_feed base;
    grnn_feed_request request;
    struct prefix {
        grnn_edges edges;
        int32_t known, nodes;
    } *prefixes; // [sequences]
    slice slice;
} gran_feed;

static double count_work(const gran *net, double nodes, double pairs) {
    return nodes * (double)(net->edge_head.offset - net->rounds[0].attention.message.offset) +
           pairs * (double)(net->share_logits.offset - net->edge_head.offset);
}

static int64_t longest(const grnn_model *, const grnn_collection *) {
    return 1;
}

static grnn_workload workload(const grnn_model *model, const grnn_collection *graphs,
                              grnn_segment_shape shape) {
    const gran *net = model->details;
    grnn_workload load = {.sequences = shape.sequences ? shape.sequences : DEFAULT_BATCH};
    double nodes = (double)grnn_collection_measure(graphs).nodes;
    double known = fmax(1, nodes / (double)graphs->count / 2);
    load.work = load.sequences * count_work(net, known, known * net->header.block_size);
    double updates = fmin(DEFAULT_PASSES * nodes / load.sequences, MOST_DEFAULT_WORK / load.work);
    load.updates = (int64_t)fmax(LEAST_DEFAULT_UPDATES, fmin(updates, MOST_DEFAULT_UPDATES));
    return load;
}

static slice largest_in_training(const gran *net, const grnn_collection *graphs, int32_t batch) {
    grnn_collection_size size = grnn_collection_measure(graphs);
    int64_t nodes = size.most_nodes, edges = size.most_edges, others = batch - 1;
    return largest_slice(net, batch, nodes + GRNN_MIN(others * nodes, SLICE_NODES),
                         edges + GRNN_MIN(others * edges, SLICE_EDGES));
}

static void learn_slice(const gran *net, grnn_tape *tape, const slice *s, int32_t batch) {
    grnn_tape_mark mark = grnn_tape_here(tape);
    mixture logits = predict(net, tape, s);
    grnn_mixture_targets targets = {s->blocks,
                                    grnn_sequences_of(tape, s->pair_starts, s->blocks).starts,
                                    .scale = 1 / (float)(batch * net->header.block_size)};
    targets.bits = grnn_arena_upload(tape->arena, s->bits, s->pairs, 1);
    grnn_add_mixture_loss(tape, logits.edges, logits.shares, targets);
    grnn_tape_backward_to(tape, mark);
}

static int64_t rehearse(const grnn_model *model, const grnn_collection *graphs,
                        grnn_segment_shape shape, grnn_tape *tape) {
    slice s = largest_in_training(model->details, graphs, shape.sequences);
    learn_slice(model->details, tape, &s, shape.sequences);
    return 8LL * s.links + grnn_picks_bytes(&s.rows) + 2 * grnn_picks_bytes(&s.differences) +
           16 * grnn_collection_measure(graphs).most_edges * shape.sequences;
}

static grnn_status open_feed(grnn_feed **base, const grnn_feed_request *request,
                             grnn_error *error) {
    gran_feed *feed;
    GRNN_ALLOCATE(feed, 1, error);
    *base = &feed->base;
    feed->request = *request;
    feed->slice =
        largest_in_training(request->model->details, request->graphs, request->shape.sequences);
    GRNN_ALLOCATE(feed->prefixes, request->shape.sequences, error);
    return slice_allocate(&feed->slice, error);
}

static void close_feed(grnn_feed *base) {
    gran_feed *feed = (gran_feed *)base;
    for (int32_t i = 0; feed->prefixes && i < feed->request.shape.sequences; i++)
        grnn_edges_free(&feed->prefixes[i].edges);
    free(feed->prefixes);
    slice_free(&feed->slice);
    free(feed);
}

typedef struct {
    gran_feed *feed;
    uint64_t key;
} batch_job;

// A batch's blocks lie evenly from the starts of graphs to their ends, which steadies its loss.
static grnn_status draw_prefix(void *context, int64_t index, grnn_error *error) {
    const batch_job *job = context;
    const grnn_feed_request *request = &job->feed->request;
    const gran *net = request->model->details;
    double place =
        ((double)index + grnn_random_unit(&(grnn_random){job->key, 0})) / request->shape.sequences;
    grnn_random random = {grnn_random_at(job->key, index + 1), 0};
    const grnn_graph *graph =
        &request->graphs->graphs[grnn_random_below(&random, request->graphs->count)];
    struct prefix *prefix = &job->feed->prefixes[index];
    prefix->nodes = graph->nodes;
    prefix->known = 1 + (int32_t)(place * (graph->nodes - 1));
    return grnn_edges_in_order(&prefix->edges, graph, net->header.ordering, &random, error);
}

static grnn_status draw(grnn_feed *base, int64_t update, grnn_arena *, grnn_error *error) {
    gran_feed *feed = (gran_feed *)base;
    *base = (grnn_feed){.steps = 1};
    batch_job job = {feed, grnn_random_stream(feed->request.seed, GRNN_STREAM_BATCH, update).key};
    return grnn_parallel_try(feed->request.pool, feed->request.shape.sequences, draw_prefix, &job,
                             error);
}

static void forward(grnn_feed *base, grnn_tape *tape, int64_t) {
    gran_feed *feed = (gran_feed *)base;
    const gran *net = feed->request.model->details;
    slice *s = &feed->slice;
    int32_t batch = feed->request.shape.sequences;
    for (const struct prefix *next = feed->prefixes, *end = next + batch; next < end;) {
        slice_clear(s);
        for (; next < end && s->nodes < SLICE_NODES && s->links / 2 - s->pairs < SLICE_EDGES;
             next++)
            if (next->known < next->nodes)
                slice_add(s, net, &next->edges, next->known, next->nodes);
        if (s->blocks > 0)
            learn_slice(net, tape, s, batch);
        base->work += count_work(net, s->nodes, s->pairs);
    }
}

static const grnn_learner learner = {
    .segment_length = 1,
    .learning_rate = 0.004,
    .longest = longest,
    .workload = workload,
    .decay = grnn_warm_then_cool,
    .rehearse = rehearse,
    .open = open_feed,
    .close = close_feed,
    .draw = draw,
    .forward = forward,
};

static grnn_status measure_loss(const grnn_loss_request *request, double *loss, grnn_error *error) {
    int32_t blocks = GRNN_MIN(GRNN_MAX(request->graph->nodes - 1, 1), 2 * DEFAULT_BATCH);
    return grnn_measure_by_feed(request, (grnn_segment_shape){blocks, 1}, loss, error);
}

// Sampling.

// Draws one component for the block, and under it the edges of the nodes from `known` to `end`.
static grnn_status draw_rows(grnn_draft *draft, int32_t known, int32_t end, const float *logits,
                             const float *shares, grnn_error *error) {
    static const float no_offsets[COMPONENTS];
    grnn_random random = {draft->key, (uint64_t)known << 32};
    logits += grnn_draw_softmax(shares, no_offsets, COMPONENTS, &random);
    for (int32_t u = known; u < GRNN_MIN(end, draft->nodes); u++)
        for (int32_t v = 0; v < u; v++, logits += COMPONENTS)
            if (grnn_random_unit(&random) * (1 + expf(-*logits)) < 1)
                GRNN_TRY(grnn_edges_add(&draft->edges, u, v, error));
    return GRNN_OK;
}

static int64_t measure_prediction(const grnn_sampling *sampling, const slice *s) {
    grnn_arena arena = {.backend = sampling->backend};
    grnn_tape tape;
    grnn_tape_start(&tape, &arena, sampling->weights, NULL, NULL);
    predict(sampling->model->details, &tape, s);
    return arena.peak;
}

// Draws on from `*known` nodes, until the drafts' edges outgrow the room that it made for them, or
// until they are done. Then `*known` is 0.
static grnn_status draw_blocks(const grnn_sampling *wave, int32_t *known, grnn_error *error) {
    const gran *net = wave->model->details;
    grnn_profile size = grnn_wave_size(wave);
    int64_t room = 2 * size.edges + 4 * size.nodes;
    GRNN_AUTO(slice) s = largest_slice(net, wave->count, size.nodes, room);
    GRNN_AUTO(grnn_arena) arena = {0};
    GRNN_TRY(grnn_arena_open(&arena, wave->backend, measure_prediction(wave, &s), error));
    grnn_tape tape;
    grnn_tape_start(&tape, &arena, wave->weights, NULL, NULL);
    GRNN_AUTO_FREE float *edges = NULL, *shares = NULL;
    GRNN_ALLOCATE(edges, (int64_t)s.pairs * COMPONENTS, error);
    GRNN_ALLOCATE(shares, (int64_t)s.blocks * COMPONENTS, error);
    GRNN_TRY(slice_allocate(&s, error));

    int32_t stride = wave->stride ? wave->stride : net->header.block_size;
    for (; grnn_wave_size(wave).edges <= room; *known += stride) {
        slice_clear(&s);
        for (const grnn_draft *draft = wave->drafts; draft < wave->drafts + wave->count; draft++)
            if (*known < draft->nodes)
                slice_add(&s, net, &draft->edges, *known, draft->nodes);
        if (s.blocks == 0) {
            *known = 0;
            break;
        }
        grnn_tape_rewind(&tape, 0);
        mixture logits = predict(net, &tape, &s);
        GRNN_TRY(grnn_tensor_download(wave->backend, logits.edges, edges, error));
        GRNN_TRY(grnn_tensor_download(wave->backend, logits.shares, shares, error));
        for (int64_t i = 0, block = 0; i < wave->count; i++) {
            grnn_draft *draft = &wave->drafts[i];
            if (*known >= draft->nodes)
                continue;
            GRNN_TRY(draw_rows(draft, *known, *known + stride,
                               edges + (int64_t)s.pair_starts[block] * COMPONENTS,
                               shares + block * COMPONENTS, error));
            // A sample may well have more edges than the training graph that it takes after.
            if (draft->edges.count > 2LL * MOST_EDGES)
                return grnn_check_size(wave->model, (grnn_profile){0, draft->edges.count}, error);
            block++;
        }
    }
    return GRNN_OK;
}

static grnn_status fill_wave(const grnn_sampling *wave, grnn_error *error) {
    for (int32_t known = 1; known > 0;)
        GRNN_TRY(draw_blocks(wave, &known, error));
    return GRNN_OK;
}

static grnn_status sample(const grnn_sampling *sampling, grnn_error *error) {
    const grnn_model *model = sampling->model;
    const gran *net = model->details;
    if (sampling->stride > net->header.block_size)
        return GRNN_FAIL_PARAM(error, "stride", "stride may not pass the model's block_size of %d",
                               net->header.block_size);
    int64_t nodes = 1, edges = 0;
    for (int64_t i = 0; i < sampling->count; i++) {
        nodes = GRNN_MAX(nodes, sampling->drafts[i].nodes);
        edges = GRNN_MAX(edges, model->profiles[sampling->drafts[i].profile].edges);
    }
    GRNN_TRY(grnn_check_size(model, (grnn_profile){nodes, 0}, error));
    slice one = largest_slice(net, 1, nodes, 2 * GRNN_MIN(edges, MOST_EDGES) + 4 * nodes);
    return grnn_sample_in_waves(sampling, measure_prediction(sampling, &one), fill_wave, error);
}

// The model's details.

static grnn_status fit(grnn_model *model, const grnn_fit_request *request, grnn_error *error) {
    gran *net;
    GRNN_ALLOCATE(net, 1, error);
    model->details = net;
    net->header.ordering =
        request->ordering == GRNN_ORDERING_UNSET ? GRNN_ORDERING_DFS : request->ordering;
    net->header.block_size = GRNN_MAX(request->block_size, 1);
    lay_out(model);
    return GRNN_OK;
}

// Edges start as rare as they are in the data, and components unlike each other but equally likely.
// Gates start nearly shut, since a new node hears everyone.
static void initialize(grnn_model *model, uint64_t) {
    const gran *net = model->details;
    double edges = 1, pairs = 2;
    for (int64_t i = 0; i < model->profile_count; i++) {
        edges += (double)model->profiles[i].edges;
        pairs += count_pairs(0, (int32_t)model->profiles[i].nodes);
    }
    for (int i = 0; i < COMPONENTS; i++)
        model->weights[grnn_bias_offset(net->edge_logits) + i] =
            (float)log(edges / (pairs - edges));
    for (int64_t at = net->edge_logits.offset; at < grnn_bias_offset(net->edge_logits); at++)
        model->weights[at] *= 4;
    for (int64_t at = net->share_logits.offset; at < grnn_bias_offset(net->share_logits); at++)
        model->weights[at] = 0;
    for (int i = 0; i < ROUNDS; i++)
        model->weights[grnn_bias_offset(net->rounds[i].attention.gate)] = -2;
}

static void write_details(const grnn_model *model, grnn_record_writer *writer) {
    const gran *net = model->details;
    grnn_record_write(writer, &net->header, 1, sizeof net->header);
}

static grnn_status read_details(grnn_model *model, grnn_record_reader *reader, grnn_error *error) {
    struct gran_header header = {0};
    GRNN_TRY(grnn_record_read(reader, &header, 1, sizeof header, error));
    if (header.ordering < 0 || header.ordering >= GRNN_ORDERINGS || header.block_size < 1 ||
        header.block_size > GRNN_MAX_BLOCK)
        return GRNN_FAIL_DAMAGED(error, reader, "its ordering or block size is impossible");
    return fit(model,
               &(grnn_fit_request){.ordering = header.ordering, .block_size = header.block_size},
               error);
}

static void describe(const grnn_model *model, json_t *description) {
    const gran *net = model->details;
    json_object_update_new(description, json_pack("{ss si}", "ordering",
                                                  grnn_ordering_names[net->header.ordering],
                                                  "block_size", net->header.block_size));
}

const grnn_architecture grnn_gran = {
    .has_ordering = true,
    .has_blocks = true,
    .largest = {MOST_NODES, MOST_EDGES},
    .learner = &learner,
    .fit = fit,
    .read = read_details,
    .write = write_details,
    .initialize = initialize,
    .free_details = free,
    .describe = describe,
    .smooth = grnn_smooth_sizes,
    .sample = sample,
    .measure_loss = measure_loss,
};
