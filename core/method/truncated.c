// Truncated backpropagation: state flows from segment to segment and gradients do not. Every
// segment shares the batch's loss divisor, so the loss does not depend on where the cuts are.
#include "base/memory.h"
#include "method/internal.h"

grnn_status grnn_pass_start(grnn_pass *pass, grnn_trainer *trainer, int64_t update,
                            grnn_error *error) {
    grnn_arena *arena = &trainer->arena;
    pass->first_low = arena->low;
    grnn_tape_start(&pass->tape, arena, trainer->adam.weights, trainer->adam.gradients,
                    grnn_arena_zeros(arena, 1, sizeof(double)));
    GRNN_TRY(trainer->learner->draw(trainer->feed, update, arena, error));
    pass->segment_low = arena->low;
    pass->steps_left = trainer->feed->steps;
    int64_t segments = trainer->options.segments;
    pass->segment_steps = trainer->plan.shape.steps;
    if (segments)
        pass->segment_steps =
            GRNN_MIN(pass->segment_steps, GRNN_CEIL_DIV(pass->steps_left, segments));
    return GRNN_OK;
}

void grnn_pass_advance(grnn_pass *pass, grnn_trainer *trainer) {
    trainer->learner->forward(trainer->feed, &pass->tape, pass->segment_steps);
    grnn_tape_backward(&pass->tape);
    grnn_tape_rewind(&pass->tape, pass->segment_low);
    pass->steps_left -= pass->segment_steps;
}

grnn_status grnn_pass_finish(grnn_pass *pass, double *loss, grnn_error *error) {
    grnn_backend *backend = pass->tape.arena->backend;
    grnn_tape_rewind(&pass->tape, pass->first_low);
    return backend->table->download(backend, loss, pass->tape.loss, sizeof *loss, error);
}
