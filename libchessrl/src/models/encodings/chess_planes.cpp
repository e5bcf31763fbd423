#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {
namespace {

constexpr std::uint64_t all_cells = ~std::uint64_t{0};

Plane whole_board(bool on, float value = 1) { return {on ? all_cells : 0, value}; }

/// Swaps neighbouring files, then pairs of files, then the two halves.
std::uint64_t flip_files(std::uint64_t cells) {
    cells = (cells >> 1 & 0x5555555555555555) | (cells & 0x5555555555555555) << 1;
    cells = (cells >> 2 & 0x3333333333333333) | (cells & 0x3333333333333333) << 2;
    return (cells >> 4 & 0x0F0F0F0F0F0F0F0F) | (cells & 0x0F0F0F0F0F0F0F0F) << 4;
}

/// The four castling rights, White's first and the king's side first, then the move number.
void add_white_state(const chess::Position& position, std::vector<Plane>& planes) {
    for (const Color color : {white, black}) {
        const chess::Bitboard rooks = position.castling_rooks() & position.pieces(color);
        const chess::Bitboard queen_side = position.pieces(color, chess::king) - 1;
        planes.push_back(whole_board((rooks & ~queen_side) != 0));
        planes.push_back(whole_board((rooks & queen_side) != 0));
    }
    planes.push_back(whole_board(true, static_cast<float>(std::min(position.move_number(), 200)) / 100));
}

/// What each kind of piece attacks and what is attacked twice, for the mover and then the other side; then the rooks
/// that may castle, and the en-passant square.
void add_mover_state(const chess::Position& position, std::vector<Plane>& planes) {
    using namespace chess;
    const Color us = position.side_to_move();
    const auto add = [&](Bitboard squares) { planes.push_back({us == white ? squares : __builtin_bswap64(squares)}); };
    for (const Color color : {us, !us}) {
        Bitboard once = 0;
        Bitboard twice = 0;
        for (const Kind kind : {pawn, knight, bishop, rook, queen, king}) {
            Bitboard by_kind = 0;
            for (const Square from : each(position.pieces(color, kind))) {
                const Bitboard reach =
                    kind == pawn ? pawn_attacks(color, from) : attacks(kind, from, position.occupied());
                twice |= once & reach;
                once |= reach;
                by_kind |= reach;
            }
            add(by_kind);
        }
        add(twice);
    }
    add(position.castling_rooks());
    add(position.en_passant() != no_square ? bit(position.en_passant()) : 0);
}

}  // namespace

void add_state_planes(const chess::Position& position, View view, bool mirrored, std::vector<Plane>& planes) {
    const std::size_t first = planes.size();
    (view == View::white ? add_white_state : add_mover_state)(position, planes);
    planes.push_back(whole_board(true, static_cast<float>(std::min(position.halfmove_clock(), 100)) / 100));
    if (!mirrored) return;
    for (Plane& plane : std::span(planes).subspan(first)) plane.cells = flip_files(plane.cells);
}

}  // namespace chessrl
