#pragma once

#include <cstdint>
#include <utility>

#include "cuda/library_ops.cuh"
#include "cuda/normalisation.cuh"

// A convolution by cuDNN with its batch normalisation. The normalisation reads cuDNN's result as it is, and writes the
// next layer's packed input. Its backward pass writes the packed gradient that both of cuDNN's backward calls read. So
// no pass over the boards is made only to pack them.

namespace chessrl::cuda {

/// The floats of memory that hold packed boards, with room to align them.
inline std::size_t packed_floats(std::size_t boards, std::size_t channels) {
    return (cells_of(boards, channels).padded_size() * sizeof(__nv_bfloat16) + Operands::alignment) / sizeof(float);
}

inline Packed packed_at(float* memory, std::size_t boards, std::size_t channels) {
    const std::size_t past = reinterpret_cast<std::uintptr_t>(memory) % Operands::alignment;
    void* aligned = reinterpret_cast<char*>(memory) + (Operands::alignment - past) % Operands::alignment;
    return {static_cast<__nv_bfloat16*>(aligned), cells_of(boards, channels)};
}

struct LayerRoutines {
    LayerRoutines(Queue& queue, Library* library, const Convolution& sizes)
        : reversed{sizes.boards, sizes.outputs, sizes.inputs},
          forward(convolution_routine(queue, library, Problem::Kind::convolution, sizes)),
          input_gradient(convolution_routine(queue, library, Problem::Kind::convolution, reversed)),
          weight_gradient(convolution_routine(queue, library, Problem::Kind::filter_gradient, sizes)) {}

    [[nodiscard]] bool exist() const {
        return forward != nullptr && input_gradient != nullptr && weight_gradient != nullptr;
    }

    Convolution reversed;
    const Routine* forward;
    const Routine* input_gradient;
    const Routine* weight_gradient;
};

inline void run_packed_layer(Queue& queue, Library* library, const PackedLayer& layer, const KernelEpilogue& epilogue,
                             float* y, float* packed_y) {
    const Convolution& sizes = layer.sizes;
    const Routine& routine = *LayerRoutines(queue, library, sizes).forward;
    const Packed sums = packed_at(layer.packed_sums, sizes.boards, sizes.outputs);
    Operands at = operands_for(queue, routine, 0, padded_filters(sizes), 0);
    at.first = packed_at(layer.packed_x, sizes.boards, sizes.inputs).values;
    at.result = sums.values;
    call_convolution(queue, routine, sizes, layer.w, false, at);

    const Packed output = packed_at(packed_y, sizes.boards, sizes.outputs);
    clear_padding(queue, output);
    normalise_batch(queue, layer.normalisation, epilogue, y, {sums, output});
}

inline void add_packed_layer_gradients(Queue& queue, Library* library, const PackedLayer& layer, const float* rectified,
                                       const float* dy, float* packed_scratch, NormalisationGradients out, float* dw) {
    const Convolution& sizes = layer.sizes;
    const LayerRoutines routines(queue, library, sizes);
    const Packed of_sums = packed_at(packed_scratch, sizes.boards, sizes.outputs);
    float* dx = std::exchange(out.x, nullptr);
    clear_padding(queue, of_sums);
    add_normalisation_gradients(queue, layer.normalisation, rectified, dy, out,
                                {packed_at(layer.packed_sums, sizes.boards, sizes.outputs), of_sums});
    if (dw != nullptr) {
        Operands at =
            operands_for(queue, *routines.weight_gradient, 0, 0, padded_filters(sizes) * sizeof(__nv_bfloat16));
        at.first = packed_at(layer.packed_x, sizes.boards, sizes.inputs).values;
        at.second = of_sums.values;
        call_weight_gradient(queue, *routines.weight_gradient, sizes, at, dw);
    }
    if (dx != nullptr) {
        const Padding in = cells_of(sizes.boards, sizes.inputs);
        Operands at = operands_for(queue, *routines.input_gradient, 0, padded_filters(sizes),
                                   in.padded_size() * sizeof(__nv_bfloat16));
        at.first = of_sums.values;
        call_convolution(queue, *routines.input_gradient, routines.reversed, layer.w, true, at);
        unpack(queue, {static_cast<__nv_bfloat16*>(at.result), in}, {nullptr, dx}, dx);
    }
}

}  // namespace chessrl::cuda
