#pragma once

#include <chessrl/games/game.hpp>

namespace chessrl {

namespace detail {

template <Game G>
typename G::MoveList urgent_moves(const typename G::Position& position) {
    typename G::MoveList moves;
    G::must_respond(position) ? G::legal_moves(position, moves) : G::noisy_moves(position, moves);
    return moves;
}

/// Plays a fixed sample of random games. From each position it also plays urgent moves until there is none.
template <Game G>
[[gnu::noinline]] bool measure_exchanges() {
    constexpr int games = 16;
    constexpr int most_plies = 200;
    constexpr int longest_exchange = 32;
    constexpr int long_exchange = 10;
    Random random(1);
    int positions = 0;
    int with_quiet_move = 0;
    int exchange_plies = 0;
    for (int game = 0; game < games; ++game) {
        auto position = G::start();
        for (int ply = 0; ply < most_plies; ++ply) {
            const auto move = G::random_move(position, random);
            if (!move) break;
            ++positions;
            with_quiet_move += urgent_moves<G>(position).size() < G::count_moves(position) ? 1 : 0;
            auto later = position;
            for (int length = 0; length < longest_exchange; ++length, ++exchange_plies) {
                const auto moves = urgent_moves<G>(later);
                if (moves.empty()) break;
                later = G::play(later, random.pick(moves));
            }
            position = G::play(position, *move);
        }
    }
    return 4 * with_quiet_move >= positions && exchange_plies <= long_exchange * positions;
}

}  // namespace detail

/// A game's hints about noisy moves and forced responses, as searches and learners use them. Those assume that an
/// exchange soon ends in a quiet position. Where it does not, as in Othello, whose every move captures, all moves and
/// positions count as quiet.
template <Game G>
struct Tactics {
    using Position = typename G::Position;

    CHESSRL_INLINE static bool apply() {
        if constexpr (G::exchanges_are_short) {
            return true;
        } else {
            static const bool are_short = detail::measure_exchanges<G>();
            return are_short;
        }
    }

    CHESSRL_INLINE static bool must_respond(const Position& position) { return G::must_respond(position) && apply(); }
    CHESSRL_INLINE static bool is_noisy(const Position& position, typename G::Move move) {
        return G::is_noisy(position, move) && apply();
    }
    CHESSRL_INLINE static bool is_capture(const Position& position, typename G::Move move) {
        return G::is_capture(position, move) && apply();
    }
    CHESSRL_INLINE static bool is_forcing(const Position& position, typename G::Move move) {
        return G::is_forcing(position, move) && apply();
    }
    CHESSRL_INLINE static void noisy_moves(const Position& position, typename G::MoveList& moves) {
        if (apply()) G::noisy_moves(position, moves);
    }
    CHESSRL_INLINE static void quiet_moves(const Position& position, typename G::MoveList& moves) {
        apply() ? G::quiet_moves(position, moves) : G::legal_moves(position, moves);
    }

    /// Whether the static score of a position can be learned from a search that chose this move.
    CHESSRL_INLINE static bool is_quiet(const Position& position, typename G::Move best) {
        return !must_respond(position) && !is_noisy(position, best);
    }
};

}  // namespace chessrl
