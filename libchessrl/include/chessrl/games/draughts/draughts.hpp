#pragma once

#include <chessrl/games/draughts/detail/notation.hpp>

#include <bit>

namespace chessrl {

/// A kind of draughts as a `Game`. `games/game.hpp` has the contracts.
template <class R>
struct DraughtsGame : GameDefaults<DraughtsGame<R>> {
    using Position = draughts::PositionOf<R>;
    using Move = draughts::MoveOf<R>;
    using MoveList = draughts::MoveListOf<R>;

    static constexpr std::string_view name = R::name;
    static constexpr int files = R::side;
    static constexpr int ranks = R::side;
    static constexpr int squares = R::squares;
    static constexpr int piece_kinds = 2;
    static constexpr int max_pieces = 2 * R::max_pieces_per_side;
    static constexpr int ply_limit = R::side > 8 ? 500 : 300;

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
            draughts::append_steps(position, draughts::last_rank<R>(position.side_to_move()), false, moves);
        }
    }
    CHESSRL_INLINE static void quiet_moves(const Position& position, MoveList& moves) {
        if (!must_respond(position))
            draughts::append_steps(position, ~draughts::last_rank<R>(position.side_to_move()), true, moves);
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
    static constexpr int view(Color color, int square) { return color == white ? square : squares - 1 - square; }

    static constexpr int typical_swing = 134;
    CHESSRL_INLINE static int material(const Position& position) {
        const Color us = position.side_to_move();
        return worth(position, us, position.pieces(us)) - worth(position, !us, position.pieces(!us));
    }
    /// Two points for each rank that a man has advanced.
    CHESSRL_INLINE static int advancement(const Position& position) {
        const Color us = position.side_to_move();
        int lead = 0;
        for (int rank = 1; rank < ranks - 1; ++rank) {
            lead += rank * (count_bits(position.pieces(us, draughts::man) & draughts::rank_mask<R>(us, rank)) -
                            count_bits(position.pieces(!us, draughts::man) & draughts::rank_mask<R>(!us, rank)));
        }
        return 2 * lead;
    }
    CHESSRL_INLINE static bool must_respond(const Position& position) { return draughts::capturers(position) != 0; }
    static constexpr bool captures_are_compulsory = true;
    static constexpr bool exchanges_are_short = true;
    static bool may_be_over(const Position& /*position*/) { return false; }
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
        return position.pieces(white, draughts::man) ^ std::rotl(position.pieces(black, draughts::man), 29);
    }
    static constexpr int cell(int square) {
        return R::side * draughts::rank_of<R>(square) + draughts::file_of<R>(square);
    }
    static int twin_weight(Move move) { return move.captured() != 0 ? 1 : 0; }

    static Position parse_position(std::string_view text) { return draughts::parse_fen<R>(text); }
    static std::string format_position(const Position& position) { return draughts::to_fen(position); }
    static Move parse_move(const Position& position, std::string_view text) {
        return draughts::parse_move(position, text);
    }
    static std::string format_move(const Position& position, Move move) {
        return draughts::spellings(position, move)[0];
    }
    static constexpr std::string_view record_extension = "pdn";
    static std::string record_move(const Position& position, Move move) { return draughts::to_pdn(position, move); }
    static std::string_view variant_tag(const Position& /*position*/) {
        static const std::string line = "[GameType \"" + std::to_string(R::game_type) + "\"]\n";
        return line;
    }
    static constexpr bool win_counts_two = R::side > 8;
    static Position record_start(const RawRecord& record) { return draughts::record_start<R>(record); }
    static int move_number(const Position& position) { return position.move_number(); }
    static char piece_letter(Placed piece) { return "wWbB"[2 * piece.color + piece.kind]; }

private:
    template <class Visit>
    CHESSRL_INLINE static void visit_pieces(const Position& position, Color color, draughts::Bitboard among,
                                            Visit&& visit) {
        for (const draughts::Kind kind : {draughts::man, draughts::king}) {
            draughts::for_each_bit(position.pieces(color, kind) & among, [&](draughts::Bitboard piece) {
                visit(Placed{color, kind, draughts::lowest<R>(piece)});
            });
        }
    }

    CHESSRL_INLINE static int worth(const Position& position, Color color, draughts::Bitboard among) {
        using namespace draughts;
        return piece_values[man] * count_bits(position.pieces(color, man) & among) +
               piece_values[king] * count_bits(position.pieces(color, king) & among);
    }
};

/// Russian draughts, on 8 x 8 squares.
struct Draughts : DraughtsGame<draughts::RussianRules> {};
/// International draughts, on 10 x 10 squares.
struct International : DraughtsGame<draughts::InternationalRules> {};

static_assert(Game<Draughts> && Game<International>);

}  // namespace chessrl
