// What kernels share. Grids and blocks have one dimension, blocks are whole warps, and all shared
// memory is dynamic. Every sum has a fixed order, so there are no atomics.
#pragma once

#include <math.h>

#include "entries.h"

typedef float grnn_real;

GRNN_SHARED float grnn_sigmoid(float x) {
#ifdef __CUDA_ARCH__
    return __fdividef(1.0f, 1.0f + __expf(-x));
#else
    return 1.0f / (1.0f + expf(-x));
#endif
}

#include "compute/formulas.h"

// A helper that is not inlined would move its caller's arrays from registers to memory.
#define DEVICE static __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = ~0U;

// What every supported GPU lets one block have.
constexpr size_t PORTABLE_SHARED_BYTES = 64 << 10;

extern __shared__ float4 block_memory[];

template <typename T> DEVICE T *shared_memory() {
    return reinterpret_cast<T *>(block_memory);
}

DEVICE int thread_index() {
    return (int)threadIdx.x;
}

DEVICE int lane_index() {
    return (int)(threadIdx.x % WARP);
}

DEVICE int warp_index() {
    return (int)(threadIdx.x / WARP);
}

// `for (int64_t i = grid_index(); i < count; i += grid_threads())` visits each item once.
DEVICE int64_t grid_index() {
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

DEVICE int64_t grid_threads() {
    return (int64_t)gridDim.x * blockDim.x;
}

// `values` is aligned to 16 bytes.
DEVICE float4 load_four(const float *values) {
    return *reinterpret_cast<const float4 *>(values);
}

DEVICE float add_dot(float sum, float4 a, float4 b) {
    return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

DEVICE void add_scaled(float4 &sums, float scale, float4 values) {
    sums.x += scale * values.x;
    sums.y += scale * values.y;
    sums.z += scale * values.z;
    sums.w += scale * values.w;
}

// Keeps a NaN, so that divergence shows.
DEVICE float relu(float x) {
    return x < 0 ? 0 : x;
}

// From a unit's input and hidden products, biases included.
DEVICE grnn_gates gates_of(const float input[3], const float hidden[3]) {
    float reset = grnn_sigmoid(input[0] + hidden[0]);
    return {reset, grnn_sigmoid(input[1] + hidden[1]),
            grnn_gru_candidate(input[2], reset, hidden[2]), hidden[2]};
}

// The helpers below are for a whole warp to call together.

template <typename T> DEVICE T warp_sum(T value) {
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

DEVICE void add_losses(double *loss, const double *parts, int count, float scale) {
    double sum = 0;
    for (int i = lane_index(); i < count; i += WARP)
        sum += parts[i];
    sum = warp_sum(sum);
    if (lane_index() == 0)
        *loss += sum * scale;
}

// One output of a layer on a row of bits that the warp shares; 0 past the layer's outputs.
DEVICE float apply_to_bits(const float *weights, grnn_layer layer, const uint32_t *row,
                           int output) {
    bool exists = output < layer.outputs;
    float sum = exists ? weights[grnn_bias_offset(layer) + output] : 0;
    int words = grnn_bit_words(layer.inputs);
    for (int first = 0; first < words; first += WARP) {
        uint32_t own = first + lane_index() < words ? row[first + lane_index()] : 0;
        for (uint32_t lanes = __ballot_sync(ALL_LANES, own != 0); lanes; lanes &= lanes - 1) {
            int lane = __ffs((int)lanes) - 1;
            for (uint32_t rest = __shfl_sync(ALL_LANES, own, lane); rest; rest &= rest - 1) {
                int64_t input = 32 * (first + lane) + __ffs((int)rest) - 1;
                sum += exists ? weights[layer.offset + input * layer.outputs + output] : 0;
            }
        }
    }
    return sum;
}
