// Othello as a game of your own. It has what Breakthrough in example 08 lacks: moves that place a piece, passes, eight
// symmetries, a first player called Black, and a margin of victory. See docs/own-game.md. Usage:
// example_15_othello train --game othello --minutes 1

#include <chessrl/chessrl.hpp>
#include <chessrl/command_line.hpp>

using namespace chessrl;

namespace {

struct Othello : GameDefaults<Othello> {
    static constexpr std::string_view name = "othello";
    static constexpr SideNames side_names{"Black", "White"};
    /// Squares are numbered along the ranks: a1 is 0, b1 is 1, and h8 is 63.
    static constexpr int squares = 64;
    static constexpr int piece_kinds = 1;
    static constexpr int max_pieces = squares;

    using Discs = std::uint64_t;
    struct Position {
        Discs own = 0;
        Discs enemy = 0;
        Color mover = white;
    };
    /// The square of the new disc. A pass needs some square too, and d4 is never empty.
    enum Move : std::uint8_t { a1 = 0, pass = 27 };
    using MoveList = FixedList<Move, 60>;

    // The rules.

    /// The runs of enemy discs that start next to one of `from`, in a direction. None wraps round the board's edge.
    template <int Step>
    static Discs runs(Discs from, Discs enemy) {
        if (Step % 8 != 0) enemy &= 0x7E7E7E7E7E7E7E7E;
        const Discs pairs = enemy & shift<Step>(enemy);
        Discs run = enemy & shift<Step>(from);
        run |= enemy & shift<Step>(run);
        run |= pairs & shift<2 * Step>(run);
        return run | (pairs & shift<2 * Step>(run));
    }
    template <int Step>
    static Discs shift(Discs discs) {
        return Step > 0 ? discs << (Step & 63) : discs >> (-Step & 63);
    }
    /// The union of `f.operator()<Step>()` over the eight directions.
    static Discs all_round(auto f) {
        return [&]<int... Step>() {
            return ((f.template operator()<Step>() | f.template operator()<-Step>()) | ...);
        }.template operator()<1, 7, 8, 9>();
    }
    static Discs playable(Discs own, Discs enemy) {
        return all_round([&]<int Step>() { return shift<Step>(runs<Step>(own, enemy)); }) & ~(own | enemy);
    }
    static Discs flips(const Position& position, Move move) {
        return all_round([&]<int Step>() {
            const Discs run = runs<Step>(Discs{1} << move, position.enemy);
            return (shift<Step>(run) & position.own) != 0 ? run : 0;
        });
    }

    static Position start() { return {0x0000000810000000, 0x0000001008000000}; }
    static Color side_to_move(const Position& position) { return position.mover; }
    static std::uint64_t hash(const Position& position) {
        return mix64(mix64(position.own + position.mover) ^ position.enemy);
    }
    static void legal_moves(const Position& position, MoveList& moves) {
        const Discs targets = playable(position.own, position.enemy);
        for (const int square : SetBits(targets)) moves.push_back(static_cast<Move>(square));
        if (targets == 0 && playable(position.enemy, position.own) != 0) moves.push_back(pass);
    }
    static Position play(const Position& position, Move move) {
        if (move == pass) return {position.enemy, position.own, !position.mover};
        const Discs flipped = flips(position, move);
        return {position.enemy ^ flipped, position.own | flipped | Discs{1} << move, !position.mover};
    }
    static Outcome outcome_without_moves(const Position& position) {
        if (margin(position) == 0) return {Result::draw, "equal_discs"};
        return {win_for(margin(position) > 0 ? position.mover : !position.mover), "more_discs"};
    }

    // What the networks see.

    static void for_each_piece(const Position& position, auto&& visit) {
        for (const int square : SetBits(position.own)) visit(Placed{position.mover, 0, square});
        for (const int square : SetBits(position.enemy)) visit(Placed{!position.mover, 0, square});
    }
    static void for_each_change(const Position& position, Move move, auto&& removed, auto&& added) {
        if (move == pass) return;
        added(Placed{position.mover, 0, move});
        for (const int square : SetBits(flips(position, move))) {
            removed(Placed{!position.mover, 0, square});
            added(Placed{position.mover, 0, square});
        }
    }
    static int to(Move move) { return move; }

    // These are optional.

    static constexpr int symmetries = 8;
    static constexpr int symmetric(int index, int square) { return square_board_symmetry(8, index, square); }
    static int margin(const Position& position) { return count_bits(position.own) - count_bits(position.enemy); }
    static constexpr int typical_margin = 12;
    static int material(const Position& position) { return 100 * margin(position); }
    static bool is_capture(const Position& /*position*/, Move move) { return move != pass; }
    /// A game seldom ends with many empty squares, unless a side has lost all its discs.
    static bool may_be_over(const Position& position) {
        return position.own == 0 || count_bits(position.own | position.enemy) >= 60;
    }

#ifdef WITH_RELATIONS
    // Features written by hand: each side's moves, and its discs that touch an empty square.
    static constexpr int relations = 2;
    static void count_relations(const PieceSets& pieces, RelationCounts& counts) {
        const Discs empty = ~pieces.kinds[0];
        const Discs frontier = all_round([&]<int Step>() {
            return shift<Step>(empty & (Step % 8 == 0          ? ~Discs{0}
                                        : (Step + 16) % 8 == 1 ? 0x7F7F7F7F7F7F7F7F
                                                               : 0xFEFEFEFEFEFEFEFE));
        });
        for (const Color side : {white, black}) {
            counts.of[0][side] =
                static_cast<std::int16_t>(count_bits(playable(pieces.colors[side], pieces.colors[!side])));
            counts.of[1][side] = static_cast<std::int16_t>(count_bits(pieces.colors[side] & frontier));
        }
    }
    static int phase(const PieceSets& pieces) { return opening_phase - count_bits(pieces.kinds[0]) / 2; }
#endif

    // Notation. A move is its square, as in f5, or "pass". A position is x for Black, o for White or - for each square,
    // and then the mover.

    static std::string format_move(const Position& /*position*/, Move move) {
        return move == pass ? "pass" : fmt::format("{:c}{}", 'a' + move % 8, 1 + move / 8);
    }
    static Move parse_move(const Position& position, std::string_view text) {
        MoveList moves;
        legal_moves(position, moves);
        for (const Move move : moves) {
            if (format_move(position, move) == lower_case(text)) return move;
        }
        fail("{} is not a legal move", quote(text));
    }
    static std::string format_position(const Position& position) {
        std::string text(squares, '-');
        for_each_piece(position, [&](Placed disc) { text[disc.square] = piece_letter(disc); });
        return text + (position.mover == white ? " x" : " o");
    }
    static Position parse_position(std::string_view given) {
        const std::string text = lower_case(trim(given));
        Position position{.mover = text.ends_with('o') ? black : white};
        for (int square = 0; const char letter : text.substr(0, squares)) {
            if (letter != '-') (letter == text.back() ? position.own : position.enemy) |= Discs{1} << square;
            ++square;
        }
        constexpr Discs centre = 0x0000001818000000;
        if (format_position(position) != text || ((position.own | position.enemy) & centre) != centre)
            fail("{} is not a position such as {}", quote(given), quote(format_position(start())));
        return position;
    }
};

}  // namespace

int main(int argc, char** argv) try {
    register_game<Othello>();
    return run_command_line(argc, argv);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
