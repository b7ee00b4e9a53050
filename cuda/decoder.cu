// Packs a decoder's weights for its teams.
#include "decoder.cuh"

// One thread for each of a member's 2 * GATES weights.
static __global__ void pack_kernel(const __grid_constant__ grnn_decoder decoder,
                                   const float *weights, const float *bit_gates,
                                   packed_decoder *packed) {
    int member = (int)blockIdx.x, layer = member / WIDTH, unit = member % WIDTH;
    int index = thread_index(), column = index % GATES / WIDTH * WIDTH + unit;
    grnn_layer hidden = decoder.gru.hidden[layer], input = decoder.gru.input[layer];
    auto store = [&](float4(*quads)[TEAM], float value) {
        reinterpret_cast<float *>(&quads[index / 4][member])[index % 4] = value;
    };

    int place = index % WIDTH * GATES + column;
    store(packed->forward, index < GATES ? weights[hidden.offset + place]
                           : layer > 0   ? weights[input.offset + place]
                                         : 0);
    int64_t offset = outgoing_offset(decoder, member, index);
    store(packed->backward, offset >= 0 ? weights[offset] : 0);
    if (index >= 3)
        return;
    const float *bias = index == 0  ? weights + grnn_bias_offset(hidden)
                        : layer > 0 ? weights + grnn_bias_offset(input)
                                    : bit_gates + (index - 1) * GATES;
    packed->biases[index][member] = {bias[unit], bias[WIDTH + unit], bias[2 * WIDTH + unit], 0};
}

void pack_decoder(cuda_context *gpu, const grnn_decoder &decoder, const float *weights,
                  const float *bit_gates, packed_decoder *packed) {
    launch(gpu, pack_kernel, {TEAM, 2 * GATES}, decoder, weights, bit_gates, packed);
}
