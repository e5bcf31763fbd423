#include <chessrl/core/error.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/models/board_planes.hpp>

namespace chessrl {
namespace {

constexpr std::uint64_t all_cells = ~std::uint64_t{0};

Plane whole_board(bool on, float value = 1) { return {on ? all_cells : 0, value}; }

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

void add_state_planes(const chess::Position& position, View view, std::vector<Plane>& planes) {
    (view == View::white ? add_white_state : add_mover_state)(position, planes);
    planes.push_back(whole_board(true, static_cast<float>(std::min(position.halfmove_clock(), 100)) / 100));
}

void PlaneBatch::clear() {
    planes.clear();
    signs.clear();
    offsets.resize(1);
    for (auto* list : {&from, &to, &kinds}) list->clear();
    log_shares.clear();
}

View BoardPlanes::view_named(std::string_view encoding_name) {
    if (encoding_name != "planes" && encoding_name != "planes-white")
        fail("the model's encoding {} is not one of planes", quote(encoding_name));
    return encoding_name == "planes" ? View::mover : View::white;
}

void BoardPlanes::add_frame(Color mover, PlaneBatch& batch) const {
    const bool own_view = view == View::mover || mover == white;
    batch.signs.push_back(own_view ? 1 : -1);
    batch.planes.push_back(whole_board(own_view));
    if (view == View::white) return;
    batch.planes.push_back({all_cells << 32});
    batch.planes.push_back({0xF0F0F0F0F0F0F0F0});
}

void BoardPlanes::add_move(int from, int to, int variant, PlaneBatch& batch) {
    const auto first_cell = static_cast<std::uint32_t>(batch.size() * board_cells);
    batch.from.push_back(first_cell + from);
    batch.to.push_back(first_cell + to);
    batch.kinds.push_back(variant > 0 ? steps + variant - 1 : (to / 8 - from / 8 + 7) * 15 + (to % 8 - from % 8 + 7));
}

void BoardPlanes::end_position(bool twins, PlaneBatch& batch) {
    const std::size_t first = batch.offsets.back();
    const std::size_t last = batch.from.size();
    batch.offsets.push_back(static_cast<std::uint32_t>(last));
    batch.log_shares.resize(last);
    for (std::size_t i = first; twins && i < last; ++i) {
        int sharing = 0;
        for (std::size_t j = first; j < last; ++j)
            sharing += batch.from[j] == batch.from[i] && batch.to[j] == batch.to[i] && batch.kinds[j] == batch.kinds[i]
                           ? 1
                           : 0;
        if (sharing > 1) batch.log_shares[i] = log_share(1, sharing);
    }
}

}  // namespace chessrl
