#pragma once

#include <chessrl/search/detail/history.hpp>
#include <chessrl/search/detail/selectivity.hpp>

namespace chessrl {

/// Correction history: how far searches have found the static score to be off in positions with the same pawns,
/// with the same other pieces of either side, and after the same two moves.
///
/// A key of zero, as for no pawns or in a game that has no such key, is shared by every node of a search. Its
/// correction would shift all the leaves alike, so each search would confirm it and it would drift without bound. Such
/// an entry therefore never learns.
template <Game G>
class CorrectionHistory {
public:
    using Position = typename G::Position;

    void clear() { entries_.fill(0); }

    [[nodiscard]] CHESSRL_INLINE int of(const Position& position, const MoveContext<G>& context) const {
        int sum = 0;
        for (std::size_t table = 0; const std::uint64_t key : keys(position, context))
            sum += entries_[index(table++, key, position)];
        return sum / grain;
    }

    /// `error` is the search's score less the corrected static one.
    CHESSRL_INLINE void learn(const Position& position, const MoveContext<G>& context, int error, int depth) {
        const int change = std::clamp(error, -limit, limit) * std::min(depth + 1, 16) *
                           detail::selectivity::correction_rate * grain / 1024;
        for (std::size_t table = 0; const std::uint64_t key : keys(position, context)) {
            std::int16_t& entry = entries_[index(table++, key, position)];
            if (key != 0) entry = static_cast<std::int16_t>(std::clamp(entry + change, -limit * grain, limit * grain));
        }
    }

private:
    /// Entries are in this fraction of a point.
    static constexpr int grain = 128;
    /// The largest correction that one entry gives.
    static constexpr int limit = 128;
    static constexpr int index_bits = 13;

    /// One for each table.
    CHESSRL_INLINE static std::array<std::uint64_t, 4> keys(const Position& position, const MoveContext<G>& context) {
        const auto last_moves =
            static_cast<std::uint64_t>(context.last) * 1000003 + static_cast<std::uint64_t>(context.before) * 7919;
        return {G::pawn_key(position), G::non_pawn_key(position, white), G::non_pawn_key(position, black), last_moves};
    }

    CHESSRL_INLINE static std::size_t index(std::size_t table, std::uint64_t key, const Position& position) {
        const std::size_t slot = key * 0x9E3779B97F4A7C15 >> (64 - index_bits);
        return table << index_bits | (slot ^ G::side_to_move(position));
    }

    std::array<std::int16_t, 4 << index_bits> entries_{};
};

}  // namespace chessrl
