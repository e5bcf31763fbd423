#pragma once

#include <chessrl/games/detail/catalog.hpp>

namespace chessrl {
namespace detail {

template <Game G, class Target>
std::uint64_t count_leaves(const typename G::Position& position, int depth) {
    return Target::call([&position, depth] {
        typename G::MoveList moves;
        G::legal_moves(position, moves);
        std::uint64_t leaves = 0;
        for (const auto move : moves) {
            const auto next = G::play(position, move);
            leaves += depth == 2 ? G::count_moves(next) : count_leaves<G, Target>(next, depth - 1);
        }
        return leaves;
    });
}

}  // namespace detail

/// The number of move sequences of length `depth`. Draw rules do not cut it short, and nothing is hashed.
template <Game G>
std::uint64_t perft(const typename G::Position& position, int depth) {
    if (depth <= 0) return 1;
    if (depth == 1) return G::count_moves(position);
    return isa::dispatch([&]<class Target>(Target) { return detail::count_leaves<G, Target>(position, depth); });
}

#define CHESSRL_DECLARE(G) extern template std::uint64_t perft<G>(const G::Position&, int);
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
