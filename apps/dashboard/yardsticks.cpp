#include "yardsticks.hpp"

#include <fmt/ranges.h>

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/catalog.hpp>

#include <fstream>

namespace chessrl::dashboard {
namespace {

/// The scores against the yardsticks come last.
enum RatingColumn : std::uint8_t { model_column = 2, games_column, first_score_column = games_column + 4 };

}  // namespace

std::vector<std::string> yardsticks(const GameEntry& game) {
    // A game with fewer moves gets deeper searches, which then cost about as much as three plies of chess.
    constexpr std::uint64_t most_lines = 40'000;
    int depth = 3;
    while (depth < 8 && game.perft(game.start(), depth + 1) <= most_lines) ++depth;
    return {"random", "greedy", "depth:1", fmt::format("depth:{}", (depth + 1) / 2), fmt::format("depth:{}", depth)};
}

PlayerSpec rated_player(Model model) {
    const auto& learners = learner_catalog();
    const auto learner = std::ranges::find(learners, recipe_of(model).learner, &LearnerEntry::name);
    return {std::move(model), "model", learner == learners.end() ? "" : learner->rated_way};
}

MatchResult play_pair(const PlayerSpec& first, const PlayerSpec& second, std::uint64_t seed,
                      const std::atomic<bool>& stop) {
    return find_game(first.game().value_or(""))
        .match(first, second,
               {.pairs = 1, .limits = {.nodes = rated_nodes}, .seed = seed, .threads = 1, .stop = &stop});
}

Gauntlet::Gauntlet(PlayerSpec player, std::uint64_t seed)
    : player_(std::move(player)),
      seed_(seed),
      opponents_(yardsticks(find_game(player_.game().value_or("")))),
      results_(opponents_.size()) {}

void Gauntlet::play_next(const std::atomic<bool>& stop) {
    const std::size_t turn = pairs_ % opponents_.size();
    const PlayerSpec opponent(std::string(built_in_prefix) + opponents_[turn]);
    results_[turn] += play_pair(player_, opponent, Random(seed_, {pairs_}).next(), stop);
    if (++pairs_ % opponents_.size() != 0) return;

    MatchResult total;
    std::vector<double> scores;
    for (const MatchResult& result : results_) {
        total += result;
        scores.push_back(result.score());
    }
    const auto [low, high] = gauntlet_interval(results_);
    rating_ = {total.games(), total.elo(), elo_from_score(low), elo_from_score(high), scores};
}

RatingLog::RatingLog(const std::filesystem::path& folder, const GameEntry& game)
    : file_(folder / run_files::ratings), columns_{"step", "seconds", "model", "games", "elo", "elo_low", "elo_high"} {
    std::ranges::move(yardsticks(game), std::back_inserter(columns_));
}

void RatingLog::add(std::uint64_t step, double seconds, const Rating& rating, const std::string& sha256) const {
    std::ifstream in(file_, std::ios::binary);
    CsvRecord header;
    const bool is_new = !in || !CsvReader(in).next(header);
    if (std::filesystem::is_symlink(file_) || (!is_new && header.fields != columns_))
        fail("{} is a link, or has other columns than {}", quote(file_.string()), join(columns_, ", "));
    const bool lacks_line_end =
        !is_new && std::ifstream(file_, std::ios::binary).seekg(-1, std::ios::end).get() != '\n';
    AppendFile(file_).append(fmt::format("{}{}{},{:.3f},{},{},{:.1f},{:.1f},{:.1f},{:.4g}\n",
                                         is_new ? join(columns_, ",") : "", is_new || lacks_line_end ? "\n" : "", step,
                                         seconds, sha256, rating.games, rating.elo, rating.elo_low, rating.elo_high,
                                         fmt::join(rating.scores, ",")));
}

std::optional<Rating> RatingLog::find(const std::string& sha256) const {
    if (std::filesystem::is_symlink(file_)) return std::nullopt;
    std::ifstream in(file_, std::ios::binary);
    CsvReader reader(in);
    CsvRecord row;
    if (!in || !reader.next(row) || row.fields != columns_) return std::nullopt;
    while (reader.next(row)) {
        if (row.fields.size() != columns_.size() || row.fields[model_column] != sha256) continue;
        std::vector<double> numbers;
        for (const std::string& field : std::span(row.fields).subspan(games_column)) {
            if (const auto number = parse_real(field)) numbers.push_back(*number);
        }
        if (numbers.size() != columns_.size() - games_column || std::abs(numbers[0]) > 1e9) continue;
        return Rating{static_cast<int>(numbers[0]),
                      numbers[1],
                      numbers[2],
                      numbers[3],
                      {numbers.begin() + (first_score_column - games_column), numbers.end()}};
    }
    return std::nullopt;
}

}  // namespace chessrl::dashboard
