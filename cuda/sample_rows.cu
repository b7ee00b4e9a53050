// Draws rows of bits. A block takes a group of up to four graphs through every layer and every row.
// The node level's weights stream from the cache once a row for the whole group, and then each
// graph's team draws its bits. A graph's arithmetic is the same in any place of any group.
#include "decoder.cuh"

constexpr int GROUP = MOST_TEAMS, THREADS = GROUP * TEAM, WIDEST = GRNN_GRU_MAX_WIDTH;
static_assert(GROUP == 4 && THREADS == 2 * WIDEST, "a float4 a value, and two threads a unit");

// One vector for each graph of the group.
struct alignas(16) vectors {
    float values[WIDEST][GROUP];
};

struct draw_memory {
    state_ring ring;
    int is_set[CHUNK];
};

struct group_memory {
    vectors embedded, head, start, states[GRNN_GRU_MAX_LAYERS];
    union {
        vectors products[2][3]; // input and hidden, by gate
        draw_memory teams[GROUP];
    };
};
static_assert(sizeof(group_memory) <= PORTABLE_SHARED_BYTES, "every GPU holds a group");

struct group {
    int64_t first; // graph
    int count;
};

DEVICE bool has_row(const grnn_sample_rows_op &op, group graphs, int place, int row) {
    return place < graphs.count && row < op.row_ends[graphs.first + place];
}

DEVICE int count_words(const grnn_sample_rows_op &op) {
    return grnn_bit_words(op.network.embedding.inputs);
}

DEVICE uint32_t *last_row_of(const grnn_sample_rows_op &op, int64_t graph) {
    return op.last_row + graph * count_words(op);
}

DEVICE void store_word(const grnn_sample_rows_op &op, int64_t graph, int row, int word,
                       uint32_t bits) {
    last_row_of(op, graph)[word] = bits;
    op.bits[(graph * op.rows + row - op.first_row) * count_words(op) + word] = bits;
}

DEVICE void store_four(float *to, float4 values) {
    *reinterpret_cast<float4 *>(to) = values;
}

// COUNT outputs of a layer, `stride` apart from `output`, for each graph.
template <int COUNT>
DEVICE void apply(const float *weights, grnn_layer layer, const vectors &x, int output, int stride,
                  float4 sums[COUNT]) {
    constexpr int BATCH = 16; // rows of weights in flight, to cover the cache's latency
    const float *column = weights + layer.offset + output;
#pragma unroll
    for (int j = 0; j < COUNT; j++) {
        float bias = column[layer.inputs * layer.outputs + j * stride];
        sums[j] = {bias, bias, bias, bias};
    }
    int input = 0;
    for (; input + BATCH <= layer.inputs; input += BATCH) {
        float batch[BATCH][COUNT];
#pragma unroll
        for (int k = 0; k < BATCH * COUNT; k++)
            batch[k / COUNT][k % COUNT] =
                column[(input + k / COUNT) * layer.outputs + k % COUNT * stride];
#pragma unroll
        for (int k = 0; k < BATCH * COUNT; k++)
            add_scaled(sums[k % COUNT], batch[k / COUNT][k % COUNT],
                       load_four(x.values[input + k / COUNT]));
    }
#pragma unroll 1
    for (; input < layer.inputs; input++)
#pragma unroll
        for (int j = 0; j < COUNT; j++)
            add_scaled(sums[j], column[input * layer.outputs + j * stride],
                       load_four(x.values[input]));
}

DEVICE void run_layer(const float *weights, grnn_layer layer, const vectors &x, bool has_relu,
                      vectors &y) {
    if (thread_index() < layer.outputs) {
        float4 sum;
        apply<1>(weights, layer, x, thread_index(), 0, &sum);
        if (has_relu)
            sum = {relu(sum.x), relu(sum.y), relu(sum.z), relu(sum.w)};
        store_four(y.values[thread_index()], sum);
    }
    __syncthreads();
}

DEVICE void embed(const grnn_sample_rows_op &op, group graphs, vectors &embedded) {
    int place = team_index();
    for (int output = member_index(); output < WIDEST; output += TEAM) {
        float sum = 0;
        if (place < graphs.count && output - lane_index() < op.network.embedding.outputs)
            sum = apply_to_bits(op.weights, op.network.embedding,
                                last_row_of(op, graphs.first + place), output);
        embedded.values[output][place] = relu(sum);
    }
    __syncthreads();
}

DEVICE void run_gru_layer(const grnn_sample_rows_op &op, group_memory &memory, int layer,
                          bool is_running) {
    const grnn_gru &gru = op.network.gru;
    vectors &state = memory.states[layer];
    const vectors &below = layer > 0 ? memory.states[layer - 1] : memory.embedded;
    int is_hidden = thread_index() / WIDEST, output = thread_index() % WIDEST;
    if (output < gru.width) {
        float4 sums[3];
        apply<3>(op.weights, is_hidden ? gru.hidden[layer] : gru.input[layer],
                 is_hidden ? state : below, output, gru.width, sums);
#pragma unroll
        for (int gate = 0; gate < 3; gate++)
            store_four(memory.products[is_hidden][gate].values[output], sums[gate]);
    }
    __syncthreads();
    int place = thread_index() % GROUP;
    for (int unit = thread_index() / GROUP; is_running && unit < gru.width; unit += TEAM) {
        float products[2][3];
#pragma unroll
        for (int i = 0; i < 6; i++)
            products[i / 3][i % 3] = memory.products[i / 3][i % 3].values[unit][place];
        grnn_gates gates = gates_of(products[0], products[1]);
        float &value = state.values[unit][place];
        value = grnn_gru_output(gates.update, gates.candidate, value);
    }
    __syncthreads();
}

// A thread a slot, so a warp draws a word.
DEVICE void draw_independently(const grnn_sample_rows_op &op, group graphs, const vectors &head,
                               int row, int length) {
    for (int word = warp_index(); word < count_words(op); word += THREADS / WARP) {
        int slot = 32 * word + lane_index();
        float4 sum = {};
        if (slot < length)
            apply<1>(op.weights, op.network.output, head, slot, 0, &sum);
        float logits[GROUP] = {sum.x, sum.y, sum.z, sum.w};
#pragma unroll
        for (int place = 0; place < GROUP; place++) {
            if (!has_row(op, graphs, place, row))
                continue;
            int64_t graph = graphs.first + place;
            uint32_t bits =
                __ballot_sync(ALL_LANES, slot < length && grnn_draw_bit(logits[place],
                                                                        op.keys[graph], row, slot));
            if (lane_index() == 0)
                store_word(op, graph, row, word, bits);
        }
    }
}

// The first slot from `from` that draws a 1, or `length`. The slot before `from` had a 1, and
// `state` is this member's after that slot; it becomes its state after the slot that is found.
//
// Each bit is the next one's input, which would keep the layers from running side by side. But
// nearly all bits are 0, so the team runs ahead as if they were, and goes back when one is not.
DEVICE int find_one(const grnn_sample_rows_op &op, const forward_weights &weights,
                    draw_memory &memory, uint64_t key, int row, int from, int length,
                    float &state) {
    int ticks = length - from + LAG;
    for (int first = 0; first < ticks; first += CHUNK) {
        int count = GRNN_MIN(CHUNK, ticks - first);
        state = run_ticks(weights, memory.ring, first, count, first == 0, state, nullptr);
        head_part part = run_head(op.network.decoder, op.weights, memory.ring, first, count);
        int slot = from + first + part.index - LAG;
        if (part.unit == 0)
            memory.is_set[part.index] =
                slot >= from && slot < length && grnn_draw_bit(part.logit, key, row, slot);
        sync_team();
        uint32_t ones = __ballot_sync(ALL_LANES, memory.is_set[lane_index() % CHUNK]);
        if (ones) {
            int zeros = first + __ffs((int)ones) - 1 - LAG;
            state = memory.ring.before(zeros + layer_index() + 1)[member_index()];
            return from + zeros;
        }
    }
    return length;
}

DEVICE void draw_with_decoder(const grnn_sample_rows_op &op, group_memory &memory, int64_t graph,
                              int row, int length) {
    int member = member_index();
    for (int word = member; word < count_words(op); word += TEAM)
        store_word(op, graph, row, word, 0);
    forward_weights weights;
    load_forward(weights, static_cast<const packed_decoder *>(op.workspace));
    float state = member < WIDTH ? memory.start.values[member][team_index()] : 0;
    for (int slot = 0; slot < length; slot++) {
        slot = find_one(op, weights, memory.teams[team_index()], op.keys[graph], row, slot, length,
                        state);
        int word = slot / 32;
        if (slot < length && word % TEAM == member)
            store_word(op, graph, row, word, last_row_of(op, graph)[word] | 1U << slot % 32);
    }
}

DEVICE void draw_row(const grnn_sample_rows_op &op, group graphs, group_memory &memory, int row) {
    const grnn_row_network &network = op.network;
    int length = GRNN_MIN(row + 1, network.embedding.inputs);
    bool is_running = has_row(op, graphs, thread_index() % GROUP, row);
    embed(op, graphs, memory.embedded);
    for (int layer = 0; layer < network.gru.layers; layer++)
        run_gru_layer(op, memory, layer, is_running);
    run_layer(op.weights, network.head, memory.states[network.gru.layers - 1], true, memory.head);
    if (network.decoder.gru.layers == 0) {
        draw_independently(op, graphs, memory.head, row, length);
    } else {
        run_layer(op.weights, network.output, memory.head, false, memory.start);
        if (has_row(op, graphs, team_index(), row))
            draw_with_decoder(op, memory, graphs.first + team_index(), row, length);
    }
    __syncthreads();
}

// Between the carried states and the block's, where an empty place has zeros. A row has barriers
// before and after it touches them.
DEVICE void move_states(const grnn_sample_rows_op &op, group graphs, group_memory &memory,
                        bool is_saving) {
    int width = op.network.gru.width, floats = op.network.gru.layers * width, place = team_index();
    for (int i = member_index(); i < floats; i += TEAM) {
        float &ours = memory.states[i / width].values[i % width][place];
        int64_t carried = (graphs.first + place) * floats + i;
        if (!is_saving)
            ours = place < graphs.count ? op.state[carried] : 0;
        else if (place < graphs.count)
            op.state[carried] = ours;
    }
}

static __global__ void __launch_bounds__(THREADS, 1)
    sample_kernel(const __grid_constant__ grnn_sample_rows_op op, int group_size) {
    group_memory &memory = *shared_memory<group_memory>();
    for (int64_t first = (int64_t)blockIdx.x * group_size; first < op.graphs;
         first += (int64_t)gridDim.x * group_size) {
        group graphs = {first, (int)GRNN_MIN(group_size, op.graphs - first)};
        move_states(op, graphs, memory, false);
        int end = GRNN_MIN(op.first_row + op.rows, op.row_ends[first]);
        for (int row = op.first_row; row < end; row++)
            draw_row(op, graphs, memory, row);
        move_states(op, graphs, memory, true);
    }
}

void cuda_sample_rows(grnn_backend *backend, const grnn_sample_rows_op *op) {
    cuda_context *gpu = context_of(backend);
    if (op->graphs == 0)
        return;
    if (op->network.decoder.gru.layers)
        pack_decoder(gpu, op->network.decoder, op->weights, op->bit_gates,
                     static_cast<packed_decoder *>(op->workspace));
    // A block runs for long, so a large sample leaves some multiprocessors to the small ones. Few
    // graphs get a block each, which is quickest.
    int most_blocks = gpu->multiprocessors - gpu->multiprocessors / 8;
    int group_size = GRNN_MIN(GRNN_CEIL_DIV(op->graphs, most_blocks), GROUP);
    int blocks = GRNN_MIN(GRNN_CEIL_DIV(op->graphs, group_size), most_blocks);
    launch(gpu, sample_kernel, {blocks, THREADS, sizeof(group_memory)}, *op, group_size);
}

int64_t cuda_sample_rows_workspace(grnn_backend *, const grnn_sample_rows_op *) {
    return sizeof(packed_decoder);
}
