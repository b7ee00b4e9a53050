// Fits and stores a merge-split model. Its part of a file is the compound's, the shares and the
// catalogue.
#include "model/compound/merge_split.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/smooth.h"

// The network learns from as many matchings of each graph as fit in this many nodes and edges.
enum { MATCHED_SIZE = 1000000, MOST_MATCHINGS = 32 };

// A level that takes away less than this share of the nodes is the last.
#define LEAST_GAIN 0.1

// The most that a stored share moves, in the standard deviations that chance would give its count.
#define SHARE_BLUR 0.3

// Coarsens every matching of every graph, a level at a time.
typedef struct {
    const grnn_fit_request *request;
    int64_t count, matchings;
    int32_t levels;                                // so far
    grnn_level *tops;                              // [count], whose signatures are their lineages'
    grnn_lineage *lineages;                        // [count]
    grnn_level_size (*sizes)[GRNN_MAX_LEVELS + 1]; // [count]
} coarsening;

static void coarsening_free(coarsening *job) {
    for (int64_t i = 0; job->lineages && i < job->count; i++) {
        grnn_level_free(&job->tops[i]);
        grnn_lineage_free(&job->lineages[i]);
    }
    free(job->tops);
    free(job->lineages);
    free(job->sizes);
}

// The lineage takes the signatures of the level that is left behind.
static void leave_level(coarsening *job, int64_t index) {
    job->lineages[index].at[job->levels] = job->tops[index].signatures;
    job->tops[index].signatures = NULL;
    grnn_level_free(&job->tops[index]);
}

static grnn_status coarsen_one(void *context, int64_t index, grnn_error *error) {
    coarsening *job = context;
    grnn_level *top = &job->tops[index], coarse;
    if (job->levels == 0)
        GRNN_TRY(
            grnn_level_start(top, &job->request->graphs->graphs[index / job->matchings], error));
    GRNN_TRY(grnn_level_measure(&job->sizes[index][job->levels], &top->graph, error));
    grnn_random random = grnn_random_stream(job->request->seed, GRNN_STREAM_MATCHING, index);
    grnn_status status = grnn_coarsen(&coarse, top, grnn_random_at(random.key, job->levels), error);
    leave_level(job, index);
    *top = coarse;
    return status;
}

static grnn_status coarsen_all(coarsening *job, grnn_error *error) {
    const grnn_fit_request *request = job->request;
    grnn_collection_size size = grnn_collection_measure(request->graphs);
    job->matchings = GRNN_MIN(
        1 + MATCHED_SIZE / (size.nodes + size.edges + 64 * request->graphs->count), MOST_MATCHINGS);
    job->count = job->matchings * request->graphs->count;
    GRNN_ALLOCATE(job->sizes, job->count, error);
    GRNN_ALLOCATE(job->tops, job->count, error);
    GRNN_ALLOCATE(job->lineages, job->count, error);
    for (bool gains = true; gains && job->levels < request->levels; job->levels++) {
        GRNN_TRY(grnn_parallel_try(request->pool, job->count, coarsen_one, job, error));
        double before = 0, after = 0;
        for (int64_t i = 0; i < job->count; i++) {
            before += (double)job->sizes[i][job->levels].nodes;
            after += job->tops[i].graph.nodes;
        }
        gains = after < (1 - LEAST_GAIN) * before;
    }
    return GRNN_OK;
}

static void set_shares(grnn_level_shares *shares, const grnn_level_size *sizes, int32_t levels) {
    float each = 1 / (float)GRNN_MAX(sizes[0].nodes, 1);
    for (int32_t level = 0; level <= levels; level++) {
        const grnn_level_size *own = &sizes[level];
        bool has_extras = level < levels && own->edges - own->nodes > own[1].edges - own[1].nodes;
        shares[level] = (grnn_level_shares){
            each * (float)own->nodes,  each * (float)own->edges, each * (float)own->triangles,
            each * (float)own->wedges, own->is_bipartite,        has_extras};
    }
}

// Labels the coarsest graphs, and takes them and their sizes.
static grnn_status take_tops(grnn_merged *merged, coarsening *job, grnn_error *error) {
    GRNN_ALLOCATE(merged->shares, job->count * (job->levels + 1), error);
    for (int64_t i = 0; i < job->count; i++) {
        job->sizes[i][job->levels] =
            (grnn_level_size){job->tops[i].graph.nodes, .edges = job->tops[i].graph.edges};
        set_shares(grnn_shares_of(merged, i), job->sizes[i], job->levels);
        GRNN_TRY(grnn_collection_add(&merged->coarse, &job->tops[i].graph, error));
        leave_level(job, i);
        grnn_graph *graph = &merged->coarse.graphs[i];
        grnn_signature *const *at = job->lineages[i].at;
        GRNN_TRY(grnn_label_nodes(graph, at[job->levels], at[job->levels - 1], job->levels, error));
        // The lineages are freed before training, but the allocator may keep their pages.
        merged->refiner.coarse_bytes +=
            1024 + 16 * (graph->nodes + graph->edges) +
            2 * job->sizes[i][0].nodes * (int64_t)sizeof(grnn_signature);
    }
    return GRNN_OK;
}

static grnn_subnetwork member(const grnn_compound *compound, const grnn_collection *graphs,
                              int32_t index) {
    const grnn_merged *merged = (const grnn_merged *)compound;
    if (index == 0)
        return (grnn_subnetwork){compound->network, grnn_learner_of(&compound->network),
                                 &merged->coarse, 0};
    grnn_model refiner = {.details = (void *)&merged->refiner, .layout = merged->refiner_layout};
    return (grnn_subnetwork){refiner, &grnn_refiner_learner, graphs,
                             compound->network.layout.floats};
}

static grnn_status create(grnn_model *model, grnn_error *error) {
    GRNN_TRY(grnn_compound_create(model, sizeof(grnn_merged), error));
    grnn_compound *compound = model->details;
    compound->network.has_labels = true;
    compound->members = 2;
    compound->member = member;
    return GRNN_OK;
}

static grnn_status derive(grnn_model *model, grnn_error *error) {
    grnn_merged *merged = model->details;
    merged->refiner.levels = merged->compound.levels;
    grnn_refiner_lay_out(&merged->refiner, &merged->refiner_layout);
    GRNN_ALLOCATE(merged->size_spreads, model->profile_count, error);
    GRNN_TRY(grnn_size_spreads_find(merged->size_spreads, model, error));
    return grnn_compound_lay_out(model, error);
}

static grnn_status coarsen(grnn_merged *merged, const grnn_fit_request *request,
                           grnn_error *error) {
    GRNN_AUTO(coarsening) job = {.request = request};
    GRNN_TRY(coarsen_all(&job, error));
    merged->compound.levels = merged->catalogue.levels = job.levels;
    GRNN_TRY(take_tops(merged, &job, error));
    return grnn_catalogue_collect(&merged->catalogue, &merged->coarse, job.lineages, request->seed,
                                  error);
}

static grnn_status fit(grnn_model *model, const grnn_fit_request *request, grnn_error *error) {
    GRNN_TRY(create(model, error));
    grnn_merged *merged = model->details;
    GRNN_TRY(coarsen(merged, request, error));
    grnn_fit_request coarse = *request;
    coarse.graphs = &merged->coarse;
    GRNN_TRY(grnn_model_fit(&merged->compound.network, &coarse, error));
    return derive(model, error);
}

static int64_t count_shares(const grnn_compound *compound) {
    return compound->network.profile_count * (compound->levels + 1);
}

static void write_details(const grnn_model *model, grnn_record_writer *writer) {
    const grnn_merged *merged = model->details;
    grnn_compound_write(model, writer);
    grnn_record_write(writer, merged->shares, count_shares(&merged->compound),
                      sizeof *merged->shares);
    grnn_catalogue_write(&merged->catalogue, writer);
}

static bool is_possible(grnn_level_shares shares) {
    return shares.nodes >= 0 && shares.edges >= 0 && shares.triangles >= 0 && shares.wedges >= 0 &&
           isfinite(shares.nodes + shares.edges + shares.triangles + shares.wedges);
}

static grnn_status read_details(grnn_model *model, grnn_record_reader *reader, grnn_error *error) {
    GRNN_TRY(create(model, error));
    grnn_merged *merged = model->details;
    GRNN_TRY(grnn_compound_read(model, reader, error));
    merged->shares = grnn_record_read_array(reader, count_shares(&merged->compound),
                                            sizeof *merged->shares, error);
    if (!merged->shares)
        return error->status;
    for (int64_t i = 0; i < count_shares(&merged->compound); i++)
        if (!is_possible(merged->shares[i]))
            return GRNN_FAIL_DAMAGED(error, reader, "a level's size is impossible");
    merged->catalogue.levels = merged->compound.levels;
    GRNN_TRY(grnn_catalogue_read(&merged->catalogue, reader, error));
    return derive(model, error);
}

static void free_details(void *details) {
    grnn_merged *merged = details;
    grnn_model_free(&merged->compound.network);
    grnn_catalogue_free(&merged->catalogue);
    grnn_collection_free(&merged->coarse);
    free(merged->shares);
    free(merged->size_spreads);
    free(merged);
}

// `shrinkage` is the mean share of the original nodes that each level has.
static void describe(const grnn_model *model, json_t *description) {
    const grnn_merged *merged = model->details;
    int64_t count = merged->compound.network.profile_count;
    json_t *shrinkage = json_array();
    for (int32_t level = 1; level <= merged->compound.levels; level++) {
        double sum = 0;
        for (int64_t i = 0; i < count; i++)
            sum += grnn_shares_of(merged, i)[level].nodes;
        json_array_append_new(shrinkage, json_real(round(1000 * sum / (double)count) / 1000));
    }
    grnn_compound_describe(model, description);
    json_object_set_new(description, "shrinkage", shrinkage);
}

static void blur(float *share, int64_t nodes, grnn_random *random) {
    *share *= (float)(1 + SHARE_BLUR * (2 * grnn_random_unit(random) - 1) /
                              sqrt(*share * (double)nodes + 1));
}

// A graph's matchings get the same noise on their shares, so that a mean does not take it off.
static grnn_status smooth(grnn_model *model, const bool *is_common, grnn_random *random,
                          grnn_error *error) {
    grnn_merged *merged = model->details;
    grnn_model *network = &merged->compound.network;
    int64_t matchings = network->profile_count / model->profile_count;
    uint64_t key = grnn_random_next(random);
    GRNN_AUTO_FREE bool *is_common_matching = NULL;
    GRNN_ALLOCATE(is_common_matching, network->profile_count, error);
    for (int64_t i = 0; i < network->profile_count; i++) {
        is_common_matching[i] = is_common[i / matchings];
        grnn_random noise = {grnn_random_at(key, i / matchings), 0};
        int64_t nodes = model->profiles[i / matchings].nodes;
        for (grnn_level_shares *own = grnn_shares_of(merged, i);
             own < grnn_shares_of(merged, i + 1); own++) {
            blur(&own->edges, nodes, &noise);
            blur(&own->triangles, nodes, &noise);
            blur(&own->wedges, nodes, &noise);
            blur(&own->nodes, nodes * nodes, &noise); // only so that no fraction can be read off
        }
    }
    GRNN_TRY(grnn_architecture_of(network)->smooth(network, is_common_matching, random, error));
    GRNN_TRY(grnn_smooth_sizes(model, is_common, random, error));
    return grnn_size_spreads_find(merged->size_spreads, model, error);
}

// The network's own jitter would take a graph's matchings for graphs of nearly one size.
static int64_t jitter_size(const grnn_model *model, int32_t profile, grnn_random *random) {
    const grnn_merged *merged = model->details;
    bool jitters = grnn_architecture_of(&merged->compound.network)->jitter_size != NULL;
    return grnn_size_stray(model->profiles[profile].nodes,
                           jitters ? merged->size_spreads[profile] : 0, random);
}

// That of one coarse form of the graph. The refiner's loss is left out.
static grnn_status measure_loss(const grnn_loss_request *request, double *loss, grnn_error *error) {
    int32_t levels = ((const grnn_compound *)request->model->details)->levels;
    GRNN_AUTO(grnn_level) coarse = {0};
    GRNN_AUTO(grnn_level) fine = {0};
    GRNN_TRY(grnn_level_start(&coarse, request->graph, error));
    for (int32_t level = 0; level < levels; level++)
        GRNN_TRY(grnn_level_climb(&coarse, &fine, grnn_random_at(request->key, level), error));
    GRNN_TRY(grnn_label_nodes(&coarse.graph, coarse.signatures, fine.signatures, levels, error));
    grnn_loss_request own = *request;
    own.graph = &coarse.graph;
    return grnn_compound_measure_loss(&own, 0, loss, error);
}

const grnn_architecture grnn_merge_split = {
    .fit = fit,
    .read = read_details,
    .write = write_details,
    .initialize = grnn_compound_initialize,
    .free_details = free_details,
    .describe = describe,
    .smooth = smooth,
    .jitter_size = jitter_size,
    .sample = grnn_merge_split_sample,
    .measure_loss = measure_loss,
};
