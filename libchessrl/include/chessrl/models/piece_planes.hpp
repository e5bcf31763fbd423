#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/games/chess/position.hpp>

#include <vector>

namespace chessrl {

/// White's and Black's rooks that may castle. Other games have no such planes.
inline std::array<std::uint64_t, 2> castling_planes(const chess::Position& position) {
    return {position.castling_rooks() & position.pieces(white), position.castling_rooks() & position.pieces(black)};
}
std::array<std::uint64_t, 0> castling_planes(const auto& /*position*/) { return {}; }

/// Boards for a `ValueCnn`. `clear` keeps the memory.
struct PiecePlaneBatch {
    std::vector<Plane> planes;
    /// For each board, 1 if White is to move, and else -1.
    std::vector<float> signs;

    void clear() {
        planes.clear();
        signs.clear();
    }
};

/// The encoding from White's side with planes for White's pieces, Black's, the turn and castling: 15 for chess.
struct PiecePlanes {
    static constexpr std::string_view name = "piece-planes";

    template <Game G>
    static PiecePlanes of() {
        return {G::name, 2 * G::piece_kinds + 1 + castling_planes(G::start()).size()};
    }

    /// With `mirrored`, every plane is flipped from left to right, so a castling right stays on its rook.
    template <Game G>
    static void add(const typename G::Position& position, bool mirrored, PiecePlaneBatch& batch) {
        const auto cell = [&](int square) {
            return std::uint64_t{1} << G::cell(mirrored ? G::mirror(square) : square);
        };
        const std::size_t first = batch.planes.size();
        batch.planes.resize(first + 2 * G::piece_kinds);
        G::for_each_piece(position, [&](Placed piece) {
            batch.planes[first + piece.color * G::piece_kinds + piece.kind].cells |= cell(piece.square);
        });
        const bool white_moves = G::side_to_move(position) == white;
        batch.planes.push_back({white_moves ? ~std::uint64_t{0} : 0});
        batch.signs.push_back(white_moves ? 1 : -1);
        for (const std::uint64_t rooks : castling_planes(position)) {
            Plane& plane = batch.planes.emplace_back();
            for (const int square : SetBits(rooks)) plane.cells |= cell(square);
        }
    }

    std::string_view game;
    std::size_t channels;
};

}  // namespace chessrl
