#pragma once

#include <chessrl/games/connect_four/detail/position.hpp>

namespace chessrl {

/// Connect Four as a `Game`. White is the side that moves first. `games/game.hpp` has the contracts.
struct Connect4 : GameDefaults<Connect4> {
    using Position = connect_four::Position;
    using Move = connect_four::Move;
    using MoveList = connect_four::MoveList;

    static constexpr std::string_view name = "connect-four";
    static constexpr int files = connect_four::columns;
    static constexpr int ranks = connect_four::rows;
    static constexpr std::string_view file_names = "1234567";
    static constexpr int squares = files * ranks;
    static constexpr int piece_kinds = 1;
    static constexpr int max_pieces = squares;

    static Position start() { return {}; }
    static Color side_to_move(const Position& position) { return position.side_to_move(); }
    CHESSRL_INLINE static std::uint64_t hash(const Position& position) { return position.key(); }
    CHESSRL_INLINE static Position play(const Position& position, Move move) { return position.after(move); }

    CHESSRL_INLINE static void legal_moves(const Position& position, MoveList& moves) {
        connect_four::append_moves(position.playable(), moves);
    }
    CHESSRL_INLINE static std::size_t count_moves(const Position& position) { return count_bits(position.playable()); }
    static Outcome outcome_without_moves(const Position& position) {
        if (position.lost()) return {win_for(!position.side_to_move()), "four_in_a_row"};
        return {Result::draw, "full_board"};
    }

    template <class Visit>
    CHESSRL_INLINE static void for_each_piece(const Position& position, Visit&& visit) {
        for (const Color color : {white, black}) {
            for (const int index : SetBits(position.discs(color)))
                visit(Placed{color, 0, connect_four::square_of_bit(index)});
        }
    }
    template <class Removed, class Added>
    CHESSRL_INLINE static void for_each_change(const Position& position, Move move, Removed&& /*removed*/,
                                               Added&& added) {
        added(Placed{position.side_to_move(), 0, move.square});
    }
    static int to(Move move) { return move.square; }
    static constexpr int mirror(int square) { return square + files - 1 - 2 * (square % files); }
    static int twin_weight(Move /*move*/) { return 0; }

    static constexpr bool exchanges_are_short = true;
    static bool may_be_over(const Position& /*position*/) { return false; }
    /// Nothing is ever captured. What a search must not stop before is a win at once, and a threat of one is a check.
    CHESSRL_INLINE static bool is_noisy(const Position& position, Move move) {
        return (position.wins(position.side_to_move()) & connect_four::bit(move.square)) != 0;
    }
    CHESSRL_INLINE static void noisy_moves(const Position& position, MoveList& moves) {
        connect_four::append_moves(position.wins(position.side_to_move()), moves);
    }
    CHESSRL_INLINE static void quiet_moves(const Position& position, MoveList& moves) {
        connect_four::append_moves(position.playable() & ~position.wins(position.side_to_move()), moves);
    }
    CHESSRL_INLINE static bool must_respond(const Position& position) {
        // As with a mate, a finished game must not get a static score.
        return position.playable() == 0 || position.wins(!position.side_to_move()) != 0;
    }
    CHESSRL_INLINE static bool is_forcing(const Position& position, Move move) {
        return must_respond(position.after(move));
    }

    static Position parse_position(std::string_view text) { return connect_four::parse_position(text); }
    static std::string format_position(const Position& position) { return connect_four::format_position(position); }
    static Move parse_move(const Position& position, std::string_view text) {
        return connect_four::parse_move(position, text);
    }
    static std::string format_move(const Position& /*position*/, Move move) {
        return std::to_string(move.column() + 1);
    }
    static int move_number(const Position& position) { return count_bits(position.occupied()) / 2 + 1; }
};

static_assert(Game<Connect4>);

}  // namespace chessrl
