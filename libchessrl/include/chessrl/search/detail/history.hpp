#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/games/game.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace chessrl {

/// What a move is played into.
template <Game G>
struct MoveContext {
    /// The tables grow with the square of the targets, so in a large game some kinds of piece share their entries.
    static constexpr int kinds = std::min(G::piece_kinds, 512 / G::squares);
    static constexpr int targets = kinds * G::squares;
    static constexpr int none = 2 * targets;

    /// A move by its side, piece and target.
    CHESSRL_INLINE static int number(const typename G::Position& position, typename G::Move move) {
        return G::side_to_move(position) * targets + target(position, move);
    }
    CHESSRL_INLINE static int target(const typename G::Position& position, typename G::Move move) {
        const int kind = G::mover_kind(position, move);
        return (kinds < G::piece_kinds ? kind % kinds : kind) * G::squares + G::to(move);
    }

    /// The numbers of the last move, and of the one before.
    int last = none;
    int before = none;
    Threats threats{};
};

/// How well each move has done so far. A quiet one is known by its squares and whether they are threatened, and as a
/// sequel to each of the last two moves. A noisy one is known by its piece, target and victim.
template <Game G>
class MoveHistory {
public:
    using Position = typename G::Position;
    using Move = typename G::Move;
    using Context = MoveContext<G>;

    void clear() { std::memset(static_cast<void*>(this), 0, sizeof *this); }

    /// Within three times `limit`, either way.
    [[nodiscard]] CHESSRL_INLINE int quiet_score(const Position& position, Move move, const Context& context) const {
        const auto entries = quiet_entries(*this, position, move, context);
        return *entries[0] + *entries[1] + *entries[2];
    }
    [[nodiscard]] CHESSRL_INLINE int noisy_score(const Position& position, Move move) const {
        return noisy_[Context::number(position, move)][G::victim_kind(position, move)];
    }
    [[nodiscard]] CHESSRL_INLINE int score(const Position& position, Move move, const Context& context) const {
        return Tactics<G>::is_noisy(position, move) ? noisy_score(position, move)
                                                    : quiet_score(position, move, context);
    }

    CHESSRL_INLINE void reward_quiet(const Position& position, Move move, const Context& context, int bonus) {
        for (std::int16_t* entry : quiet_entries(*this, position, move, context)) reward(*entry, bonus);
    }
    CHESSRL_INLINE void reward_noisy(const Position& position, Move move, int bonus) {
        reward(noisy_[Context::number(position, move)][G::victim_kind(position, move)], bonus);
    }

private:
    static constexpr int limit = 8192;

    template <std::size_t Rows, std::size_t Columns>
    using Table = std::array<std::array<std::int16_t, Columns>, Rows>;

    static void reward(std::int16_t& entry, int bonus) {
        entry = static_cast<std::int16_t>(entry + bonus - entry * std::abs(bonus) / limit);
    }

    CHESSRL_INLINE static auto quiet_entries(auto& self, const Position& position, Move move, const Context& context) {
        const int target = Context::target(position, move);
        const auto threatened = [&](int square) { return fits_bitboards<G> ? context.threats.any >> square & 1 : 0; };
        const auto danger = threatened(G::from(move)) * 2 + threatened(G::to(move));
        return std::array{&self.by_squares_[4 * G::side_to_move(position) + danger][G::from(move)][G::to(move)],
                          &self.by_last_[context.last][target], &self.by_before_[context.before][target]};
    }

    std::array<Table<G::squares, G::squares>, 8> by_squares_{};
    Table<Context::none + 1, Context::targets> by_last_{};
    Table<Context::none + 1, Context::targets> by_before_{};
    Table<Context::none, G::piece_kinds + 1> noisy_{};
};

}  // namespace chessrl
