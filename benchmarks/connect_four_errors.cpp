// Counts the positions of Pascal Pons's test sets in which a player's move throws away the exact outcome. An exact
// solver judges the moves, and it must first agree with the score that the file gives each position. Usage:
// connect_four_errors PLAYER SIMULATIONS POSITIONS FILE...

#include <chessrl/core/detail/files.hpp>
#include <chessrl/match/detail/player_spec.hpp>

#include <algorithm>

namespace {

using namespace chessrl;

/// Tells a win from a draw and a loss by alpha-beta, with its own bitboards. A column has seven bits, of which the top
/// one stays empty.
class Solver {
public:
    struct Board {
        std::uint64_t mover = 0;
        std::uint64_t all = 0;

        [[nodiscard]] std::uint64_t playable() const { return (all + bottom) & cells; }
        [[nodiscard]] Board after(std::uint64_t disc) const { return {mover ^ all, all | disc}; }
        [[nodiscard]] std::uint64_t disc_in(int column) const { return playable() & (0x3FULL << 7 * column); }
        [[nodiscard]] bool wins_with(std::uint64_t discs) const { return (threats(mover, all) & discs) != 0; }
    };

    /// 1, 0 or -1 for the mover, where that lies between alpha and beta. Beyond them it is only a bound.
    int outcome(const Board& board, int alpha = -1, int beta = 1) {
        return board.wins_with(board.playable()) ? 1 : search(board, alpha, beta);
    }

private:
    static constexpr std::uint64_t bottom = 0x40810204081;
    static constexpr std::uint64_t cells = bottom * 0x3F;
    static constexpr int index_bits = 24;

    /// The empty cells that would give these discs four in a row.
    static std::uint64_t threats(std::uint64_t discs, std::uint64_t all) {
        std::uint64_t found = discs << 1 & discs << 2 & discs << 3;
        for (const int step : {6, 7, 8}) {
            found |= discs << step & discs << 2 * step & (discs << 3 * step | discs >> step);
            found |= discs >> step & discs >> 2 * step & (discs >> 3 * step | discs << step);
        }
        return found & cells & ~all;
    }

    /// The mover has no win at once.
    int search(const Board& board, int alpha, int beta) {
        if (board.all == cells) return 0;
        const std::uint64_t danger = threats(board.mover ^ board.all, board.all);
        const std::uint64_t forced = board.playable() & danger;
        const std::uint64_t safe = (forced != 0 ? forced : board.playable()) & ~(danger >> 1);
        if (safe == 0 || (forced & (forced - 1)) != 0) return -1;

        // An entry is the key, and then the lower and the upper bound in two bits each.
        const std::uint64_t key = board.mover + board.all + bottom;
        std::uint64_t& entry = table_[key * 0x9E3779B97F4A7C15 >> (64 - index_bits)];
        int lower = entry >> 4 == key ? static_cast<int>(entry >> 2 & 3) - 1 : -1;
        int upper = entry >> 4 == key ? static_cast<int>(entry & 3) - 1 : 1;
        if (lower >= beta || lower == upper) return lower;
        if (upper <= alpha) return upper;
        alpha = std::max(alpha, lower);
        beta = std::min(beta, upper);

        // Moves that make more threats come first, and among equals the central ones.
        FixedList<std::pair<int, std::uint64_t>, 7> moves;
        for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
            const std::uint64_t disc = board.disc_in(column) & safe;
            if (disc == 0) continue;
            moves.push_back({count_bits(threats(board.mover | disc, board.all)), disc});
            for (auto* move = moves.end() - 1; move != moves.begin() && move[-1].first < move->first; --move)
                std::swap(move[-1], *move);
        }
        int best = -1;
        for (const auto& [rank, disc] : moves) {
            best = std::max(best, -search(board.after(disc), -beta, -std::max(alpha, best)));
            if (best >= beta) break;
        }
        if (best > alpha) lower = best;
        if (best < beta) upper = best;
        entry = key << 4 | (lower + 1) << 2 | (upper + 1);
        return best;
    }

    std::vector<std::uint64_t> table_ = std::vector<std::uint64_t>(1 << index_bits);
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 5) fail("usage: connect_four_errors PLAYER SIMULATIONS POSITIONS FILE...");
    const auto agent = PlayerSpec(argv[1]).player<Connect4>().make_agent({});
    const Limits limits{.nodes = std::stoull(argv[2])};
    Solver solver;
    for (const char* file : std::span(argv + 4, argv + argc)) {
        std::ifstream in = open_for_reading(file);
        int positions = 0;
        int errors = 0;
        std::string columns;
        for (int score = 0; positions < std::stoi(argv[3]) && in >> columns >> score; ++positions) {
            GameState<Connect4> game;
            Solver::Board board;
            for (const char column : columns) {
                game.play(std::string(1, column));
                board = board.after(board.disc_in(column - '1'));
            }
            const int outcome = std::clamp(score, -1, 1);
            if (solver.outcome(board) != outcome) fail("the solver disagrees with {} on {}", file, columns);

            agent->new_game(positions);
            const std::uint64_t disc =
                board.disc_in(Connect4::format_move(game.position(), agent->choose({game, limits}).best())[0] - '1');
            const bool keeps = outcome == -1 || board.wins_with(disc) ||
                               solver.outcome(board.after(disc), -outcome, 1 - outcome) <= -outcome;
            errors += keeps ? 0 : 1;
        }
        fmt::print("{} {} {}\n", std::filesystem::path(file).filename().string(), errors, positions);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
