#include "learn/datagen/datagen_job.hpp"

#include <chessrl/data/position_files.hpp>
#include <chessrl/learn/learner.hpp>
#include <chessrl/match/detail/game_loop.hpp>

#include "core/json.hpp"
#include "learn/jobs/job_book.hpp"

namespace chessrl {
namespace {

static_assert(ScoredPosition::mate_score == win_score);

enum DatagenStream : std::uint8_t { datagen_book_order, datagen_game };

/// What a chunk gives before its game's bytes.
struct GeneratedTotals {
    std::uint64_t positions;
    std::uint64_t nodes;
    double search_seconds;
};

int random_plies_of(const DatagenSettings& settings) {
    return settings.random_plies.value_or(settings.openings.empty() ? 8 : 0);
}

Limits move_limits(const PlayerSpec& player, const DatagenSettings& settings) {
    if (settings.depth > 0 || settings.movetime > 0) return {.depth = settings.depth, .movetime = settings.movetime};
    return player.node_limits(settings.nodes);
}

/// All that decides the file's bytes.
JobInfo datagen_info(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed,
                     const Book<Chess>& book) {
    const DatagenSettings& settings = options.settings;
    Json description{{"player", player.model() ? player.way() + ":" + sha256(*player.model()) : player.name()},
                     {"format", output_format(options.out, options.format).ending},
                     {"random_plies", random_plies_of(settings)},
                     {"openings", book.fingerprint()},
                     {"seed", seed}};
    description.update(parse_json(to_json(DatagenSettings(settings).describe())));
    return {"datagen", std::string(Chess::name), std::string(Chess::record_extension), description.dump(), {}};
}

}  // namespace

DatagenJob::DatagenJob(const PlayerSpec& player, const DatagenOptions& options, const std::filesystem::path& checkpoint,
                       std::uint64_t seed, int workers)
    : DatagenJob(
          player, options, seed, workers,
          open_job_book(options.settings.openings, options.settings.chess960, Random(seed, {datagen_book_order}),
                        checkpoint, {.resume = options.resume, .stop = options.stop, .cluster = options.cluster})) {}

DatagenJob::DatagenJob(const PlayerSpec& player, const DatagenOptions& options, std::uint64_t seed, int workers,
                       Book<Chess> book)
    : AppendingJob(datagen_info(player, options, seed, book)),
      player_(player.player<Chess>()),
      is_outside_engine_(player.is_outside_engine()),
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

GameState<Chess> DatagenJob::opening(std::uint64_t number, int attempt, Random& random) const {
    // How often this start has come up before. Each further random ply multiplies its lines by twenty or more.
    const std::uint64_t starts = !book_.empty() ? book_.size() : settings_.chess960 ? 960 : 1;
    const std::uint64_t round = number / starts + attempt;
    const int least = round == 0 ? 0 : 2 + static_cast<int>(std::bit_width(round)) / 3;
    const int wanted = std::max(random_plies_of(settings_), least);
    const int plies = wanted == 0 ? 0 : wanted + static_cast<int>(random.below(2));

    GameState<Chess> game(book_.empty() ? start_position<Chess>(settings_.chess960, random) : book_[number + attempt]);
    play_random_plies(game, plies, random);
    return game;
}

bool DatagenJob::play_out(Agent<Chess>& agent, GameState<Chess> game, const Limits& limits, PlayedGame& played) const {
    const int first_ply = game.plies();
    const auto decide = [&]() -> std::optional<Decision<Chess>> {
        const Stopwatch watch;
        Decision<Chess> decision = agent.choose({game, limits});
        played.search_seconds += watch.seconds();
        played.nodes += decision.nodes;
        if (limits.stopped()) throw Interrupted{};
        const int most = settings_.max_opening_score;
        if (game.plies() == first_ply && most > 0 && std::abs(decision.score) > most) return std::nullopt;
        if (!is_outside_engine_ || decision.has_score())
            played.positions.push_back({game.position(), decision.best(), static_cast<std::int16_t>(decision.score)});
        return decision;
    };
    const std::vector<int>& win = settings_.adjudicate_win;
    const Adjudicator adjudicator({.win_score = win.front(), .win_plies = 2 * win.back()});
    const Outcome outcome = play_game<Chess>(game, {&agent, &agent}, adjudicator, Chess::ply_limit, decide);
    if (!outcome.over()) return false;
    constexpr int long_game = 20;
    const bool never_scored = std::ranges::all_of(played.positions, [](const auto& one) { return one.score == 0; });
    if (never_scored && game.plies() > first_ply + long_game &&
        (played.positions.empty() || outcome.result != Result::draw))
        fail("it gives no scores for its moves");
    for (ScoredPosition& scored : played.positions) scored.result = outcome.result;
    return game.plies() > first_ply;
}

DatagenJob::PlayedGame DatagenJob::play(std::uint64_t number, Agent<Chess>& agent,
                                        const std::atomic<bool>* stop) const {
    constexpr int max_attempts = 1000;
    Limits limits = limits_;
    limits.stop = stop;
    Random random(seed_, {datagen_game, number});
    PlayedGame played;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        agent.new_game(random.next());
        if (play_out(agent, opening(number, attempt, random), limits, played)) return played;
    }
    fail("it scored {} openings in a row beyond {}; raise --max-opening-score", max_attempts,
         settings_.max_opening_score);
}

void DatagenJob::encode(const PlayedGame& played, ByteWriter& result) const {
    const PositionFilter quiet{.skip_checks = true, .skip_captures = true, .max_score = max_evaluation};
    const bool keeps_all = format_->has_moves || settings_.all_positions;
    const auto encoder = format_->encoder();
    GeneratedTotals totals{0, played.nodes, played.search_seconds};
    std::string bytes;
    for (const ScoredPosition& scored : played.positions) {
        if ((keeps_all || quiet.keeps(scored)) && encoder->add(scored, bytes)) ++totals.positions;
    }
    encoder->flush(bytes);
    result.write(totals);
    result.write_list(compressed(std::move(bytes), compression_));
}

std::size_t DatagenJob::games_in_next_step() const {
    // With a dozen games each, threads wait little for the step's last one. Quick games come in more, since each step
    // waits for the disk.
    const std::size_t most = workers_ * std::clamp(60'000 / settings_.nodes, 12, 256);
    const std::uint64_t usual_length = progress().games > 0 ? progress().positions / progress().games + 1 : 150;
    return std::clamp<std::uint64_t>((wanted_positions_ - progress().positions) / usual_length, workers_, most);
}

StepReport DatagenJob::step(StepContext& context) {
    const std::size_t hash_bytes = hash_bytes_for(settings_.nodes);
    agents_.resize(context.workers());
    const auto games = context.run_chunks(games_in_next_step(), [&](std::size_t index, int worker, ByteWriter& result) {
        if (!agents_[worker])
            agents_[worker] = player_.make_agent({.hash_bytes = hash_bytes, .stop = context.stop_flag()});
        encode(in_context("player " + quote(player_.name),
                          [&] { return play(progress().games + index, *agents_[worker], context.stop_flag()); }),
               result);
    });

    StepReport report;
    std::string all_bytes;
    std::string bytes;
    for (const Bytes& game : games) {
        ByteReader reader(game);
        const auto totals = reader.read<GeneratedTotals>();
        own_.nodes += totals.nodes;
        own_.search_seconds += totals.search_seconds;
        if (progress().positions + report.positions >= wanted_positions_) continue;
        reader.read_list(bytes);
        all_bytes += bytes;
        ++report.games;
        report.positions += totals.positions;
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
