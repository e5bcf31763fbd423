#pragma once

#include "cpu/host_backend.hpp"

// The order in which the kernels of `PerspectiveLayers` go through a batch. It is worked out once, and serves every
// strip of hidden units.

namespace chessrl::cpu::CHESSRL_ISA::perspective {

inline constexpr std::size_t strip = PerspectiveLayers::strip;

/// The positions, sorted by their number of pieces, so that the processor predicts where each loop ends.
struct Plan {
    struct [[gnu::may_alias]] Position {
        std::uint32_t index;
        std::uint16_t pieces;
        std::uint16_t bucket;
    };
    using Input [[gnu::may_alias]] = std::uint32_t;
    using Inputs4 = std::uint32_t __attribute__((vector_size(16)));

    explicit Plan(const PerspectiveLayers& layers)
        : count(layers.views.rows.count / 2),
          positions(static_cast<Position*>(layers.plan)),
          inputs(reinterpret_cast<Input*>(positions + count)) {}

    /// Fills the plan by a counting sort.
    void write(const PerspectiveLayers& layers) const {
        const std::uint32_t* offsets = layers.views.rows.offsets;
        const auto pieces_of = [=](std::size_t i) { return offsets[2 * i + 1] - offsets[2 * i]; };
        std::uint32_t starts[PerspectiveLayers::max_entries + 2] = {};
        for (std::size_t i = 0; i < count; ++i) ++starts[pieces_of(i) + 1];
        for (std::size_t n = 0; n < PerspectiveLayers::max_entries; ++n) starts[n + 1] += starts[n];
        for (std::uint32_t i = 0; i < count; ++i) {
            positions[starts[pieces_of(i)]++] = {i, static_cast<std::uint16_t>(pieces_of(i)),
                                                 static_cast<std::uint16_t>(layers.bucket_of[i])};
        }
        Input* next = inputs;
        for (std::size_t p = 0; p < count; ++p) {
            const std::uint32_t* columns = layers.views.columns + offsets[2 * positions[p].index];
            const std::size_t entries = 2 * std::size_t{positions[p].pieces};
            std::size_t i = 0;
            for (; i + 4 <= entries; i += 4) {
                Inputs4 four;
                __builtin_memcpy(&four, columns + i, sizeof four);
                four *= strip;
                __builtin_memcpy(next + i, &four, sizeof four);
            }
            for (; i < entries; ++i) next[i] = columns[i] * strip;
            next += entries;
        }
    }

    std::size_t count;
    Position* positions;
    /// Each position's inputs in the mover's view, then in the other side's, as the offsets of their rows in a strip.
    Input* inputs;
};

/// A plan turned round for the backward pass: for each block of positions, each input with the views that have it.
/// A row's gradient is then summed in registers and written once for a block, and not once for each view.
class InputLists {
public:
    /// The gradients of so many positions' units stay in the cache.
    static constexpr std::size_t block = 128;

    /// A list of no views ends a block.
    struct [[gnu::may_alias]] List {
        /// The offset of the input's row in a strip.
        std::uint32_t row;
        std::uint32_t views;
    };
    /// Where a view's gradients lie among those of its block.
    using View [[gnu::may_alias]] = std::uint16_t;
    static_assert(2 * block * strip <= UINT16_MAX);

    /// The floats of memory that it needs.
    static std::size_t size(const PerspectiveLayers& layers) {
        return 2 * most_lists(layers) + 2 * layers.views.width + entries(layers) / 2 + 1;
    }

    InputLists(const PerspectiveLayers& layers, const Plan& plan, float* memory)
        : lists_(reinterpret_cast<List*>(memory)),
          counts_(reinterpret_cast<Plan::Input*>(lists_ + most_lists(layers))),
          met_(counts_ + layers.views.width),
          views_(reinterpret_cast<View*>(met_ + layers.views.width)) {
        __builtin_memset(counts_, 0, layers.views.width * sizeof *counts_);
        List* next_list = lists_;
        const Plan::Input* inputs = plan.inputs;
        for (std::size_t first = 0; first < plan.count; first += block) {
            const std::size_t count = plan.count - first < block ? plan.count - first : block;
            inputs += add_block(plan.positions + first, count, inputs, views_ + (inputs - plan.inputs), next_list);
        }
    }

    [[nodiscard]] const List* lists() const { return lists_; }
    /// Those of each list in turn.
    [[nodiscard]] const View* views() const { return views_; }

private:
    static std::size_t entries(const PerspectiveLayers& layers) {
        return layers.views.rows.offsets[layers.views.rows.count] - layers.views.rows.offsets[0];
    }
    static std::size_t most_lists(const PerspectiveLayers& layers) {
        const std::size_t blocks = layers.views.rows.count / (2 * block) + 1;
        return (entries(layers) < blocks * layers.views.width ? entries(layers) : blocks * layers.views.width) + blocks;
    }

    /// Returns the number of the block's entries.
    std::size_t add_block(const Plan::Position* positions, std::size_t count, const Plan::Input* inputs,
                          View* own_views, List*& next_list) {
        std::size_t total = 0;
        for (std::size_t p = 0; p < count; ++p) total += 2 * std::size_t{positions[p].pieces};
        std::size_t met = 0;
        for (std::size_t i = 0; i < total; ++i) {
            if (counts_[inputs[i] / strip]++ == 0) met_[met++] = inputs[i] / strip;
        }

        // The short lists are sorted by their length, so that the processor predicts where each ends.
        constexpr std::uint32_t long_list = 32;
        const auto rank_of = [&](std::uint32_t input) {
            return counts_[input] < long_list ? counts_[input] : long_list;
        };
        std::uint32_t starts[long_list + 2] = {};
        for (std::size_t i = 0; i < met; ++i) ++starts[rank_of(met_[i]) + 1];
        for (std::size_t rank = 0; rank < long_list; ++rank) starts[rank + 1] += starts[rank];
        for (std::size_t i = 0; i < met; ++i)
            next_list[starts[rank_of(met_[i])]++] = {static_cast<std::uint32_t>(met_[i] * strip), counts_[met_[i]]};

        // Each count now becomes the place for its input's next view.
        for (std::uint32_t i = 0, place = 0; i < met; place += next_list[i++].views)
            counts_[next_list[i].row / strip] = place;
        for (std::size_t view = 0; view < 2 * count; ++view) {
            for (std::size_t i = 0; i < positions[view / 2].pieces; ++i)
                own_views[counts_[*inputs++ / strip]++] = static_cast<std::uint16_t>(view * strip);
        }
        for (std::size_t i = 0; i < met; ++i) counts_[met_[i]] = 0;
        next_list[met] = {0, 0};
        next_list += met + 1;
        return total;
    }

    List* lists_;
    /// A count for each input, which is zero between blocks, and the inputs that a block has.
    Plan::Input* counts_;
    Plan::Input* met_;
    View* views_;
};

}  // namespace chessrl::cpu::CHESSRL_ISA::perspective
