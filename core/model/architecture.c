#include "model/architecture.h"

#include <string.h>

#include "model/compound/compound.h"

#define ARCHITECTURES(ROW)                                                                         \
    ROW("graphrnn-sparse", grnn_graphrnn_sparse)                                                   \
    ROW("graphrnn", grnn_graphrnn)                                                                 \
    ROW("graphrnn-s", grnn_graphrnn_s)                                                             \
    ROW("erdos-renyi", grnn_erdos_renyi_baseline)                                                  \
    ROW("degree-matched", grnn_degree_matched_baseline)

#define NAME(name, architecture) name,
#define ADDRESS(name, architecture) &(architecture),

const char *const grnn_architecture_names[] = {ARCHITECTURES(NAME) NULL};
const grnn_architecture *const grnn_architectures[] = {ARCHITECTURES(ADDRESS)};

const char *const grnn_ablation_names[] = {"gru", "profile", "anchor-rule", NULL};

const grnn_architecture *grnn_architecture_of(const grnn_model *model) {
    if (strcmp(model->method, GRNN_SPLIT_MERGE) == 0)
        return &grnn_split_merge;
    if (strcmp(model->method, GRNN_MERGE_SPLIT) == 0)
        return &grnn_merge_split;
    return grnn_architectures[model->architecture];
}

const grnn_learner *grnn_learner_of(const grnn_model *model) {
    const grnn_architecture *architecture = grnn_architectures[model->architecture];
    if (grnn_architecture_of(model) == architecture)
        return architecture->learner;
    return &((const grnn_compound *)model->details)->learner;
}

grnn_status grnn_fill_drafts(const grnn_sampling *sampling, grnn_error *error) {
    return grnn_architecture_of(sampling->model)->sample(sampling, error);
}
