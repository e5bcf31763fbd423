#pragma once

#include "cpu/perspective_plan.hpp"
#include "cpu/reductions.hpp"

// The kernels of `PerspectiveLayers`. They take one strip of 32 hidden units at a time through the whole batch, so
// that the strip's weights stay in the cache and its sums in registers.

namespace chessrl::cpu::CHESSRL_ISA::perspective {

inline constexpr std::size_t half = strip / 2;
inline constexpr std::size_t strip_vectors = strip / Lanes::width;

/// The 32 floats of a strip, in as many vectors as that takes.
struct Strip {
    Lanes::Vec parts[strip_vectors];

    /// Calls `body(part, its first lane)`.
    template <class Body>
    CHESSRL_INLINE static void for_parts(Body body) {
#if !defined(CHESSRL_ISA_scalar)  // 32 single floats fit in no registers, so unrolling would only add code
#pragma GCC unroll 8
#endif
        for (std::size_t v = 0; v < strip_vectors; ++v) body(v, v * Lanes::width);
    }
    /// In memory, the second half of a strip starts `gap` floats after the first.
    CHESSRL_INLINE static std::size_t place(std::size_t lane, std::size_t gap) {
        return lane % half + lane / half * gap;
    }

    CHESSRL_INLINE void load(const float* from, std::size_t gap = half) {
        for_parts([&](std::size_t v, std::size_t at) { parts[v] = Lanes::load(from + place(at, gap)); });
    }
    CHESSRL_INLINE void add(const float* from, std::size_t gap = half) {
        for_parts([&](std::size_t v, std::size_t at) { parts[v] = parts[v] + Lanes::load(from + place(at, gap)); });
    }
    CHESSRL_INLINE void add_to(float* to, std::size_t gap = half) const {
        for_parts([&](std::size_t v, std::size_t at) {
            Lanes::store(to + place(at, gap), Lanes::load(to + place(at, gap)) + parts[v]);
        });
    }
    CHESSRL_INLINE void store(float* to, std::size_t gap = half) const {
        for_parts([&](std::size_t v, std::size_t at) { Lanes::store(to + place(at, gap), parts[v]); });
    }
};

/// Which units a strip holds. For pairwise products it has 16 of each half, so that each unit is beside its partner.
template <UnitActivation Kind>
struct StripUnits {
    static constexpr bool is_pairwise = Kind == UnitActivation::pairwise;
    /// The numbers that a strip gives for each view.
    static constexpr std::size_t outputs = is_pairwise ? half : strip;

    StripUnits(const PerspectiveLayers& layers, std::size_t index)
        : first(index * outputs), gap(is_pairwise ? layers.units / 2 : half), of_view(layers.units / strip * outputs) {}

    /// The row of the output weights for a lane of one view.
    [[nodiscard]] std::size_t output_row(std::size_t view, std::size_t lane) const {
        return view * of_view + first + lane % outputs;
    }

    /// What the clipped units of this part are multiplied by.
    CHESSRL_INLINE static Lanes::Vec partner(const Strip& units, std::size_t part) {
        const Lanes::Vec one(1.0F);
        return Kind == UnitActivation::crelu ? one : units.parts[is_pairwise ? part ^ (strip_vectors / 2) : part];
    }

    std::size_t first;
    std::size_t gap;
    std::size_t of_view;
};

/// Copies one strip of the output weights to [buckets, 2 views, strip]. Both units of a pair get its weight.
inline void pack_output(const PerspectiveLayers& layers, const auto& units, float* packed) {
    for (std::size_t bucket = 0; bucket < layers.buckets; ++bucket) {
        for (std::size_t i = 0; i < 2 * strip; ++i)
            *packed++ = layers.output[units.output_row(i / strip, i % strip) * layers.buckets + bucket];
    }
}

template <UnitActivation Kind>
[[gnu::flatten]] inline void forward(const PerspectiveLayers layers, float* y) {
    using V = Lanes::Vec;
    const Plan plan(layers);
    plan.write(layers);
    float* table = workspace((layers.views.width + plan.count + 2 * layers.buckets) * strip);
    float* totals = table + layers.views.width * strip;
    float* output = totals + plan.count * strip;
    __builtin_memset(totals, 0, plan.count * strip * sizeof(float));
    float* clipped = layers.clipped;
    for (std::size_t index = 0; index < layers.units / strip; ++index) {
        const StripUnits<Kind> units(layers, index);
        for (std::size_t input = 0, shared = 0; input < layers.views.width; ++input) {
            Strip row;
            row.load(layers.w + input * layers.units + units.first, units.gap);
            if (layers.shared != nullptr) row.add(layers.shared + shared * layers.units + units.first, units.gap);
            if (++shared == layers.shared_rows) shared = 0;
            row.store(table + input * strip);
        }
        pack_output(layers, units, output);
        const Plan::Input* mover = plan.inputs;
        for (std::size_t p = 0; p < plan.count; ++p, clipped += 2 * strip) {
            const std::size_t pieces = plan.positions[p].pieces;
            const Plan::Input* other = mover + pieces;
            Strip sums[2];
            sums[0].load(layers.bias + units.first, units.gap);
            sums[1] = sums[0];
#pragma GCC unroll 2
            for (std::size_t i = 0; i < pieces; ++i) {
                sums[0].add(table + mover[i]);
                sums[1].add(table + other[i]);
            }
            mover = other + pieces;
            const float* weights = output + plan.positions[p].bucket * 2 * strip;
#pragma GCC unroll 2
            for (std::size_t view = 0; view < 2; ++view) {
                Strip::for_parts([&](std::size_t v, std::size_t /*at*/) {
                    sums[view].parts[v] = activated<Activation::clipped_relu, Lanes>(sums[view].parts[v]);
                });
                sums[view].store(clipped + view * strip);
            }
            Strip::for_parts([&](std::size_t v, std::size_t at) {
                if (at >= units.outputs) return;
                V total = Lanes::load(totals + p * strip + at);
#pragma GCC unroll 2
                for (std::size_t view = 0; view < 2; ++view) {
                    const V product = sums[view].parts[v] * units.partner(sums[view], v);
                    total = Lanes::fma(product, Lanes::load(weights + view * strip + at), total);
                }
                Lanes::store(totals + p * strip + at, total);
            });
        }
    }
    for (std::size_t p = 0; p < plan.count; ++p)
        y[plan.positions[p].index] = plain_sum(totals, p * strip, (p + 1) * strip);
}

/// Adds the gradients of a block's views to the rows of their inputs, and moves both pointers on to the next block.
CHESSRL_INLINE void add_to_rows(const InputLists::List*& list, const InputLists::View*& views, const float* changes,
                                float* table) {
    for (; list->views > 0; ++list) {
        // With two sums, an addition need not wait for the one before.
        Strip even;
        Strip odd;
        Strip::for_parts([&](std::size_t v, std::size_t /*at*/) { odd.parts[v] = Lanes::Vec(0.0F); });
        even.load(table + list->row);
        for (const InputLists::View* last = views + list->views / 2 * 2; views != last; views += 2) {
            even.add(changes + views[0]);
            odd.add(changes + views[1]);
        }
        if (list->views % 2 == 1) even.add(changes + *views++);
        Strip::for_parts([&](std::size_t v, std::size_t /*at*/) { even.parts[v] = even.parts[v] + odd.parts[v]; });
        even.store(table + list->row);
    }
    ++list;
}

template <UnitActivation Kind>
[[gnu::flatten]] inline void backward(const PerspectiveLayers layers, const float* dy, float* dw, float* dbias,
                                      float* doutput, float* dshared) {
    using V = Lanes::Vec;
    const Plan plan(layers);
    // The gradients of one strip: a row for each input, then the output weights' as `pack_output` lays them out.
    const std::size_t gradient_size = (layers.views.width + 2 * layers.buckets) * strip;
    constexpr std::size_t block_size = 2 * InputLists::block * strip;
    float* table =
        workspace(gradient_size + 2 * layers.buckets * strip + block_size + plan.count + InputLists::size(layers));
    float* output_gradient = table + layers.views.width * strip;
    float* output = table + gradient_size;
    // The gradients of the sums of one block's views.
    float* changes = output + 2 * layers.buckets * strip;
    float* slopes = changes + block_size;
    const InputLists by_input(layers, plan, slopes + plan.count);
    for (std::size_t p = 0; p < plan.count; ++p) slopes[p] = dy[plan.positions[p].index];
    const float* clipped = layers.clipped;
    for (std::size_t index = 0; index < layers.units / strip; ++index) {
        const StripUnits<Kind> units(layers, index);
        __builtin_memset(table, 0, gradient_size * sizeof(float));
        pack_output(layers, units, output);
        Strip bias_gradient;
        bias_gradient.load(dbias + units.first, units.gap);
        const InputLists::List* list = by_input.lists();
        const InputLists::View* views = by_input.views();
        for (std::size_t p = 0; p < plan.count; ++p, clipped += 2 * strip) {
            const std::size_t bucket = plan.positions[p].bucket * 2 * strip;
            const V slope(slopes[p]);
            float* own_changes = changes + p % InputLists::block * 2 * strip;
#pragma GCC unroll 2
            for (std::size_t view = 0; view < 2; ++view) {
                Strip clipped_units;
                clipped_units.load(clipped + view * strip);
                Strip::for_parts([&](std::size_t v, std::size_t lane) {
                    const std::size_t at = bucket + view * strip + lane;
                    const V unit = clipped_units.parts[v];
                    const V scaled = slope * units.partner(clipped_units, v);
                    Lanes::store(output_gradient + at, Lanes::fma(scaled, unit, Lanes::load(output_gradient + at)));
                    const V rise = Kind == UnitActivation::screlu ? scaled + scaled
                                                                  : Lanes::if_less(V(0.0F), unit, scaled, V(0.0F));
                    const V change = Lanes::if_less(unit, V(1.0F), rise * Lanes::load(output + at), V(0.0F));
                    Lanes::store(own_changes + view * strip + lane, change);
                    bias_gradient.parts[v] = bias_gradient.parts[v] + change;
                });
            }
            if ((p + 1) % InputLists::block == 0 || p + 1 == plan.count) add_to_rows(list, views, changes, table);
        }
        bias_gradient.store(dbias + units.first, units.gap);
        for (std::size_t input = 0, shared = 0; input < layers.views.width; ++input) {
            Strip row;
            row.load(table + input * strip);
            row.add_to(dw + input * layers.units + units.first, units.gap);
            if (dshared != nullptr) row.add_to(dshared + shared * layers.units + units.first, units.gap);
            if (++shared == layers.shared_rows) shared = 0;
        }
        for (std::size_t at = 0; at < 2 * layers.buckets * strip; ++at) {
            if (at % strip >= units.outputs) continue;
            doutput[units.output_row(at / strip % 2, at % strip) * layers.buckets + at / (2 * strip)] +=
                output_gradient[at];
        }
    }
}

/// Calls `run` with the activation as a constant.
inline void with_activation(UnitActivation activation, const auto& run) {
    using enum UnitActivation;
    if (activation == screlu) return run.template operator()<screlu>();
    if (activation == crelu) return run.template operator()<crelu>();
    run.template operator()<pairwise>();
}

}  // namespace chessrl::cpu::CHESSRL_ISA::perspective
