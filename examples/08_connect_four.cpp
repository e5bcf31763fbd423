// A game of your own, in one file: Connect Four, trained by td and by a2c.
// Usage: example_08_connect_four [TD_STEPS [A2C_STEPS]]

#include <chessrl/learn/a2c/a2c_learner.hpp>
#include <chessrl/learn/td/td_learner.hpp>
#include <chessrl/learn/train.hpp>

using namespace chessrl;

namespace {

struct ConnectFour : GameDefaults<ConnectFour> {
    /// A column has seven bits, from the bottom up. Its top one stays empty, so that no line wraps round.
    struct Position {
        std::array<std::uint64_t, 2> discs{};
        Color mover = white;
    };
    /// The square that the disc lands on.
    using Move = std::uint8_t;
    using MoveList = FixedList<Move, 7>;

    static constexpr std::string_view name = "connect-four";
    static constexpr int squares = 49;
    static constexpr int piece_kinds = 1;
    static constexpr int max_pieces = 42;

    static Position start() { return {}; }
    static Color side_to_move(const Position& position) { return position.mover; }
    static std::uint64_t hash(const Position& position) {
        return mix64(mix64(position.discs[white]) + position.discs[black]);
    }

    static bool has_four(std::uint64_t discs) {
        return std::ranges::any_of(std::array{1, 6, 7, 8}, [&](int step) {
            const std::uint64_t twos = discs & (discs >> step);
            return (twos & (twos >> (2 * step))) != 0;
        });
    }
    static void legal_moves(const Position& position, MoveList& moves) {
        if (has_four(position.discs[!position.mover])) return;
        for (int bottom = 0; bottom < squares; bottom += 7) {
            const int height = count_bits((position.discs[white] | position.discs[black]) >> bottom & 63);
            if (height < 6) moves.push_back(static_cast<Move>(bottom + height));
        }
    }
    static Position play(Position position, Move move) {
        position.discs[position.mover] |= std::uint64_t{1} << move;
        position.mover = !position.mover;
        return position;
    }
    static Outcome outcome_without_moves(const Position& position) {
        if (has_four(position.discs[!position.mover])) return {win_for(!position.mover), "four_in_a_row"};
        return {Result::draw, "full_board"};
    }

    // What the networks see.
    static void for_each_piece(const Position& position, auto&& visit) {
        for (const Color color : {white, black}) {
            for (const int square : SetBits(position.discs[color])) visit(Placed{color, 0, square});
        }
    }
    static void for_each_change(const Position& position, Move move, auto&& /*removed*/, auto&& added) {
        added(Placed{position.mover, 0, move});
    }
    static int from(Move move) { return move; }
    static int to(Move move) { return move; }
    static constexpr int mirror(int square) { return (6 - square / 7) * 7 + square % 7; }

    // Notation: a move is its column, from 1, and a position lists each column's discs from the bottom up.
    static std::string format_move(const Position& /*position*/, Move move) { return std::to_string(move / 7 + 1); }
    static Move parse_move(const Position& position, std::string_view text) {
        MoveList moves;
        legal_moves(position, moves);
        for (const Move move : moves) {
            if (format_move(position, move) == text) return move;
        }
        fail("{} is not a column that can be played", quote(text));
    }
    static std::string format_position(const Position& position) {
        std::vector<std::string> columns(7);
        for (const int square : SetBits(position.discs[white] | position.discs[black]))
            columns[square / 7] += (position.discs[white] >> square & 1) != 0 ? 'x' : 'o';
        return join(columns, "/");
    }
    static Position parse_position(std::string_view text) {
        Position position;
        for (int bottom = 0; const std::string_view column : split(text, '/')) {
            if (bottom == squares || column.size() > 6 || column.find_first_not_of("xo") != std::string_view::npos)
                fail("{} is not a position such as //x/ox///", quote(text));
            for (int square = bottom; const char disc : column)
                position.discs[disc == 'x' ? white : black] |= 1ULL << square++;
            bottom += 7;
        }
        position.mover = count_bits(position.discs[white]) > count_bits(position.discs[black]) ? black : white;
        return position;
    }
};
static_assert(Game<ConnectFour>);

bool beats(const Player<ConnectFour>& player, const Player<ConnectFour>& opponent) {
    const MatchResult result = match<ConnectFour>(player, opponent, {.pairs = 100, .limits = {.nodes = 100}});
    fmt::print("{} against {}: {}\n", player.name, opponent.name, result);
    return result.elo_low() > 0;
}

}  // namespace

int main(int argc, char** argv) try {
    TdLearner<ConnectFour> td({.hidden = 32});
    Player<ConnectFour> untrained = AlphaBetaPlayer(td.model());
    untrained.name = "its untrained self";
    train(td, {.steps = argc > 1 ? std::stoull(argv[1]) : 1000});

    A2cLearner<ConnectFour> a2c({.opening_plies = 10, .eval_every = 0});
    train(a2c, {.steps = argc > 2 ? std::stoull(argv[2]) : 10000});

    const bool td_learned = beats(AlphaBetaPlayer(td.model()), untrained);
    return beats(PolicyPlayer(a2c.model()), RandomPlayer{}) && td_learned ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
