// Rewrites weights as panels one vector wide, which a product then reads in order.
#include "base/memory.h"
#include "cpu/internal.h"

static grnn_packed pack(const grnn_cpu *cpu, grnn_view matrix, int32_t depth, int32_t columns,
                        float **space) {
    int64_t lanes = cpu->kernels->lanes;
    grnn_packed packed = {depth, (int32_t)(GRNN_CEIL_DIV(columns, lanes) * lanes),
                          .weights = {*space, lanes, depth * lanes}};
    float *to = *space;
    for (int64_t first = 0; first < columns; first += lanes)
        for (int64_t k = 0; k < depth; k++)
            for (int64_t j = first; j < first + lanes; j++)
                *to++ = j < columns
                            ? matrix.values[k * matrix.row_stride + j * matrix.column_stride]
                            : 0;
    *space += grnn_packed_floats(depth, columns);
    return packed;
}

grnn_packed grnn_pack_layer(const grnn_cpu *cpu, const float *weights, grnn_layer layer,
                            float **space) {
    grnn_view bias = {weights + grnn_bias_offset(layer), 0, 1};
    grnn_view matrix = {weights + layer.offset, layer.outputs, 1};
    grnn_packed packed = pack(cpu, matrix, layer.inputs, layer.outputs, space);
    packed.bias = pack(cpu, bias, 1, layer.outputs, space).weights.values;
    return packed;
}

grnn_packed grnn_pack_transposed(const grnn_cpu *cpu, const float *weights, grnn_layer layer,
                                 float **space) {
    grnn_view matrix = {weights + layer.offset, 1, layer.outputs};
    return pack(cpu, matrix, layer.outputs, layer.inputs, space);
}
