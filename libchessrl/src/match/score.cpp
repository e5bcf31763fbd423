#include <chessrl/match/detail/score.hpp>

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

void Hits::add_group(std::uint64_t group_tried, std::uint64_t group_right) {
    if (group_tried == 0) return;
    tried += group_tried;
    right += group_right;
    ++groups_;
    tried_squared_ += static_cast<double>(group_tried * group_tried);
    right_squared_ += static_cast<double>(group_right * group_right);
    tried_times_right_ += static_cast<double>(group_tried * group_right);
}

Interval Hits::interval() const {
    if (groups_ < 2) return {0, 1};
    const double p = share();
    auto n = static_cast<double>(tried);
    if (groups_ < tried) {
        const auto groups = static_cast<double>(groups_);
        const double squares = right_squared_ - 2 * p * tried_times_right_ + p * p * tried_squared_;
        const double design_effect =
            right == 0 || right == tried ? 1 : squares * groups / (groups - 1) / (n * p * (1 - p));
        // The design effect is itself an estimate from the groups, which Student's t allows for.
        const double doubt = student_quantile(groups_ - 1) / normal_quantile;
        n /= std::max(design_effect * doubt * doubt, 1.0);
    }
    constexpr double made_up = normal_quantile * normal_quantile;
    const double centre = (n * p + made_up / 2) / (n + made_up);
    const double margin = normal_quantile * std::sqrt(centre * (1 - centre) / (n + made_up));
    return {std::max(centre - margin, 0.0), std::min(centre + margin, 1.0)};
}

void Score::add(const std::array<RatedHits, 2>& sides) {
    all.add_group(sides[0].tried + sides[1].tried, sides[0].right + sides[1].right);
    std::map<int, RatedHits> by_band;
    for (const RatedHits& side : sides) {
        if (side.rating <= 0 || side.tried == 0) continue;
        RatedHits& group = by_band[side.rating / band_width * band_width];
        group.tried += side.tried;
        group.right += side.right;
    }
    for (const auto& [band, group] : by_band) bands[band].add_group(group.tried, group.right);
}

Score score_puzzles(const Player<Chess>& player, PuzzleReader& puzzles, const ScoreOptions& options) {
    const auto test = [&](Agent<Chess>& agent, const Puzzle& puzzle) {
        return std::array{RatedHits{puzzle.rating, 1, solves(agent, puzzle, options.limits) ? 1U : 0U}, RatedHits{}};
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
