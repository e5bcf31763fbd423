#include "learn/datagen/datagen_job.hpp"

#include <chessrl/data/position_files.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/match/detail/game_catalog.hpp>
#include <chessrl/match/detail/game_loop.hpp>

#include "core/json.hpp"
#include "learn/jobs/job_book.hpp"

namespace chessrl {
namespace {

static_assert(ScoredPosition::mate_score == win_score);

enum DatagenStream : std::uint8_t { datagen_book_order, datagen_game };

int random_plies_of(const DatagenSettings& settings) {
    return settings.random_plies.value_or(settings.openings.empty() ? 8 : 0);
}

Limits move_limits(const PlayerSpec& player, const DatagenSettings& settings) {
    if (settings.depth > 0 || settings.movetime > 0) return {.depth = settings.depth, .movetime = settings.movetime};
    return player.node_limits(settings.nodes);
}

/// All that decides the file's bytes.
JobInfo datagen_info(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed, const AnyBook& book) {
    const DatagenSettings& settings = options.settings;
    Json description{{"player", player.model() ? player.way() + ":" + sha256(*player.model()) : player.name()},
                     {"format", output_format(options.out, options.format).ending},
                     {"random_plies", random_plies_of(settings)},
                     {"openings", book.fingerprint},
                     {"seed", seed}};
    description.update(parse_json(to_json(DatagenSettings(settings).describe())));
    return {
        "datagen", options.game, std::string(find_game(options.game).about().record_extension), description.dump(), {}};
}

}  // namespace

DatagenJob::DatagenJob(const PlayerSpec& player, const DatagenOptions& options, const std::filesystem::path& checkpoint,
                       std::uint64_t seed, int workers)
    : DatagenJob(player, options, seed, workers,
                 open_job_book(options.game, options.settings.openings, options.settings.chess960,
                               Random(seed, {datagen_book_order}), checkpoint,
                               {.resume = options.resume, .stop = options.stop, .cluster = options.cluster})) {}

DatagenJob::DatagenJob(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed, int workers,
                       AnyBook book)
    : AppendingJob(datagen_info(player, options, seed, book)),
      scorers_(player, options.game, options.settings.nodes),
      limits_(move_limits(player, options.settings)),
      settings_(options.settings),
      format_(&output_format(options.out, options.format)),
      compression_(compression_for(options.out)),
      wanted_positions_(options.positions),
      seed_(seed),
      workers_(workers),
      book_(std::move(book)) {}

std::optional<std::uint64_t> DatagenJob::last_step() const {
    // Which step is the last is known only once it is done.
    return progress().positions >= wanted_positions_ ? progress().steps : UINT64_MAX;
}

DatagenProgress DatagenJob::totals() const {
    DatagenProgress totals = own_;
    totals.seed = seed_;
    totals.positions = progress().positions;
    totals.games = progress().games;
    return totals;
}

int DatagenJob::random_plies(std::uint64_t number, int attempt, Random& random) const {
    // How often this start has come up before. Each further random ply multiplies its lines by twenty or more.
    const std::uint64_t starts = book_.size > 0 ? book_.size : settings_.chess960 ? 960 : 1;
    const std::uint64_t round = number / starts + attempt;
    const int least = round == 0 ? 0 : 2 + static_cast<int>(std::bit_width(round)) / 3;
    const int wanted = std::max(random_plies_of(settings_), least);
    return wanted == 0 ? 0 : wanted + static_cast<int>(random.below(2));
}

std::vector<ScoredPosition> DatagenJob::play(std::uint64_t number, Scorer& scorer, const std::atomic<bool>* stop,
                                             SearchCost& cost) const {
    constexpr int max_attempts = 1000;
    Limits limits = limits_;
    limits.stop = stop;
    const std::vector<int>& win = settings_.adjudicate_win;
    Random random(seed_, {datagen_game, number});
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        scorer.new_game(random.next());
        const Scorer::GameRules rules{
            .shuffled = settings_.chess960,
            .random_plies = random_plies(number, attempt, random),
            .max_opening_score = settings_.max_opening_score,
            .adjudicator = Adjudicator({.win_score = win.front(), .win_plies = 2 * win.back()}),
            .only_quiet = !format_->has_moves && !settings_.all_positions};
        const auto start = book_.size > 0 ? std::optional(book_.opening(number + attempt)) : std::nullopt;
        if (auto positions = scorer.play(start ? &*start : nullptr, rules, limits, random, cost))
            return *std::move(positions);
    }
    fail("it scored {} openings in a row beyond {}; raise --max-opening-score", max_attempts,
         settings_.max_opening_score);
}

std::size_t DatagenJob::games_in_next_step() const {
    // With a dozen games each, threads wait little for the step's last one. Quick games come in more, since each step
    // waits for the disk.
    const std::size_t most = workers_ * std::clamp(60'000 / settings_.nodes, 12, 256);
    const std::uint64_t usual_length = progress().games > 0 ? progress().positions / progress().games + 1 : 150;
    return std::clamp<std::uint64_t>((wanted_positions_ - progress().positions) / usual_length, workers_, most);
}

StepReport DatagenJob::step(StepContext& context) {
    scorers_.prepare(context);
    const auto games = context.run_chunks(games_in_next_step(), [&](std::size_t index, int worker, ByteWriter& result) {
        SearchCost cost;
        const std::vector<ScoredPosition> positions = scorers_.use(
            worker, [&](Scorer& scorer) { return play(progress().games + index, scorer, context.stop_flag(), cost); });
        Encoded::write(positions, cost, *format_, compression_, result);
    });

    StepReport report;
    std::string all_bytes;
    for (const Bytes& result : games) {
        const Encoded game = Encoded::read(result);
        own_.nodes += game.cost.nodes;
        own_.search_seconds += game.cost.seconds;
        if (progress().positions + report.positions >= wanted_positions_) continue;
        all_bytes += game.bytes;
        ++report.games;
        report.positions += game.positions;
    }
    constexpr std::uint64_t patience = 1000;
    if (progress().positions + report.positions == 0 && progress().games >= patience)
        fail("{} games have given no quiet position; give --all-positions, or other openings", progress().games);
    append(std::move(all_bytes));
    own_.new_positions += report.positions;
    return report;
}

TensorFile DatagenJob::write_state() const {
    TensorFile state = AppendingJob::write_state();
    state.metadata["state.seed"] = std::to_string(seed_);
    return state;
}

}  // namespace chessrl
