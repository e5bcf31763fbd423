#include <chessrl/match/score.hpp>

#include <cmath>

namespace chessrl {
namespace {

/// Plays a mate puzzle out. The defender is the alpha-beta search, which puts the mate off as long as it can see how.
bool mates_in_time(Agent<Chess>& agent, GameState<Chess> game, int moves, const Limits& limits) {
    constexpr std::uint64_t defender_nodes = 100'000;
    const auto defender = material_searchers<Chess>()({.hash_bytes = 1 << 20});
    defender->new_game(0);
    for (int left = moves - 1;; --left) {
        game.play(agent.choose({game, limits}).best());
        if (game.outcome().over() || left == 0) return game.outcome().reason == "checkmate";
        const Limits defence{.depth = std::min(2 * left + 4, 60), .nodes = defender_nodes, .stop = limits.stop};
        game.play(defender->choose({game, defence}).best());
        if (game.outcome().over()) return false;
    }
}

bool solves(Agent<Chess>& agent, const Puzzle& puzzle, const Limits& limits) {
    if (puzzle.mate_in > 0) return mates_in_time(agent, puzzle.game, puzzle.mate_in, limits);
    GameState<Chess> game = puzzle.game;
    if (puzzle.line.empty()) {
        const chess::Move move = agent.choose({game, limits}).best();
        return (puzzle.best.empty() || std::ranges::count(puzzle.best, move) > 0) &&
               std::ranges::count(puzzle.avoid, move) == 0;
    }
    for (std::size_t ply = 0; ply < puzzle.line.size(); ++ply) {
        const chess::Move move = ply % 2 == 0 ? agent.choose({game, limits}).best() : puzzle.line[ply];
        game.play(move);
        if (move != puzzle.line[ply]) return game.outcome().reason == "checkmate";
    }
    return true;
}

}  // namespace

double Hits::margin() const {
    constexpr double z = 1.96;
    const auto n = static_cast<double>(tried);
    return z * std::sqrt(n * share() * (1 - share()) + z * z / 4) / (n + z * z);
}

void Score::add(int rating, const Hits& hits) {
    const auto add_to = [&](Hits& total) { total = {total.tried + hits.tried, total.right + hits.right}; };
    add_to(all);
    if (rating > 0 && hits.tried > 0) add_to(bands[rating / band_width * band_width]);
}

Score score_puzzles(const Player<Chess>& player, PuzzleReader& puzzles, const ScoreOptions& options) {
    const auto test = [&](Agent<Chess>& agent, const Puzzle& puzzle) {
        return detail::RatedHits{{{puzzle.rating, {1, solves(agent, puzzle, options.limits) ? 1U : 0U}}}};
    };
    if (!options.filter.player.empty()) fail("puzzles have no players to choose among");
    options.filter.validate();
    const auto in_band = [&](int rating) {
        const MoveFilter& band = options.filter;
        return band.keeps_all() ||
               (rating >= std::max(band.min_rating, 1) && (band.max_rating == 0 || rating <= band.max_rating));
    };
    const auto read = [&] {
        std::optional<Puzzle> puzzle = puzzles.next();
        while (puzzle && !in_band(puzzle->rating)) puzzle = puzzles.next();
        return puzzle;
    };
    Score score = detail::score_tasks(player, options, read, test);
    if (score.all.tried == 0) fail("there is no puzzle with {}", options.filter.description());
    return score;
}

}  // namespace chessrl
