#pragma once

#include <chessrl/search/history.hpp>

namespace chessrl {

/// How far searches have found the static score to be off in positions of the same structure, of the same formation of
/// either side, and after the same two moves.
template <Game G>
class ScoreCorrection {
public:
    using Position = typename G::Position;

    void clear() { entries_.fill(0); }

    [[nodiscard]] CHESSRL_INLINE int of(const Position& position, const MoveContext<G>& context) const {
        int sum = 0;
        for (const std::size_t index : indices(position, context)) sum += entries_[index];
        return sum / grain;
    }

    /// `error` is the search's score less the corrected static one.
    CHESSRL_INLINE void learn(const Position& position, const MoveContext<G>& context, int error, int depth) {
        const int change = std::clamp(error, -most, most) * std::min(depth + 1, 16) * grain / 128;
        for (const std::size_t index : indices(position, context))
            entries_[index] =
                static_cast<std::int16_t>(std::clamp(entries_[index] + change, -most * grain, most * grain));
    }

private:
    static constexpr int grain = 128;
    static constexpr int most = 128;
    static constexpr int index_bits = 13;

    CHESSRL_INLINE static std::array<std::size_t, 4> indices(const Position& position, const MoveContext<G>& context) {
        const auto in_table = [&](std::size_t table, std::uint64_t key) -> std::size_t {
            return table << index_bits | ((key * 0x9E3779B97F4A7C15 >> (64 - index_bits)) ^ G::side_to_move(position));
        };
        return {in_table(0, G::structure(position)), in_table(1, G::formation(position, white)),
                in_table(2, G::formation(position, black)),
                in_table(3, context.last * 1000003 + context.before * 7919)};
    }

    std::array<std::int16_t, 4 << index_bits> entries_{};
};

}  // namespace chessrl
