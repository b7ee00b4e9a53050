// The decoder's forward pass, for training and sampling alike.
//
// A team of 64 threads runs one row: a thread for each unit of each layer, with its weights in
// registers. The layers run side by side, each a slot behind the one below it: at tick t, layer l
// takes slot t - l, and the head slot t - LAG. A tick therefore reads only the states before it,
// and costs one barrier. Ticks come in chunks, and the head takes a whole chunk at once.
#pragma once

#include "kernel.cuh"

constexpr int LAYERS = GRNN_DECODER_LAYERS, WIDTH = GRNN_DECODER_WIDTH, HEAD = GRNN_DECODER_HEAD;
constexpr int GATES = 3 * WIDTH;
constexpr int TEAM = LAYERS * WIDTH, MOST_TEAMS = 4;
constexpr int LAG = LAYERS, CHUNK = 16;
constexpr int QUADS = 2 * GATES / 4; // of one thread's weights

// The weights as each member of a team loads them.
struct packed_decoder {
    // The columns of its unit: [hidden, input][gate][WIDTH / 4]. Layer 0's input weights are zero.
    float4 forward[QUADS][TEAM];
    float4 backward[QUADS][TEAM]; // by outgoing_offset
    // By gate: the hidden bias, and the input bias after a 0 and after a 1.
    float4 biases[3][TEAM];
};

void pack_decoder(cuda_context *gpu, const grnn_decoder &decoder, const float *weights,
                  const float *bit_gates, packed_decoder *packed);

// Where weight `index` of the 2 * GATES that multiply a member's state lies: first its own layer's
// hidden weights, then the input weights of the layer or head above. -1 past the head's outputs.
DEVICE int64_t outgoing_offset(const grnn_decoder &decoder, int member, int index) {
    int layer = member / WIDTH, column = index % GATES;
    grnn_layer to = index < GATES        ? decoder.gru.hidden[layer]
                    : layer + 1 < LAYERS ? decoder.gru.input[layer + 1]
                                         : decoder.head;
    return column < to.outputs ? to.offset + member % WIDTH * to.outputs + column : -1;
}

DEVICE int team_index() {
    return (int)(threadIdx.x / TEAM);
}

DEVICE int member_index() {
    return (int)(threadIdx.x % TEAM);
}

DEVICE int layer_index() {
    return member_index() / WIDTH;
}

// Barrier 0 is the block's.
DEVICE void sync_team() {
    __barrier_sync_count(1 + team_index(), TEAM);
}

// A team's states before each of its latest ticks, in shared memory.
struct state_ring {
    alignas(16) float states[2 * CHUNK][TEAM + 4]; // padded, for the head reads down a column

    __device__ float *before(int tick) {
        return states[tick & (2 * CHUNK - 1)];
    }
};

struct forward_weights {
    float4 quads[QUADS], biases[3];
};

DEVICE void load_forward(forward_weights &weights, const packed_decoder *packed) {
#pragma unroll
    for (int i = 0; i < QUADS; i++)
        weights.quads[i] = packed->forward[i][member_index()];
#pragma unroll
    for (int i = 0; i < 3; i++)
        weights.biases[i] = packed->biases[i][member_index()];
}

// Runs `count` ticks from `first`, where this member has `state`, and returns its state after them.
// Bit i of `inputs` is the first layer's input at tick first + i. The gates of that tick go to
// saved[i], unless `saved` is NULL.
DEVICE float run_ticks(const forward_weights &weights, state_ring &ring, int first, int count,
                       uint32_t inputs, float state, float4 (*saved)[TEAM]) {
    int member = member_index(), layer = layer_index();
    int own = layer * WIDTH, below = GRNN_MAX(layer - 1, 0) * WIDTH;
    ring.before(first)[member] = state;
    sync_team();
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        const float *states = ring.before(first + i);
        float4 bias = inputs >> i & 1 ? weights.biases[2] : weights.biases[1];
        float input[3] = {bias.x, bias.y, bias.z};
        float hidden[3] = {weights.biases[0].x, weights.biases[0].y, weights.biases[0].z};
#pragma unroll
        for (int k = 0; k < WIDTH / 4; k++) {
            float4 previous = load_four(states + own + 4 * k);
            float4 x = load_four(states + below + 4 * k);
#pragma unroll
            for (int gate = 0; gate < 3; gate++) {
                int quad = gate * WIDTH / 4 + k;
                hidden[gate] = add_dot(hidden[gate], weights.quads[quad], previous);
                input[gate] = add_dot(input[gate], weights.quads[QUADS / 2 + quad], x);
            }
        }
        grnn_gates gates = gates_of(input, hidden);
        if (first + i < layer) // not yet started: these gates pass state and gradient through
            gates = {0, 1, 0, 0};
        state = grnn_gru_output(gates.update, gates.candidate, state);
        ring.before(first + i + 1)[member] = state;
        if (saved)
            saved[i][member] = {gates.reset, gates.update, gates.candidate, gates.recalled};
        sync_team();
    }
    return state;
}

// Four neighbouring members share the head at one tick of a chunk, with two of its units each.
struct head_part {
    int index; // of the tick in its chunk
    int unit;  // the first of the two
    float activations[2], logit_weights[2];
    float logit;
};
static_assert(CHUNK * HEAD == 2 * TEAM && HEAD == 8, "the head's work fills a team");

// Past the `count` ticks that were run, the result is finite and meaningless.
DEVICE head_part run_head(const grnn_decoder &decoder, const float *weights, state_ring &ring,
                          int first, int count) {
    head_part part;
    part.index = member_index() / 4;
    part.unit = member_index() % 4 * 2;
    const float *top = ring.before(first + GRNN_MIN(part.index, count)) + (LAYERS - 1) * WIDTH;
    float logit = 0;
#pragma unroll
    for (int j = 0; j < 2; j++) {
        const float *column = weights + decoder.head.offset + part.unit + j;
        float sum = column[WIDTH * HEAD];
#pragma unroll
        for (int k = 0; k < WIDTH; k++)
            sum += top[k] * column[k * HEAD];
        part.activations[j] = relu(sum);
        part.logit_weights[j] = weights[decoder.logit.offset + part.unit + j];
        logit += part.activations[j] * part.logit_weights[j];
    }
    logit += __shfl_xor_sync(ALL_LANES, logit, 1);
    logit += __shfl_xor_sync(ALL_LANES, logit, 2);
    part.logit = logit + weights[decoder.logit.offset + HEAD];
    return part;
}
