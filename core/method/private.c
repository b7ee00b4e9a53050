#include "method/private.h"

#include "method/private_graphs.h"

// One over delta should far exceed the number of units, which is itself protected.
static const double default_deltas[] = {[GRNN_UNIT_EDGE] = 0, [GRNN_UNIT_GRAPH] = 1e-6};

static grnn_status protect_edges(grnn_trainer *trainer, grnn_collection *dataset,
                                 grnn_error *error) {
    if (dataset->count != 1)
        return GRNN_FAIL_PARAM(error, "privacy.unit",
                               "the unit edge is for one network; a collection takes graph");
    return grnn_private_network(trainer, dataset, error);
}

static grnn_status protect_graphs(grnn_trainer *trainer, grnn_collection *dataset,
                                  grnn_error *error) {
    if (dataset->count == 1)
        return GRNN_FAIL_PARAM(error, "privacy.unit",
                               "the unit graph is for a collection; one network takes edge");
    return grnn_private_graphs_open(trainer, dataset, error);
}

// Stand-ins have neither direction nor labels. What the user asked for is not dropped in silence.
static grnn_status check_attributes(grnn_trainer *trainer, const grnn_schema *schema,
                                    grnn_error *error) {
    if (!trainer->options.attributes)
        return GRNN_OK;
    if (schema->is_directed || schema->node_labels.is_users_choice ||
        schema->edge_labels.is_users_choice)
        return GRNN_FAIL_PARAM(error, "attributes",
                               "a private job cannot cover direction or labels; add attributes: "
                               "false to model the plain graph");
    trainer->left_labels_out = schema->node_labels.count || schema->edge_labels.count;
    return GRNN_OK;
}

grnn_status grnn_private_open(grnn_trainer *trainer, grnn_collection *dataset, grnn_error *error) {
    grnn_privacy *asked = &trainer->options.privacy;
    if (asked->epsilon == 0)
        return GRNN_OK;
    GRNN_TRY(check_attributes(trainer, &dataset->schema, error));
    if (asked->unit == GRNN_UNIT_UNSET)
        asked->unit = dataset->count == 1 ? GRNN_UNIT_EDGE : GRNN_UNIT_GRAPH;
    if (asked->delta < 0)
        asked->delta = default_deltas[asked->unit];
    trainer->guarantee = (grnn_guarantee){asked->epsilon, asked->delta, .unit = asked->unit};
    return asked->unit == GRNN_UNIT_EDGE ? protect_edges(trainer, dataset, error)
                                         : protect_graphs(trainer, dataset, error);
}

grnn_status grnn_private_state_guarantee(grnn_trainer *trainer, grnn_error *error) {
    if (trainer->guarantee.epsilon == 0)
        return GRNN_OK;
    grnn_guarantee *part = grnn_model_parts_add(&trainer->model.parts, GRNN_PART_GUARANTEE, error);
    if (!part)
        return GRNN_NO_MEMORY;
    *part = trainer->guarantee;
    return GRNN_OK;
}
