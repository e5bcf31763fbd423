#include <chessrl/match/score.hpp>

#include <cmath>

namespace chessrl {
namespace {

bool solves(Agent<Chess>& agent, const Puzzle& puzzle, const Limits& limits) {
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
    Score score = detail::score_tasks(player, options, [&] { return puzzles.next(); }, test);
    if (score.all.tried == 0) fail("there is no puzzle");
    return score;
}

}  // namespace chessrl
