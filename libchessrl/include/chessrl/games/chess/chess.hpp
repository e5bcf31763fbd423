#pragma once

#include <chessrl/games/chess/detail/exchange.hpp>
#include <chessrl/games/chess/detail/move_description.hpp>
#include <chessrl/games/chess/detail/movegen.hpp>
#include <chessrl/games/chess/detail/notation.hpp>
#include <chessrl/games/chess/detail/random_move.hpp>
#include <chessrl/games/chess/detail/relations.hpp>

namespace chessrl {

/// Chess and Chess960 as a `Game`. `games/game.hpp` has the contracts.
struct Chess : GameDefaults<Chess> {
    using Position = chess::Position;
    using Move = chess::Move;
    using MoveList = chess::MoveList;

    static constexpr std::string_view name = "chess";
    static constexpr int squares = 64;
    static constexpr int piece_kinds = 6;
    static constexpr int max_pieces = 2 * chess::max_pieces_per_side;

    static Position start() { return {}; }
    static constexpr bool has_shuffled_starts = true;
    static Position shuffled_start(Random& random) {
        return chess::chess960_start(static_cast<int>(random.below(960)));
    }

    static Color side_to_move(const Position& position) { return position.side_to_move(); }
    static std::uint64_t hash(const Position& position) { return position.key(); }
    CHESSRL_INLINE static Position play(const Position& position, Move move) { return position.after(move); }

    CHESSRL_INLINE static void legal_moves(const Position& position, MoveList& moves) {
        chess::legal_moves(position, moves);
    }
    CHESSRL_INLINE static void noisy_moves(const Position& position, MoveList& moves) {
        chess::legal_moves<chess::Moves::noisy>(position, moves);
    }
    CHESSRL_INLINE static void quiet_moves(const Position& position, MoveList& moves) {
        chess::legal_moves<chess::Moves::quiet>(position, moves);
    }
    CHESSRL_INLINE static std::size_t count_moves(const Position& position) {
        return chess::count_legal_moves(position);
    }

    CHESSRL_INLINE static bool is_lost(const Position& position) {
        return position.checkers() != 0 && count_moves(position) == 0;
    }

    /// A mate is a direct check, a discovered one, or a special move.
    CHESSRL_INLINE static bool may_win_at_once(const Position& position, Move move) {
        const Color us = position.side_to_move();
        const chess::Square king = position.king_square(!us);
        const chess::Bitboard sliders = (chess::diagonals(king) & position.diagonal_sliders()) |
                                        (chess::straights(king) & position.straight_sliders());
        return move.flag() != Move::plain || is_forcing(position, move) ||
               (chess::line_through(king, move.from()) & sliders & position.pieces(us)) != 0;
    }

    CHESSRL_INLINE static std::optional<Move> random_move(const Position& position, Random& random) {
        return chess::random_move(position, random);
    }

    static Outcome outcome_without_moves(const Position& position) {
        if (position.checkers() == 0) return {Result::draw, "stalemate"};
        return {win_for(!position.side_to_move()), "checkmate"};
    }
    CHESSRL_INLINE static const char* rule_draw(const Position& position) {
        if (position.insufficient_material()) return "insufficient_material";
        return position.halfmove_clock() >= 100 ? "fifty_moves" : nullptr;
    }
    /// A lone knight, or bishops on one colour, can mate only a king that is hemmed in by suitable pieces of its own.
    static bool can_win(const Position& position, Color color) {
        using namespace chess;
        const Bitboard own = position.pieces(color) & ~position.pieces(king);
        const Bitboard bishops = position.pieces(bishop);
        if ((own & ~(bishops | position.pieces(knight))) != 0) return true;
        if ((own & position.pieces(knight)) != 0)
            return several(own) || (position.pieces(!color) & ~(position.pieces(king) | position.pieces(queen))) != 0;
        const bool on_both_colours = (bishops & dark_squares) != 0 && (bishops & ~dark_squares) != 0;
        return own != 0 && (on_both_colours || (position.pieces(pawn) | position.pieces(knight)) != 0);
    }
    static int reversible_plies(const Position& position) { return position.halfmove_clock(); }

    template <class Visit>
    CHESSRL_INLINE static void for_each_piece(const Position& position, Visit&& visit) {
        for (const chess::Square square : chess::each(position.occupied())) {
            visit(Placed{position.color_at(square), position.kind_at(square), square});
        }
    }
    template <class Removed, class Added>
    CHESSRL_INLINE static void for_each_change(const Position& position, Move move, Removed&& removed, Added&& added) {
        position.for_each_change(move, removed, added);
    }
    static int from(Move move) { return move.from(); }
    static int to(Move move) { return move.to(); }
    static constexpr int view(Color color, int square) { return square ^ (color * 56); }
    static constexpr int mirror(int square) { return square ^ 7; }

    static constexpr int typical_swing = 71;
    CHESSRL_INLINE static int material(const Position& position) {
        using namespace chess;
        const Color us = position.side_to_move();
        int balance = 0;
        for (const Kind kind : {pawn, knight, bishop, rook, queen}) {
            balance +=
                piece_values[kind] * (count_bits(position.pieces(us, kind)) - count_bits(position.pieces(!us, kind)));
        }
        return balance;
    }
    static constexpr bool exchanges_are_short = true;
    static bool may_be_over(const Position& /*position*/) { return false; }
    static bool must_respond(const Position& position) { return position.checkers() != 0; }
    static bool is_capture(const Position& position, Move move) { return position.is_capture(move); }
    static bool is_promotion(const Position& /*position*/, Move move) { return move.is_promotion(); }
    static int mover_kind(const Position& position, Move move) { return position.kind_at(move.from()); }
    /// Most valuable victim first, then least valuable attacker.
    CHESSRL_INLINE static int noisy_rank(const Position& position, Move move) {
        const int gain =
            chess::piece_values[position.kind_at(move.to())] + (move.promotion() == chess::queen ? 800 : 0);
        return gain + chess::king - mover_kind(position, move);
    }
    CHESSRL_INLINE static bool see_ge(const Position& position, Move move, int threshold) {
        return chess::see_ge(position, move, threshold);
    }

    static std::uint64_t pawn_key(const Position& position) {
        return position.pieces(white, chess::pawn) ^
               std::rotl(position.pieces(black, chess::pawn) * 0xBF58476D1CE4E5B9, 29);
    }
    static std::uint64_t non_pawn_key(const Position& position, Color color) {
        const chess::Bitboard officers = position.pieces(color) & ~position.pieces(chess::pawn);
        return officers ^ officers >> 29;
    }
    static int victim_kind(const Position& position, Move move) { return position.kind_at(move.to()); }
    CHESSRL_INLINE static Threats threats(const Position& position) {
        using namespace chess;
        const Color them = !position.side_to_move();
        const Bitboard pawns = position.pieces(them, pawn);
        Threats found;
        Bitboard squares = west_attacks(them, pawns) | east_attacks(them, pawns);
        const auto add = [&](Kind kind) {
            for (const Square from : each(position.pieces(them, kind)))
                squares |= attacks(kind, from, position.occupied());
        };
        found.by_cheaper[knight] = found.by_cheaper[bishop] = squares;
        add(knight);
        add(bishop);
        found.by_cheaper[rook] = squares;
        add(rook);
        found.by_cheaper[queen] = squares;
        add(queen);
        found.any = squares | king_attacks(position.king_square(them));

        const Square target = position.king_square(them);
        found.safe_checks[pawn] = pawn_attacks(them, target) & ~squares;
        found.safe_checks[knight] = knight_attacks(target) & ~found.any;
        found.safe_checks[bishop] = bishop_attacks(target, position.occupied()) & ~found.any;
        found.safe_checks[rook] = rook_attacks(target, position.occupied()) & ~found.any;
        found.safe_checks[queen] = found.safe_checks[bishop] | found.safe_checks[rook];
        return found;
    }
    /// Direct checks.
    CHESSRL_INLINE static bool is_forcing(const Position& position, Move move) {
        const Color them = !position.side_to_move();
        const chess::Square king = position.king_square(them);
        const chess::Kind kind = position.kind_at(move.from());
        const chess::Bitboard checks =
            kind == chess::pawn ? chess::pawn_attacks(them, king) : chess::attacks(kind, king, position.occupied());
        return (checks & chess::bit(move.to())) != 0;
    }

    static constexpr bool has_null_move = true;
    /// Zugzwang is common with only pawns.
    static bool may_pass(const Position& position) {
        return chess::several(position.pieces(position.side_to_move()) & ~position.pieces(chess::pawn));
    }
    CHESSRL_INLINE static Position pass(const Position& position) { return position.after_pass(); }

    static std::uint16_t move_key(Move move) { return move.bits(); }
    CHESSRL_INLINE static std::optional<Move> find_move(const Position& position, std::uint16_t key) {
        const Move move = Move::from_bits(key);
        return chess::is_legal(position, move) ? std::optional(move) : std::nullopt;
    }

    /// The viewer's and the other side's castling rights, king side first; the halfmove clock; the en-passant file.
    static constexpr int state_features = 6;
    template <class Visit>
    CHESSRL_INLINE static void for_each_state_feature(const Position& position, Color viewer, Visit&& visit) {
        for (const chess::Square rook : chess::each(position.castling_rooks())) {
            const Color owner = position.color_at(rook);
            visit((owner == viewer ? 0 : 2) + (rook > position.king_square(owner) ? 0 : 1), 1.0F);
        }
        // Products with constants, which round alike under any compiler flags.
        if (position.halfmove_clock() > 0) visit(4, static_cast<float>(position.halfmove_clock()) * 0.01F);
        if (position.en_passant() != chess::no_square)
            visit(5, static_cast<float>(chess::file_of(position.en_passant()) + 1) * 0.125F);
    }

    static constexpr bool has_random_endings = true;
    static Position random_ending(Random& random) { return chess::random_ending(random); }

    static constexpr int relations = chess::linear_relations;
    static constexpr int finer_relations = chess::all_relations - relations;
    static constexpr int patterns = chess::all_patterns;
    static void count_relations(const PieceSets& pieces, RelationCounts& counts) {
        chess::count_relations(pieces, counts);
    }
    CHESSRL_INLINE static int phase(const PieceSets& pieces) {
        const auto& kinds = pieces.kinds;
        const int force = count_bits(kinds[chess::knight] | kinds[chess::bishop]) + 2 * count_bits(kinds[chess::rook]) +
                          4 * count_bits(kinds[chess::queen]);
        return std::min(force * opening_phase / 24, opening_phase);
    }
    CHESSRL_INLINE static PieceSets piece_sets(const Position& position) {
        using namespace chess;
        const auto of = [&](auto which) { return position.pieces(which); };
        return {{of(pawn), of(knight), of(bishop), of(rook), of(queen), of(king)}, {of(white), of(black)}};
    }

    static void describe_moves(const Position& position, std::span<const Move> moves, MoveFacts& facts) {
        chess::describe_moves(position, moves, facts);
    }

    static int twin_weight(Move move) {
        if (!move.is_promotion()) return 0;
        return move.promotion() == chess::queen ? 97 : 1;
    }

    /// Under-promotions to a knight, a bishop and a rook.
    static int move_variant(Move move) { return move.is_promotion() ? move.promotion() % chess::queen : 0; }

    static Position parse_position(std::string_view text) { return chess::parse_fen(text); }
    static Position parse_shuffled_position(std::string_view text) { return chess::parse_fen(text, true); }
    static std::string format_position(const Position& position) { return chess::to_fen(position); }
    static Move parse_move(const Position& position, std::string_view text) {
        return chess::parse_move(position, text);
    }
    static std::string format_move(const Position& position, Move move) { return chess::to_uci(position, move); }
    static std::string record_move(const Position& position, Move move) { return chess::to_san(position, move); }
    static std::string_view variant_tag(const Position& position) {
        return position.chess960() ? "[Variant \"Chess960\"]\n" : "";
    }
    static Position record_start(const RawRecord& record);
    static int move_number(const Position& position) { return position.move_number(); }
    static char piece_letter(Placed piece) {
        return chess::piece_letter(piece.color, static_cast<chess::Kind>(piece.kind));
    }
};

static_assert(Game<Chess>);

}  // namespace chessrl
