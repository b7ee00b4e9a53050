// Membership inference: guesses that the graphs which the model finds likelier were trained on.
#include <math.h>

#include "base/memory.h"
#include "model/architecture.h"
#include "report/check.h"

enum { MOST_A_SIDE = 256 };

typedef struct {
    const grnn_report_request *request;
    const int32_t *graphs;
    int32_t count;
    double losses[MOST_A_SIDE];
} side;

static grnn_status measure_graph(void *context, int64_t index, grnn_error *error) {
    side *own = context;
    const grnn_sampler *sampler = own->request->sampler;
    int32_t graph = own->graphs[index];
    grnn_loss_request request = {
        sampler->model, &own->request->dataset->graphs[graph],
        .key = grnn_random_stream(own->request->seed, GRNN_STREAM_REPORT, graph).key};
    GRNN_TRY(sampler->backend->table->fork(sampler->backend, &request.backend, error));
    grnn_status status =
        grnn_architecture_of(sampler->model)->measure_loss(&request, &own->losses[index], error);
    request.backend->table->close(request.backend);
    return status;
}

// Leaves out graphs that are too small to have a loss.
static grnn_status measure_side(side *own, grnn_error *error) {
    GRNN_TRY(grnn_parallel_try(own->request->pool, own->count, measure_graph, own, error));
    int32_t kept = 0;
    for (int32_t i = 0; i < own->count; i++)
        if (!isnan(own->losses[i]))
            own->losses[kept++] = own->losses[i];
    own->count = kept;
    return GRNN_OK;
}

// For each of `own`, the share of `other` that has a higher loss, with ties counting half.
static grnn_shares place(const side *own, const side *other) {
    grnn_shares shares = {0};
    for (const double *loss = own->losses; loss < own->losses + own->count; loss++) {
        double higher = 0;
        for (int32_t i = 0; i < other->count; i++)
            higher += other->losses[i] > *loss ? 1 : other->losses[i] == *loss ? 0.5 : 0;
        grnn_shares_add(&shares, higher / other->count);
    }
    return shares;
}

static double variance_of_mean(grnn_shares shares) {
    return fmax(0, shares.squares / shares.count - pow(shares.sum / shares.count, 2)) /
           (shares.count - 1);
}

// The area under the curve, its 95% interval by DeLong's method, and its error if it were chance.
static void compare(grnn_check *check, const side *members, const side *others) {
    grnn_shares placed = place(members, others);
    double width = 1.96 * sqrt(variance_of_mean(placed) + variance_of_mean(place(others, members)));
    check->value = placed.sum / placed.count;
    check->interval[0] = fmax(0, check->value - width);
    check->interval[1] = fmin(1, check->value + width);
    check->error =
        sqrt((members->count + others->count + 1) / (12.0 * members->count * others->count));
}

grnn_status grnn_check_membership(grnn_check *check, const grnn_report_request *request,
                                  grnn_error *error) {
    if (!request->sampler || !grnn_architecture_of(request->sampler->model)->measure_loss) {
        check->explanation = request->sampler ? "This architecture or method gives no likelihood."
                                              : "There is no model to give a likelihood.";
        return GRNN_OK;
    }
    *check = (grnn_check){
        "The chance that the model finds a training graph likelier than a held-out one (AUC).",
        .applies = true,
        .value = NAN,
        .chance = 0.5,
        .error = NAN,
        .of_copy = 1};
    // The first training graphs may only have validated, and would water the members down.
    const grnn_holdout *holdout = request->holdout;
    int32_t count = GRNN_MIN(holdout->training_count - holdout->training_count / 5, MOST_A_SIDE);
    side members = {request, holdout->training + holdout->training_count - count, .count = count};
    side others = {request, holdout->held_out,
                   .count = GRNN_MIN(holdout->held_out_count, MOST_A_SIDE)};
    GRNN_TRY(measure_side(&others, error));
    if (others.count < 2)
        return GRNN_OK;
    GRNN_TRY(measure_side(&members, error));
    if (members.count >= 2)
        compare(check, &members, &others);
    return GRNN_OK;
}
