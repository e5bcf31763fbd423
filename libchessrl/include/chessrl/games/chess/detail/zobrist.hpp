#pragma once

#include <chessrl/games/chess/detail/types.hpp>

namespace chessrl::chess {

/// The random numbers whose exclusive-or is a position's key.
struct ZobristKeys {
    using PerSquare = std::array<std::uint64_t, 64>;

    std::array<std::array<PerSquare, 6>, 2> piece{};
    /// By the square of a rook that may castle.
    PerSquare castling{};
    /// By square, with zero for `no_square`.
    std::array<std::uint64_t, 65> en_passant{};
    std::uint64_t black_to_move = 0;
};

inline constexpr ZobristKeys zobrist = [] {
    ZobristKeys keys;
    Random random(1970);
    for (int square = 0; square < 64; ++square) {
        for (auto& kinds : keys.piece) {
            for (auto& squares : kinds) squares[square] = random.next();
        }
        keys.castling[square] = random.next();
        keys.en_passant[square] = random.next();
    }
    keys.black_to_move = random.next();
    return keys;
}();

}  // namespace chessrl::chess
