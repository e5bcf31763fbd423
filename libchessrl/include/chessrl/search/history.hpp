#pragma once

#include <chessrl/games/game.hpp>

#include <algorithm>
#include <cstdlib>

namespace chessrl {

/// How well each quiet move has done so far: by its squares, and as an answer to the last move.
template <Game G>
class MoveHistory {
public:
    static constexpr int no_context = 2 * G::piece_kinds * G::squares;

    /// A move by its piece and target, for looking up what follows it.
    CHESSRL_INLINE static int context(const typename G::Position& position, typename G::Move move) {
        return G::side_to_move(position) * targets + target(position, move);
    }

    void clear() {
        for (auto& side : by_squares_) side.fill({});
        by_context_.fill({});
    }

    /// Within twice `limit`, either way.
    [[nodiscard]] CHESSRL_INLINE int score(const typename G::Position& position, typename G::Move move,
                                           int after) const {
        const int index = target(position, move);
        return by_squares_[G::side_to_move(position)][G::from(move)][G::to(move)] + by_context_[after][index];
    }

    CHESSRL_INLINE void reward(const typename G::Position& position, typename G::Move move, int after, int bonus) {
        const int index = target(position, move);
        for (std::int16_t* entry :
             {&by_squares_[G::side_to_move(position)][G::from(move)][G::to(move)], &by_context_[after][index]}) {
            *entry = static_cast<std::int16_t>(*entry + bonus - *entry * std::abs(bonus) / limit);
        }
    }

private:
    static constexpr int limit = 8192;
    static constexpr int targets = G::piece_kinds * G::squares;

    CHESSRL_INLINE static int target(const typename G::Position& position, typename G::Move move) {
        return G::mover_kind(position, move) * G::squares + G::to(move);
    }

    std::array<std::array<std::array<std::int16_t, G::squares>, G::squares>, 2> by_squares_{};
    std::array<std::array<std::int16_t, targets>, no_context + 1> by_context_{};
};

/// How far searches have found the static score to be off in positions of the same structure.
template <Game G>
class ScoreCorrection {
public:
    void clear() { entries_.fill(0); }

    [[nodiscard]] CHESSRL_INLINE int of(const typename G::Position& position) const {
        return entries_[index(position)] / grain;
    }

    /// `error` is the search's score less the corrected static one.
    CHESSRL_INLINE void learn(const typename G::Position& position, int error, int depth) {
        std::int16_t& entry = entries_[index(position)];
        const int change = std::clamp(error, -most, most) * std::min(depth + 1, 16) * grain / 128;
        entry = static_cast<std::int16_t>(std::clamp(entry + change, -most * grain, most * grain));
    }

private:
    static constexpr int grain = 128;
    static constexpr int most = 128;
    static constexpr int index_bits = 13;

    CHESSRL_INLINE static std::size_t index(const typename G::Position& position) {
        return (G::structure(position) * 0x9E3779B97F4A7C15 >> (64 - index_bits)) ^ G::side_to_move(position);
    }

    std::array<std::int16_t, 1 << index_bits> entries_{};
};

}  // namespace chessrl
