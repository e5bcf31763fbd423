#include "learn/studies/spsa.hpp"

#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

#include <cmath>

#include "core/json.hpp"
#include "learn/jobs/job_book.hpp"

namespace chessrl {
namespace {

enum SpsaStream : std::uint8_t { spsa_book_order, spsa_directions, spsa_rounding, spsa_games };

}  // namespace

Spsa::Plan::Plan(UciPlayer player, const TuneSettings& given, const JobOptions& job)
    : engine(std::move(player)),
      settings(given),
      terms(detail::match_terms(given.games)),
      book(open_job_book(given.game, given.games.openings, given.games.chess960,
                         Random(given.games.seed, {spsa_book_order}), job.out / run_files::tuning_state, job)) {
    if (settings.options.empty()) fail("name an option to tune");
    const bool is_sound = settings.rate > 0 && settings.rate <= 10;
    if (!is_sound) fail("the rate must be above 0 and at most 10, not {}", settings.rate);

    const UciIdentity identity = engine.identify(settings.game);
    engine_name = identity.name;
    for (const std::string& text : settings.options) {
        for (const TunedOption& option : TunedOption::parse(text, identity)) {
            const auto is_same = [&](const auto& fixed) { return lower_case(fixed.first) == lower_case(option.name); };
            if (std::ranges::any_of(engine.options, is_same)) fail("{} is both fixed and tuned", quote(option.name));
            // A later mention refines an earlier one, such as a name with a star.
            std::erase_if(options, [&](const TunedOption& earlier) { return earlier.name == option.name; });
            options.push_back(option);
        }
    }
}

JobInfo Spsa::Plan::info() const {
    Sha256 book_hash;
    for (std::size_t i = 0; i < book.size && !book.is_in_parts; ++i) book_hash.add(book.opening(i)->position());
    const Adjudication& rules = terms.adjudication;
    // Names come from the engine and the user, and JSON holds only valid UTF-8.
    const auto valid = [](const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); };
    Json description{
        {"engine", engine_name},
        {"fixed_options", engine.options},
        {"limit", terms.allowances[0].text()},
        {"time_margin", terms.time_margin},
        {"adjudication", {rules.win_score, rules.win_moves, rules.draw_score, rules.draw_moves, rules.draw_from_move}},
        {"openings", book.size == 0 || book.is_in_parts ? book.fingerprint : book_hash.finish()},
        {"chess960", settings.games.chess960},
        {"pairs", settings.games.pairs},
        {"rate", settings.rate},
        {"seed", settings.games.seed}};
    std::vector<Metric> metrics;
    for (const TunedOption& option : options) {
        description["options"].push_back({option.name, option.start, option.low, option.high, option.step});
        metrics.push_back({"option " + option.name, option.name});
    }
    metrics.push_back({"forfeits", "Games lost by a fault or on time"});
    return {"tune", settings.game, std::string(find_game(settings.game).about().record_extension), valid(description),
            metrics};
}

Spsa::Spsa(const UciPlayer& engine, const TuneSettings& settings, const JobOptions& job)
    : Spsa(Plan(engine, settings, job)) {}

Spsa::Spsa(Plan plan) : Job(plan.info()), plan_(std::move(plan)) {
    for (const TunedOption& option : plan_.options) values_.push_back(option.start);
    add_input(plan_.settings.games.openings);
}

std::vector<double> Spsa::directions(std::uint64_t pair) const {
    Random random(plan_.settings.games.seed, {spsa_directions, pair});
    std::vector<double> signs(values_.size());
    for (double& sign : signs) sign = random.below(2) == 0 ? 1 : -1;
    return signs;
}

UciPlayer Spsa::perturbed(std::uint64_t pair, double sign) const {
    Random rounding(plan_.settings.games.seed, {spsa_rounding, pair});
    UciPlayer engine = plan_.engine;
    for (std::size_t i = 0; const double direction : directions(pair)) {
        const TunedOption& option = plan_.options[i];
        double value = values_[i++] + sign * direction * option.step;
        // Rounded at random, a whole number is right on average, however small its step.
        if (option.is_whole) value = std::floor(value + rounding.uniform());
        engine.options.emplace_back(option.name, option.text(std::clamp(value, option.low, option.high)));
    }
    return engine;
}

void Spsa::play_pair(std::uint64_t pair, const std::atomic<bool>* stop, ByteWriter& result) const {
    Random random(plan_.settings.games.seed, {spsa_games, pair});
    const auto& games = for_game<JobGames>(plan_.settings.game);
    const AnyGame start = plan_.book.size == 0
                              ? games.balanced_start(Random(random.next()), plan_.settings.games.chess960)
                              : plan_.book.opening(pair);
    GameTerms terms = plan_.terms;
    for (Allowance& allowance : terms.allowances) allowance.limits.stop = stop;
    result.write(games.play_pair(start, {perturbed(pair, +1), perturbed(pair, -1)}, terms, random));
}

StepReport Spsa::step(StepContext& context) {
    const auto pairs = static_cast<std::uint64_t>(plan_.settings.games.pairs);
    const std::uint64_t first = progress().steps * pairs;
    const auto results = context.run_chunks(pairs, [&](std::size_t index, int /*worker*/, ByteWriter& result) {
        play_pair(first + index, context.stop_flag(), result);
    });

    // The exponent is Spall's. The rate follows the pairs so far and not the budget, so a run can be extended.
    constexpr double pairs_at_full_rate = 1000;
    const double rate = power_schedule(plan_.settings.rate, pairs_at_full_rate, -0.602, static_cast<double>(first));
    StepReport report{.games = 2 * pairs};
    int forfeits = 0;
    for (std::uint64_t pair = first; const Bytes& result : results) {
        const auto played = ByteReader(result).read<PairTotals>();
        for (std::size_t i = 0; const double direction : directions(pair++)) {
            const TunedOption& option = plan_.options[i];
            values_[i] = std::clamp(values_[i] + rate * played.lead * direction * option.step, option.low, option.high);
            ++i;
        }
        forfeits += played.forfeits;
        report.positions += played.plies;
    }
    report.metrics.assign(values_.begin(), values_.end());
    report.metrics.emplace_back(forfeits);
    return report;
}

TensorFile Spsa::write_state() const {
    TensorFile state;
    state.metadata["state.values"] = Json(values_).dump();
    return state;
}

void Spsa::read_state(const TensorFile& state) {
    const Json stored = parse_json(state.text("state.values"));
    if (!stored.is_array() || stored.size() != values_.size() || !std::ranges::all_of(stored, &Json::is_number))
        fail("the stored values are damaged");
    values_ = stored.get<std::vector<double>>();
}

}  // namespace chessrl
