#pragma once

#include <chessrl/games/draughts/detail/notation.hpp>

namespace chessrl {

/// Russian draughts as a `Game`. `games/game.hpp` has the contracts.
struct Draughts : GameDefaults<Draughts> {
    using Position = draughts::Position;
    using Move = draughts::Move;
    using MoveList = draughts::MoveList;

    static constexpr std::string_view name = "draughts";
    static constexpr int squares = 32;
    static constexpr int piece_kinds = 2;
    static constexpr int max_pieces = 2 * draughts::max_pieces_per_side;
    static constexpr int ply_limit = 300;

    static Position start() { return {}; }
    static Color side_to_move(const Position& position) { return position.side_to_move(); }
    CHESSRL_INLINE static std::uint64_t hash(const Position& position) { return position.key(); }
    CHESSRL_INLINE static Position play(const Position& position, Move move) { return position.after(move); }

    CHESSRL_INLINE static void legal_moves(const Position& position, MoveList& moves) {
        draughts::legal_moves(position, moves);
    }
    CHESSRL_INLINE static void noisy_moves(const Position& position, MoveList& moves) {
        if (const draughts::Bitboard pieces = draughts::capturers(position)) {
            draughts::append_captures(position, pieces, moves);
        } else {
            draughts::append_steps(position, draughts::rank_mask(position.side_to_move(), 7), false, moves);
        }
    }
    CHESSRL_INLINE static void quiet_moves(const Position& position, MoveList& moves) {
        if (!must_respond(position))
            draughts::append_steps(position, ~draughts::rank_mask(position.side_to_move(), 7), true, moves);
    }

    CHESSRL_INLINE static bool is_lost(const Position& position) { return !draughts::has_move(position); }
    static Outcome outcome_without_moves(const Position& position) {
        return {win_for(!position.side_to_move()), "no_moves"};
    }
    CHESSRL_INLINE static const char* rule_draw(const Position& position) { return position.rule_draw(); }
    static int reversible_plies(const Position& position) { return position.king_plies(); }

    template <class Visit>
    CHESSRL_INLINE static void for_each_piece(const Position& position, Visit&& visit) {
        for (const Color color : {white, black}) visit_pieces(position, color, position.pieces(color), visit);
    }
    template <class Removed, class Added>
    CHESSRL_INLINE static void for_each_change(const Position& position, Move move, Removed&& removed, Added&& added) {
        const Color us = position.side_to_move();
        const draughts::Kind kind = position.kind_at(move.from());
        removed(Placed{us, kind, move.from()});
        visit_pieces(position, !us, move.captured(), removed);
        added(Placed{us, move.promotes() ? draughts::king : kind, move.to()});
    }
    static int from(Move move) { return move.from(); }
    static int to(Move move) { return move.to(); }
    /// The board turned round. There is no mirror: it would put the pieces on light squares.
    static constexpr int view(Color color, int square) { return square ^ (color * 31); }

    static constexpr int typical_swing = 134;
    CHESSRL_INLINE static int material(const Position& position) {
        const Color us = position.side_to_move();
        return worth(position, us, position.pieces(us)) - worth(position, !us, position.pieces(!us));
    }
    /// Two points for each rank that a man has advanced.
    CHESSRL_INLINE static int advancement(const Position& position) {
        const Color us = position.side_to_move();
        int ranks = 0;
        for (int rank = 1; rank < 7; ++rank) {
            ranks += rank * (count_bits(position.pieces(us, draughts::man) & draughts::rank_mask(us, rank)) -
                             count_bits(position.pieces(!us, draughts::man) & draughts::rank_mask(!us, rank)));
        }
        return 2 * ranks;
    }
    CHESSRL_INLINE static bool must_respond(const Position& position) { return draughts::capturers(position) != 0; }
    static constexpr bool captures_are_compulsory = true;
    static bool is_capture(const Position& /*position*/, Move move) { return move.captured() != 0; }
    static bool is_promotion(const Position& /*position*/, Move move) { return move.promotes(); }
    /// A move that offers a capture, which is how every combination starts.
    CHESSRL_INLINE static bool is_forcing(const Position& position, Move move) {
        return must_respond(position.after(move));
    }
    static int mover_kind(const Position& position, Move move) { return position.kind_at(move.from()); }
    CHESSRL_INLINE static int noisy_rank(const Position& position, Move move) {
        return worth(position, !position.side_to_move(), move.captured()) + (move.promotes() ? 200 : 0);
    }
    static std::uint64_t pawn_key(const Position& position) {
        return position.pieces(white, draughts::man) ^ position.pieces(black, draughts::man) << 29;
    }
    static constexpr int cell(int square) { return 8 * draughts::rank_of(square) + draughts::file_of(square); }
    static int twin_weight(Move move) { return move.captured() != 0 ? 1 : 0; }

    static Position parse_position(std::string_view text) { return draughts::parse_fen(text); }
    static std::string format_position(const Position& position) { return draughts::to_fen(position); }
    static Move parse_move(const Position& position, std::string_view text) {
        return draughts::parse_move(position, text);
    }
    static std::string format_move(const Position& position, Move move) {
        return draughts::spellings(position, move)[0];
    }
    static constexpr std::string_view record_extension = "pdn";
    static std::string record_move(const Position& position, Move move) { return draughts::to_pdn(position, move); }
    static std::string_view variant_tag(const Position& /*position*/) { return "[GameType \"25\"]\n"; }
    static Position record_start(const RawRecord& record);
    static int move_number(const Position& position) { return position.move_number(); }
    static char piece_letter(Placed piece) { return "wWbB"[2 * piece.color + piece.kind]; }

private:
    template <class Visit>
    CHESSRL_INLINE static void visit_pieces(const Position& position, Color color, draughts::Bitboard among,
                                            Visit&& visit) {
        for (const draughts::Kind kind : {draughts::man, draughts::king}) {
            draughts::for_each_bit(position.pieces(color, kind) & among, [&](draughts::Bitboard piece) {
                visit(Placed{color, kind, draughts::lowest(piece)});
            });
        }
    }

    CHESSRL_INLINE static int worth(const Position& position, Color color, draughts::Bitboard among) {
        using namespace draughts;
        return piece_values[man] * count_bits(position.pieces(color, man) & among) +
               piece_values[king] * count_bits(position.pieces(color, king) & among);
    }
};

static_assert(Game<Draughts>);

}  // namespace chessrl
