// A game of your own, in one file: Breakthrough on five files and six ranks. A pawn steps straight or diagonally
// forward to an empty square, and captures diagonally. Whoever reaches the far rank wins, and so does a side whose
// opponent cannot move. Registering the game gives this program every command of chessrl. See docs/own-game.md. Usage:
// example_08_own_game train --game breakthrough --minutes 0.2

#include <chessrl/command_line.hpp>
#include <chessrl/learn/register_game.hpp>

#ifdef WITH_DASHBOARD
#include <chessrl/dashboard.hpp>
#endif

using namespace chessrl;

namespace {

struct Breakthrough : GameDefaults<Breakthrough> {
    static constexpr std::string_view name = "breakthrough";
    static constexpr int files = 5;
    static constexpr int ranks = 6;
    /// Squares are numbered along the ranks: a1 is 0, b1 is 1, and e6 is 29.
    static constexpr int squares = files * ranks;
    static constexpr int piece_kinds = 1;
    static constexpr int max_pieces = 4 * files;

    struct Position {
        /// Each side's pawns, with a bit for each square.
        std::array<std::uint32_t, 2> pawns{};
        Color mover = white;

        [[nodiscard]] bool has(Color color, int square) const { return (pawns[color] >> square & 1) != 0; }
    };
    struct Move {
        std::uint8_t from;
        std::uint8_t to;

        bool operator==(const Move&) const = default;
    };
    using MoveList = FixedList<Move, 3 * max_pieces>;

    // The rules.

    static Position start() { return {{0x3FFU, 0x3FFU << (squares - 2 * files)}}; }
    static Color side_to_move(const Position& position) { return position.mover; }
    static std::uint64_t hash(const Position& position) {
        return mix64((std::uint64_t{position.pawns[white]} << 32 | position.pawns[black]) * 2 + position.mover);
    }
    static bool has_broken_through(const Position& position, Color color) {
        return (position.pawns[color] & (color == white ? 0x1FU << (squares - files) : 0x1FU)) != 0;
    }
    static void legal_moves(const Position& position, MoveList& moves) {
        const Color us = position.mover;
        if (has_broken_through(position, white) || has_broken_through(position, black)) return;
        for (const int from : SetBits(position.pawns[us])) {
            for (const int sideways : {-1, 0, 1}) {
                const int file = from % files + sideways;
                const int to = from + sideways + (us == white ? files : -files);
                if (file < 0 || file >= files || position.has(us, to) || (sideways == 0 && position.has(!us, to)))
                    continue;
                moves.push_back({static_cast<std::uint8_t>(from), static_cast<std::uint8_t>(to)});
            }
        }
    }
    static Position play(Position position, Move move) {
        position.pawns[position.mover] ^= 1U << move.from | 1U << move.to;
        position.mover = !position.mover;
        position.pawns[position.mover] &= ~(1U << move.to);
        return position;
    }
    static Outcome outcome_without_moves(const Position& position) {
        if (has_broken_through(position, position.mover)) return {win_for(position.mover), "breakthrough"};
        return {win_for(!position.mover), has_broken_through(position, !position.mover) ? "breakthrough" : "no_moves"};
    }

    // What the networks see.

    static void for_each_piece(const Position& position, auto&& visit) {
        for (const Color color : {white, black}) {
            for (const int square : SetBits(position.pawns[color])) visit(Placed{color, 0, square});
        }
    }
    static void for_each_change(const Position& position, Move move, auto&& removed, auto&& added) {
        removed(Placed{position.mover, 0, move.from});
        if (is_capture(position, move)) removed(Placed{!position.mover, 0, move.to});
        added(Placed{position.mover, 0, move.to});
    }
    static int from(Move move) { return move.from; }
    static int to(Move move) { return move.to; }

    // These are optional. The symmetries speed up learning, and the other two help the search.

    static constexpr int view(Color color, int square) { return color == white ? square : squares - 1 - square; }
    static constexpr int mirror(int square) { return square - square % files + (files - 1 - square % files); }
    static bool is_capture(const Position& position, Move move) { return position.has(!position.mover, move.to); }
    static int material(const Position& position) {
        return 100 * (count_bits(position.pawns[position.mover]) - count_bits(position.pawns[!position.mover]));
    }

    // Notation. A move is its two squares, as in b2c3. A position is a letter for each square, and then the mover.

    static std::string format_move(const Position& /*position*/, Move move) {
        const auto square_name = [](int square) {
            return fmt::format("{:c}{}", 'a' + square % files, 1 + square / files);
        };
        return square_name(move.from) + square_name(move.to);
    }
    static Move parse_move(const Position& position, std::string_view text) {
        MoveList moves;
        legal_moves(position, moves);
        for (const Move move : moves) {
            if (format_move(position, move) == text) return move;
        }
        fail("{} is not a legal move", quote(text));
    }
    static std::string format_position(const Position& position) {
        std::string text(squares, '.');
        for_each_piece(position, [&](Placed pawn) { text[pawn.square] = pawn.color == white ? 'w' : 'b'; });
        return text + (position.mover == white ? " w" : " b");
    }
    static Position parse_position(std::string_view text) {
        Position position{.mover = text.ends_with('b') ? black : white};
        for (int square = 0; const char letter : text.substr(0, squares)) {
            if (letter != '.') position.pawns[letter == 'w' ? white : black] |= 1U << square;
            ++square;
        }
        if (format_position(position) != text || count_bits(position.pawns[white] | position.pawns[black]) > max_pieces)
            fail("{} is not a position such as {}", quote(text), quote(format_position(start())));
        return position;
    }
};

/// A player of your own, which moves its furthest pawn. Its option `rear=true` moves the last one instead.
class Runner final : public Agent<Breakthrough> {
public:
    explicit Runner(const SettingValues& options) { assign({{"rear", rear_, "Move the last pawn"}}, options); }

    void new_game(std::uint64_t /*seed*/) override {}
    Decision<Breakthrough> choose(const Request<Breakthrough>& request) override {
        const auto progress = [&](Breakthrough::Move move) {
            return (rear_ ? -1 : 1) * Breakthrough::view(request.game.side_to_move(), Breakthrough::from(move));
        };
        return Decision<Breakthrough>::of(std::ranges::max(request.candidates(), {}, progress));
    }

private:
    bool rear_ = false;
};

}  // namespace

int main(int argc, char** argv) try {
    register_game<Breakthrough>();
    register_player<Breakthrough>({.name = "runner", .takes_options = true, .gives_scores = false},
                                  [](const PlayerRequest& request) {
                                      return player_of<Breakthrough>("runner", Runner(request.options)).make_agent;
                                  });
#ifdef WITH_DASHBOARD
    return run_command_line(argc, argv, with_dashboard());
#else
    return run_command_line(argc, argv);
#endif
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
