// A decoder's loss and gradients. A team runs a row forward and keeps only the states between its
// chunks. It then takes the chunks in reverse, running each forward again into shared memory and
// straight back. Gradients stay in registers over all of a team's rows, and a last kernel adds the
// blocks' sums in order.
#include "decoder.cuh"

// What a member sums.
enum {
    SUM_HIDDEN_BIAS = 2 * GATES, // after the weights of outgoing_offset; by gate
    SUM_INPUT_BIAS = SUM_HIDDEN_BIAS + 3,
    SUM_AFTER_ONE = SUM_INPUT_BIAS + 3, // layer 0 splits its input bias by the bit before
    SUM_HEAD = SUM_AFTER_ONE + 3,       // the member's entry of head_slopes
    SUMS
};

// The gradients of the head's bias, the logit's weights and the logit's bias.
constexpr int HEAD_SLOPES = 2 * HEAD + 1;

struct team_memory {
    union {
        struct {
            state_ring ring;
            float4 gates[CHUNK][TEAM];
            // The gradients of the products that each layer's state feeds; two, in turn.
            alignas(16) float outgoing[2][LAYERS][2 * GATES + 4];
            float head_slopes[CHUNK][HEAD_SLOPES];
        } chunk;
        float sums[SUMS * TEAM]; // once the rows are done
    };
    double losses[CHUNK];
};
static_assert(sizeof(team_memory) <= PORTABLE_SHARED_BYTES, "a block has at least one team");

struct member_sums {
    float4 weights[QUADS];
    float after_zero[3], after_one[3], recalled, head;
};

// The workspace, in this order.
struct loss_workspace {
    packed_decoder *packed;
    float *sums;        // [blocks, SUMS, TEAM]
    float *checkpoints; // [teams with rows, chunks, TEAM]
    double *losses;     // [blocks]
};

GRNN_SHARED int count_chunks(int length) {
    return GRNN_CEIL_DIV(length + LAG, CHUNK);
}

// Bit i is the target at slot first - LAG + i, for a whole chunk. Slots before the row have a 1.
DEVICE uint32_t load_targets(const grnn_bit_targets &targets, int64_t row, int first) {
    int words = grnn_bit_words(targets.width), word = first / 32;
    const uint32_t *bits = targets.bits + row * words;
    uint64_t low = word > 0 ? bits[word - 1] : ~0U, high = word < words ? bits[word] : 0;
    return (uint32_t)((high << 32 | low) >> (32 + first % 32 - LAG));
}

// Bit i is this member's input at tick i of the chunk.
DEVICE uint32_t inputs_from(uint32_t targets) {
    return layer_index() == 0 ? targets >> (LAG - 1) : 0;
}

DEVICE void score_chunk(const grnn_decoder_loss_op &op, team_memory &memory, int first, int count,
                        uint32_t targets) {
    head_part part = run_head(op.decoder, op.weights, memory.chunk.ring, first, count);
    float slope, loss = grnn_bit_loss(part.logit, targets >> part.index & 1, &slope);
    bool has_slot = part.index < count && first + part.index >= LAG;
    slope = has_slot ? slope * op.targets.scale : 0;
    float *slopes = memory.chunk.head_slopes[part.index];
#pragma unroll
    for (int j = 0; j < 2; j++) {
        slopes[part.unit + j] = part.activations[j] > 0 ? slope * part.logit_weights[j] : 0;
        slopes[HEAD + part.unit + j] = slope * part.activations[j];
    }
    if (part.unit == 0) {
        slopes[2 * HEAD] = slope;
        memory.losses[part.index] += has_slot ? loss : 0;
    }
    sync_team();
}

// From the gradient of this member's state after the chunk to that of its state before.
DEVICE float run_backward(const packed_decoder *packed, team_memory &memory, int first, int count,
                          uint32_t inputs, float gradient, member_sums &sums) {
    int member = member_index(), layer = layer_index(), unit = member % WIDTH;
    float4 weights[QUADS];
#pragma unroll
    for (int k = 0; k < QUADS; k++)
        weights[k] = packed->backward[k][member];
#pragma unroll 1
    for (int i = count - 1; i >= 0; i--) {
        float4 gates = memory.chunk.gates[i][member];
        float previous = memory.chunk.ring.before(first + i)[member];
        float head = memory.chunk.head_slopes[i][GRNN_MIN(member, HEAD_SLOPES - 1)];
        grnn_gates slopes =
            grnn_gru_gradients({gates.x, gates.y, gates.z, gates.w}, previous, gradient);
        float input[3] = {slopes.reset, slopes.update, slopes.candidate};
        float hidden[3] = {slopes.reset, slopes.update, slopes.recalled};

        // Layer 0 has no layer below it, so it posts the head's gradient for the top layer.
        float *own = memory.chunk.outgoing[i & 1][layer];
        float *below = memory.chunk.outgoing[i & 1][(layer + LAYERS - 1) % LAYERS] + GATES;
#pragma unroll
        for (int gate = 0; gate < 3; gate++) {
            own[gate * WIDTH + unit] = hidden[gate];
            below[gate * WIDTH + unit] = layer > 0 ? input[gate] : head;
            if (inputs >> i & 1)
                sums.after_one[gate] += input[gate];
            else
                sums.after_zero[gate] += input[gate];
        }
        sums.recalled += slopes.recalled;
        sums.head += head;
        sync_team();

        float parts[2] = {gradient * gates.y, 0};
#pragma unroll
        for (int k = 0; k < QUADS; k++) {
            float4 outgoing = load_four(own + 4 * k);
            parts[k % 2] = add_dot(parts[k % 2], weights[k], outgoing);
            add_scaled(sums.weights[k], previous, outgoing);
        }
        gradient = parts[0] + parts[1];
    }
    return gradient;
}

DEVICE void run_row(const grnn_decoder_loss_op &op, const packed_decoder *packed,
                    team_memory &memory, int64_t row, float *checkpoints, member_sums &sums) {
    int member = member_index(), length = op.targets.lengths[row], last = count_chunks(length) - 1;
    forward_weights weights;
    load_forward(weights, packed);
    float state = member < WIDTH ? op.start[row * WIDTH + member] : 0;
    for (int chunk = 0; chunk < last; chunk++) {
        checkpoints[chunk * TEAM + member] = state;
        uint32_t inputs = inputs_from(load_targets(op.targets, row, chunk * CHUNK));
        state = run_ticks(weights, memory.chunk.ring, chunk * CHUNK, CHUNK, inputs, state, nullptr);
    }
    float gradient = 0;
    for (int chunk = last; chunk >= 0; chunk--) {
        int first = chunk * CHUNK, count = GRNN_MIN(CHUNK, length + LAG - first);
        uint32_t targets = load_targets(op.targets, row, first), inputs = inputs_from(targets);
        if (chunk < last)
            state = checkpoints[chunk * TEAM + member];
        load_forward(weights, packed); // the backward weights take the same registers
        run_ticks(weights, memory.chunk.ring, first, count, inputs, state, memory.chunk.gates);
        score_chunk(op, memory, first, count, targets);
        gradient = run_backward(packed, memory, first, count, inputs, gradient, sums);
    }
    if (member < WIDTH)
        op.start_gradient[row * WIDTH + member] += gradient;
}

// `to` is this member's column of [SUMS, TEAM].
DEVICE void store_sums(const member_sums &sums, float *to) {
#pragma unroll
    for (int k = 0; k < QUADS; k++) {
        to[(4 * k + 0) * TEAM] = sums.weights[k].x;
        to[(4 * k + 1) * TEAM] = sums.weights[k].y;
        to[(4 * k + 2) * TEAM] = sums.weights[k].z;
        to[(4 * k + 3) * TEAM] = sums.weights[k].w;
    }
#pragma unroll
    for (int gate = 0; gate < 3; gate++) {
        to[(SUM_HIDDEN_BIAS + gate) * TEAM] =
            gate < 2 ? sums.after_zero[gate] + sums.after_one[gate] : sums.recalled;
        to[(SUM_INPUT_BIAS + gate) * TEAM] = sums.after_zero[gate];
        to[(SUM_AFTER_ONE + gate) * TEAM] = sums.after_one[gate];
    }
    to[SUM_HEAD * TEAM] = sums.head;
}

static __global__ void __launch_bounds__(MOST_TEAMS *TEAM, 1)
    loss_kernel(const __grid_constant__ grnn_decoder_loss_op op,
                const __grid_constant__ loss_workspace space) {
    team_memory *memories = shared_memory<team_memory>(), &memory = memories[team_index()];
    int teams = (int)blockDim.x / TEAM;
    int64_t first_row = blockIdx.x + (int64_t)gridDim.x * team_index();
    if (member_index() < CHUNK)
        memory.losses[member_index()] = 0;
    member_sums sums = {};
    for (int64_t row = first_row; row < op.targets.rows; row += (int64_t)gridDim.x * teams)
        run_row(op, space.packed, memory, row,
                space.checkpoints + first_row * count_chunks(op.targets.width) * TEAM, sums);
    sync_team();
    store_sums(sums, memory.sums + member_index());
    __syncthreads();

    for (int i = thread_index(); i < SUMS * TEAM; i += (int)blockDim.x) {
        float sum = 0;
        for (int team = 0; team < teams; team++)
            sum += memories[team].sums[i];
        space.sums[blockIdx.x * (SUMS * TEAM) + i] = sum;
    }
    if (warp_index() > 0)
        return;
    double loss = 0;
    for (int i = lane_index(); i < teams * CHUNK; i += WARP)
        loss += memories[i / CHUNK].losses[i % CHUNK];
    loss = warp_sum(loss);
    if (lane_index() == 0)
        space.losses[blockIdx.x] = loss;
}

// The gradient that a member's sum belongs to, or NULL for one that only fills the pattern.
DEVICE float *destination(const grnn_decoder_loss_op &op, int member, int sum) {
    const grnn_decoder &decoder = op.decoder;
    int layer = member / WIDTH;
    if (sum < SUM_HIDDEN_BIAS) {
        int64_t offset = outgoing_offset(decoder, member, sum);
        return offset >= 0 ? op.gradients + offset : nullptr;
    }
    if (sum == SUM_HEAD)
        return member < HEAD          ? op.gradients + grnn_bias_offset(decoder.head) + member
               : member < HEAD_SLOPES ? op.gradients + decoder.logit.offset + member - HEAD
                                      : nullptr;
    int column = (sum - SUM_HIDDEN_BIAS) % 3 * WIDTH + member % WIDTH;
    if (sum < SUM_INPUT_BIAS)
        return op.gradients + grnn_bias_offset(decoder.gru.hidden[layer]) + column;
    if (layer == 0)
        return op.bit_gates_gradient + (sum < SUM_AFTER_ONE ? 0 : GATES) + column;
    return sum < SUM_AFTER_ONE ? op.gradients + grnn_bias_offset(decoder.gru.input[layer]) + column
                               : nullptr;
}

// A block for each of the SUMS, and a thread for each member.
static __global__ void gather_kernel(const __grid_constant__ grnn_decoder_loss_op op,
                                     loss_workspace space, int blocks) {
    if (grid_index() < WARP)
        add_losses(op.loss, space.losses, blocks, op.targets.scale);
    float *gradient = destination(op, thread_index(), (int)blockIdx.x);
    if (!gradient)
        return;
    float sum = 0;
#pragma unroll 12
    for (int block = 0; block < blocks; block++)
        sum += space.sums[block * (SUMS * TEAM) + grid_index()];
    *gradient += sum;
}

struct loss_plan {
    int blocks, teams;
    int64_t sum_floats, checkpoint_floats;
};

// A block fills a multiprocessor's registers, so there is at most one for each.
static loss_plan plan_for(const cuda_context *gpu, const grnn_bit_targets &targets) {
    int blocks = (int)GRNN_MIN(targets.rows, gpu->multiprocessors);
    int teams = GRNN_MIN(MOST_TEAMS, gpu->most_shared_bytes / (int)sizeof(team_memory));
    return {blocks, teams, (int64_t)blocks * SUMS * TEAM,
            GRNN_MIN(targets.rows, blocks * teams) * count_chunks(targets.width) * TEAM};
}

void cuda_decoder_loss(grnn_backend *backend, const grnn_decoder_loss_op *op) {
    cuda_context *gpu = context_of(backend);
    loss_plan plan = plan_for(gpu, op->targets);
    if (plan.blocks == 0)
        return;
    loss_workspace space;
    space.packed = static_cast<packed_decoder *>(op->workspace);
    space.sums = reinterpret_cast<float *>(space.packed + 1);
    space.checkpoints = space.sums + plan.sum_floats;
    space.losses = reinterpret_cast<double *>(space.checkpoints + plan.checkpoint_floats);
    pack_decoder(gpu, op->decoder, op->weights, op->bit_gates, space.packed);
    launch(gpu, loss_kernel, {plan.blocks, plan.teams * TEAM, plan.teams * sizeof(team_memory)},
           *op, space);
    launch(gpu, gather_kernel, {SUMS, TEAM}, *op, space, plan.blocks);
}

int64_t cuda_decoder_loss_workspace(grnn_backend *backend, const grnn_decoder_loss_op *op) {
    loss_plan plan = plan_for(context_of(backend), op->targets);
    return (int64_t)(sizeof(packed_decoder) + plan.blocks * sizeof(double) +
                     (plan.sum_floats + plan.checkpoint_floats) * sizeof(float));
}
