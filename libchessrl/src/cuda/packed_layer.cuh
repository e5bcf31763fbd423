#pragma once

#include <cstdint>

#include "cuda/library_ops.cuh"
#include "cuda/normalisation.cuh"
#include "cuda/sweeps.cuh"

// A convolution by cuDNN, with its batch normalisation and its epilogue. Boards and their gradients stay packed from
// layer to layer, and their padding is always zero.

namespace chessrl::cuda {

/// Lays out arrays in a stretch of memory, each aligned as the libraries need it. On null, it only counts.
class Layout {
public:
    explicit Layout(float* memory) : start_(reinterpret_cast<char*>(memory)) {}

    template <class T>
    T* take(std::size_t count) {
        const auto address = reinterpret_cast<std::uintptr_t>(start_);
        const std::size_t offset = pieces(address + used_, Operands::alignment) * Operands::alignment - address;
        used_ = offset + count * sizeof(T);
        return start_ != nullptr ? reinterpret_cast<T*>(start_ + offset) : nullptr;
    }
    /// Enough for what has been taken, wherever the stretch starts.
    [[nodiscard]] std::size_t floats() const { return pieces(used_ + Operands::alignment, sizeof(float)); }

private:
    char* start_;
    std::size_t used_ = 0;
};

inline Octet* octets_at(float* memory) { return Layout(memory).take<Octet>(0); }

inline std::size_t packed_floats(std::size_t boards, std::size_t channels) {
    Layout layout(nullptr);
    layout.take<__nv_bfloat16>(cells_of(boards, channels).padded_size());
    return layout.floats();
}

inline void unpack(Queue& queue, const Octet* from, const Padding sizes, bool accumulate, float* to) {
    for_indices(queue, sizes.rows * sizes.columns, [=] __device__(std::size_t i) {
        const std::size_t at = sizes.padded_index(i);
        to[i] = from[at / octet][at % octet] + (accumulate ? to[i] : 0);
    });
}

inline void add_octets(Queue& queue, const Octet* terms, Octet* totals, const Padding sizes) {
    for_indices(queue, sizes.padded_size() / octet, [=] __device__(std::size_t at) {
        const Octet term = terms[at];
        Octet total = totals[at];
#pragma unroll
        for (int i = 0; i < octet; ++i) total.set(i, total[i] + term[i]);
        totals[at] = total;
    });
}

struct LayerRoutines {
    /// They do not exist if the convolution is for our own kernels, which depends on its sizes and never on a timing.
    LayerRoutines(Queue& queue, Library* library, const Convolution& sizes, std::size_t window) {
        if (library == nullptr || sizes.boards == 0 || least(sizes.inputs, sizes.outputs) < tile) return;
        if (sizes.inputs > Sweep::most_channels || sizes.outputs > Sweep::most_channels) return;
        const auto routine = [&](Problem::Kind kind, std::size_t inputs, std::size_t outputs) {
            return library->routine_for(queue, {kind, padded_batch(sizes.boards), padded_channels(outputs),
                                                padded_channels(inputs), false, false, window});
        };
        forward = routine(Problem::Kind::convolution, sizes.inputs, sizes.outputs);
        // An input's gradient is a convolution too, with the filters turned round.
        input_gradient = routine(Problem::Kind::convolution, sizes.outputs, sizes.inputs);
        weight_gradient = routine(Problem::Kind::filter_gradient, sizes.inputs, sizes.outputs);
    }

    [[nodiscard]] bool exist() const {
        return forward != nullptr && input_gradient != nullptr && weight_gradient != nullptr;
    }

    const Routine* forward = nullptr;
    const Routine* input_gradient = nullptr;
    const Routine* weight_gradient = nullptr;
};

/// The padded sizes of a layer's filters, which cuDNN reads as [outputs, taps, inputs].
struct FilterSizes {
    explicit FilterSizes(const PackedLayer& layer)
        : outputs(padded_channels(layer.sizes.outputs)),
          taps(layer.window * layer.window),
          inputs(padded_channels(layer.sizes.inputs)) {}

    [[nodiscard]] std::size_t size() const { return std::size_t{outputs} * taps * inputs; }

    unsigned outputs;
    unsigned taps;
    unsigned inputs;
};

/// What lies in a layer's `kept` memory.
struct Kept {
    explicit Kept(const PackedLayer& layer) {
        const Padding cells = cells_of(layer.sizes.boards, layer.sizes.outputs);
        Layout layout(layer.kept);
        sums = layout.take<Octet>(cells.padded_size() / octet);
        open = layout.take<std::uint8_t>(cells.padded_size() / octet);
        filters = layout.take<__nv_bfloat16>(FilterSizes(layer).size());
        turned_filters = layout.take<__nv_bfloat16>(FilterSizes(layer).size());
        factors = layout.take<Pair>(cells.padded_columns);
        slopes = layout.take<ColumnSlopes>(cells.padded_columns);
        floats = layout.floats();
    }

    /// The convolution's result.
    Octet* sums;
    /// For each octet, a bit for each channel that the ReLU lets through.
    std::uint8_t* open;
    __nv_bfloat16* filters;
    __nv_bfloat16* turned_filters;
    /// For each channel, the normalisation multiplies by the first and adds the second.
    Pair* factors;
    /// The mean is part of their constant, so `of_centred` multiplies the sums as they are.
    ColumnSlopes* slopes;
    std::size_t floats;
};

inline Normalisation normalisation_of(const PackedLayer& layer) {
    return {layer.sizes.boards * board_cells, layer.sizes.outputs, nullptr, layer.scale, layer.moments, layer.epsilon};
}

inline void call_routine(Queue& queue, const Routine& routine, void* first, void* second, void* result) {
    queue.call(routine, {first, second, result, queue.workspace(routine.scratch_bytes())});
}

/// Writes the filters for both directions. A layer that is not normalised gets its factors here too.
inline void pack_layer_filters(Queue& queue, const PackedLayer layer, const Kept kept) {
    const FilterSizes padded(layer);
    const Convolution sizes = layer.sizes;
    for_indices(queue, padded.size(), [=] __device__(std::size_t index) {
        const auto i = static_cast<unsigned>(index);
        const unsigned output = i % padded.outputs;
        const unsigned input = i / padded.outputs % padded.inputs;
        const unsigned tap = i / padded.outputs / padded.inputs;
        const bool there = input < sizes.inputs && output < sizes.outputs;
        const __nv_bfloat16 weight(there ? layer.w[(tap * sizes.inputs + input) * sizes.outputs + output] : 0.0F);
        kept.filters[(output * padded.taps + tap) * padded.inputs + input] = weight;
        kept.turned_filters[(input * padded.taps + padded.taps - 1 - tap) * padded.outputs + output] = weight;
        if (i == output && layer.scale == nullptr)
            kept.factors[i] = {1, there && layer.bias != nullptr ? layer.bias[i] : 0};
    });
}

struct TwoOctets {
    Octet first;
    Octet second;
};

inline void measure_moments(Queue& queue, const PackedLayer& layer, const Sweep sweep, const Kept kept) {
    const Normalisation n = normalisation_of(layer);
    const float* bias = layer.bias;
    const Octet* sums = kept.sums;
    Pair* factors = kept.factors;
    sum_channels(
        queue, sweep, [=] __device__(std::size_t at) { return sums[at]; },
        [] __device__(std::size_t /*at*/, const Octet& x, Pair* totals) {
#pragma unroll
            for (int i = 0; i < octet; ++i) totals[i].add({x[i], x[i] * x[i]});
        },
        [=] __device__(std::size_t channel, Pair total) {
            factors[channel] = {};
            if (channel >= n.width) return;
            store_moments(n, channel, total, 0);
            const float factor = n.scale[channel] * inverse_deviation(n, channel);
            factors[channel] = {factor, (bias != nullptr ? bias[channel] : 0) - factor * n.moments[channel]};
        });
}

inline void finish_layer(Queue& queue, const Sweep sweep, const Kept kept, const Octet* residual, bool relu, Octet* y) {
    for_blocks(queue, sweep.blocks, [=] __device__(std::size_t block) {
        Pair factors[octet];
#pragma unroll
        for (int i = 0; i < octet; ++i) factors[i] = kept.factors[sweep.channel() + i];
        const auto load = [&](std::size_t at) {
            return TwoOctets{kept.sums[at], residual != nullptr ? residual[at] : Octet{}};
        };
        sweep.visit(block, load, [&](std::size_t at, bool is_padding, const TwoOctets& x) {
            Octet result;
            unsigned open = 0;
#pragma unroll
            for (int i = 0; i < octet; ++i) {
                const float value = x.first[i] * factors[i].first + factors[i].second + x.second[i];
                open |= (!relu || value > 0 ? 1U : 0U) << i;
                result.set(i, is_padding || (relu && value < 0) ? 0 : value);
            }
            y[at] = result;
            kept.open[at] = open;
        });
    });
}

inline void run_packed_layer(Queue& queue, Library* library, const PackedLayer& layer, float* packed_y) {
    const Kept kept(layer);
    const Sweep sweep(cells_of(layer.sizes.boards, layer.sizes.outputs));
    pack_layer_filters(queue, layer, kept);
    call_routine(queue, *LayerRoutines(queue, library, layer.sizes, layer.window).forward, octets_at(layer.packed_x),
                 kept.filters, kept.sums);
    if (layer.scale != nullptr) measure_moments(queue, layer, sweep, kept);
    finish_layer(queue, sweep, kept, octets_at(layer.packed_residual), layer.relu, octets_at(packed_y));
}

/// What the backward pass reads of one octet.
struct OctetGradient {
    Octet dy;
    Octet more_dy;
    Octet x;
    unsigned open;

    __device__ float passed(int i) const { return (open >> i & 1) != 0 ? dy[i] + more_dy[i] : 0; }
};

/// Takes the gradient back through the ReLU, and adds those of the bias and the scale.
inline void sum_layer_gradients(Queue& queue, const PackedLayer& layer, const Sweep sweep, const Kept kept,
                                const PackedGradients& gradients) {
    const Normalisation n = normalisation_of(layer);
    const Octet* dy = octets_at(gradients.y);
    const Octet* more_dy = octets_at(gradients.more_y);
    Octet* passed = octets_at(gradients.passed);
    float* dscale = gradients.scale;
    float* dbias = gradients.bias;
    sum_channels(
        queue, sweep,
        [=] __device__(std::size_t at) {
            return OctetGradient{dy[at], more_dy != nullptr ? more_dy[at] : Octet{}, kept.sums[at], kept.open[at]};
        },
        [=] __device__(std::size_t at, const OctetGradient& gradient, Pair* totals) {
            Octet result;
#pragma unroll
            for (int i = 0; i < octet; ++i) {
                result.set(i, gradient.passed(i));
                totals[i].add({result[i], result[i] * gradient.x[i]});
            }
            if (passed != nullptr) passed[at] = result;
        },
        [=] __device__(std::size_t channel, Pair total) {
            kept.slopes[channel] = {};
            if (channel >= n.width) return;
            if (dbias != nullptr) dbias[channel] += total.first;
            if (n.scale == nullptr) return;
            total.second -= n.moments[channel] * total.first;
            if (dscale != nullptr) dscale[channel] += total.second * inverse_deviation(n, channel);
            ColumnSlopes slopes = column_slopes(n, channel, total);
            slopes.constant -= slopes.of_centred * n.moments[channel];
            kept.slopes[channel] = slopes;
        });
}

/// Takes the gradient back through the ReLU and the normalisation.
inline void write_gradient_of_sums(Queue& queue, const Sweep sweep, const Kept kept, const Octet* dy, Octet* dsums) {
    for_blocks(queue, sweep.blocks, [=] __device__(std::size_t block) {
        ColumnSlopes slopes[octet];
#pragma unroll
        for (int i = 0; i < octet; ++i) slopes[i] = kept.slopes[sweep.channel() + i];
        const auto load = [&](std::size_t at) { return OctetGradient{dy[at], {}, kept.sums[at], kept.open[at]}; };
        sweep.visit(block, load, [&](std::size_t at, bool is_padding, const OctetGradient& gradient) {
            Octet result;
#pragma unroll
            for (int i = 0; i < octet; ++i) {
                const float through_moments = slopes[i].of_centred * gradient.x[i] + slopes[i].constant;
                result.set(i, is_padding ? 0 : slopes[i].of_passed * gradient.passed(i) + through_moments);
            }
            dsums[at] = result;
        });
    });
}

inline void add_filter_gradient(Queue& queue, const Routine& routine, const PackedLayer& layer, Octet* dsums,
                                float* dw) {
    const FilterSizes padded(layer);
    const auto inputs = static_cast<unsigned>(layer.sizes.inputs);
    const auto outputs = static_cast<unsigned>(layer.sizes.outputs);
    Operands at = operands_for(queue, routine, 0, 0, padded.size() * sizeof(__nv_bfloat16));
    at.first = octets_at(layer.packed_x);
    at.second = dsums;
    queue.call(routine, at);
    const auto* sums = static_cast<const __nv_bfloat16*>(at.result);
    for_indices(queue, std::size_t{padded.taps} * inputs * outputs, [=] __device__(std::size_t index) {
        const auto i = static_cast<unsigned>(index);
        const unsigned input = i / outputs % inputs;
        const unsigned tap = i / outputs / inputs;
        dw[i] += static_cast<float>(sums[(i % outputs * padded.taps + tap) * padded.inputs + input]);
    });
}

inline void add_packed_layer_gradients(Queue& queue, Library* library, const PackedLayer& layer,
                                       const PackedGradients& gradients) {
    const Kept kept(layer);
    const Sweep sweep(cells_of(layer.sizes.boards, layer.sizes.outputs));
    const LayerRoutines routines(queue, library, layer.sizes, layer.window);
    const Queue::OnLane main(queue, Lane::main);
    sum_layer_gradients(queue, layer, sweep, kept, gradients);
    Octet* passed = octets_at(gradients.passed != nullptr ? gradients.passed : gradients.y);
    Octet* dsums = layer.scale != nullptr ? octets_at(gradients.sums) : passed;
    if (layer.scale != nullptr) write_gradient_of_sums(queue, sweep, kept, passed, dsums);
    if (gradients.x != nullptr)
        call_routine(queue, *routines.input_gradient, dsums, kept.turned_filters, octets_at(gradients.x));
    // The layers before this one need not wait for the gradient of its weights.
    const Queue::OnLane side(queue, Lane::side);
    if (gradients.w != nullptr) add_filter_gradient(queue, *routines.weight_gradient, layer, dsums, gradients.w);
}

}  // namespace chessrl::cuda
