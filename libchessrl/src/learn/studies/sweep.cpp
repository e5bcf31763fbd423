#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/run_files.hpp>

#include <set>

#include "learn/studies/sweep_files.hpp"

namespace chessrl {
namespace {

/// Every combination of the varied values, with the last setting changing fastest.
std::vector<SweepResult::Row> sweep_rows(const SweepOptions& options) {
    std::vector<SweepResult::Row> rows(1);
    for (const auto& [name, values] : options.varied) {
        if (name == "seed" || name == "game") fail("a sweep cannot vary the {} as a setting", name);
        if (last_value(options.request.settings, name) || last_value(rows[0].settings, name))
            fail("{} is varied, and is given a second time", quote(name));
        if (values.empty()) fail("{} has no value to try", quote(name));
        if (rows.size() * values.size() * options.seeds > SweepOptions::max_runs)
            fail("a sweep has at most {} runs", SweepOptions::max_runs);
        for (const SweepResult::Row& row : std::exchange(rows, {})) {
            for (const std::string& value : values) rows.emplace_back(row).settings.emplace_back(name, value);
        }
    }
    std::set<std::string> names;
    for (const SweepResult::Row& row : rows) {
        if (!names.insert(sweep_run_name(row, 0)).second) fail("{} comes twice", quote(row.label()));
    }
    return rows;
}

/// Gives a resumed run only the minutes that it has not spent yet.
void count_spent_minutes(TrainOptions& training) {
    if (!training.resume || training.steps || !std::filesystem::exists(training.out / run_files::model)) return;
    constexpr double rounding_of_log = 0.001;
    const std::uint64_t steps = recipe_of(load_model(training.out)).steps;
    const double seconds_left =
        60 * training.minutes.value_or(TrainOptions::default_minutes) - spent_at(training.out, steps).seconds;
    if (seconds_left > rounding_of_log) {
        training.minutes = seconds_left / 60;
    } else {
        training.minutes.reset();
        training.steps = steps;
    }
}

RunRequest sweep_request(const SweepOptions& options, const SweepResult::Row& row) {
    RunRequest request = options.request;
    for (const auto& [name, value] : row.settings) {
        if (name == "step" && options.parts.contains(value)) {
            request.parts = options.parts.at(value);
        } else {
            request.settings.emplace_back(name, value);
        }
    }
    request.data = nullptr;
    return request;
}

/// Trains a row's run with one seed, or finishes it, and returns its model.
Model train_sweep_run(const SweepOptions& options, const SweepResult::Row& row, std::uint64_t seed,
                      const std::filesystem::path& folder) {
    TrainOptions training = options.training;
    training.out = folder;
    training.resume = training.resume && std::filesystem::exists(folder);
    training.snapshot_doublings = options.points > 1;
    count_spent_minutes(training);
    TrainingData data(options.data, training.on_note, training.stop, options.teacher);
    RunRequest request = sweep_request(options, row);
    request.settings.emplace_back("seed", std::to_string(seed));
    request.data = data.if_given();
    const PreparedRun run = prepare_run(request, training);
    if (train(*run.learner, training).interrupted) throw Interrupted{};
    return run.learner->model();
}

/// The steps before their ends at which all these runs have a snapshot. One that is close to an end would add little.
std::vector<std::uint64_t> steps_to_rate(std::span<const std::filesystem::path> runs, const Spread& ends, int most) {
    std::vector<std::uint64_t> steps;
    const auto last = static_cast<std::uint64_t>(0.8 * std::ranges::min(ends.values));
    for (std::uint64_t step = std::bit_floor(last); step > 0 && std::ssize(steps) < most; step /= 2) {
        if (std::ranges::all_of(runs,
                                [&](const auto& run) { return std::filesystem::exists(snapshot_file(run, step)); }))
            steps.insert(steps.begin(), step);
    }
    return steps;
}

/// A run's models are rated together, and apart from all other runs, so the seeds' errors are independent.
std::vector<SweepResult::Point> rate_sweep_run(const std::filesystem::path& run, std::vector<std::uint64_t> steps,
                                               const RatingOptions& options) {
    std::vector<PlayerSpec> players;
    const auto add = [&](const Model& model) { players.push_back(rated_player(model, short_name(model))); };
    for (const std::uint64_t step : steps) add(Model::load(snapshot_file(run, step)));
    const Model last = load_model(run);
    add(last);
    steps.push_back(recipe_of(last).steps);

    Ratings ratings(find_game(last.game), players, options);
    while (ratings.play_next()) continue;
    std::vector<SweepResult::Point> points;
    for (const RatedPlayer& rating : ratings.table())
        points.push_back({steps[points.size()], spent_at(run, steps[points.size()]), rating});
    return points;
}

void fill_sweep_row(const SweepOptions& options, const Folder& folder, std::uint64_t first_seed,
                    SweepResult::Row& row) {
    MatchOptions match = options.match;
    match.stop = options.training.stop;
    if (!match.on_warning) match.on_warning = options.training.on_note;

    std::vector<std::filesystem::path> runs;
    std::vector<MatchResult> matches;
    for (match.seed = first_seed; std::ssize(runs) < options.seeds; ++match.seed) {
        const std::string name = sweep_run_name(row, match.seed);
        if (options.on_run) options.on_run(name);
        const Model model = train_sweep_run(options, row, match.seed, runs.emplace_back(folder / name));
        row.steps.values.push_back(static_cast<double>(recipe_of(model).steps));
        if (options.opponent)
            matches.push_back(find_game(model.game).match(rated_player(model, "model"), *options.opponent, match));
    }
    row.score = spread_of_scores(matches);

    const std::vector<std::uint64_t> steps = steps_to_rate(runs, row.steps, options.points - 1);
    const auto kept = std::make_shared<KeptGames>(folder / KeptGames::usual_name);
    for (match.seed = first_seed; const std::filesystem::path& run : runs) {
        row.curves.push_back(rate_sweep_run(run, steps, {match, kept}));
        ++match.seed;
    }
    row.elo = elo_at(row, steps.size());
}

}  // namespace

SweepResult sweep(const SweepOptions& options) {
    if (options.seeds < 1 || options.seeds > 1000) fail("seeds must be from 1 to 1000, not {}", options.seeds);
    if (options.training.resume && options.training.out.empty()) fail("to resume a sweep, name its folder");
    if (options.points < 1 || options.points > 40) fail("points must be from 1 to 40, not {}", options.points);
    SweepResult result{.opponent = options.opponent ? options.opponent->name() : "", .rows = sweep_rows(options)};
    Setting("seed", result.first_seed, "").assign(last_value(options.request.settings, "seed").value_or("1"));
    // A bad value should end the sweep before any training, unless finding it means reading all the data.
    for (const SweepResult::Row& row :
         std::span(result.rows).first(options.data.empty() && !options.teacher ? result.rows.size() : 0)) {
        TrainOptions unused;
        const PreparedRun run = prepare_run(sweep_request(options, row), unused);
        if (options.opponent) find_game(run.learner->info().game).check_player(*options.opponent);
    }

    const Folder folder(writable_folder(options.training.out, "sweep"));
    if (!folder.try_lock()) fail("something else is using the folder {}", quote(folder.path().string()));
    result.table = folder / "sweep.csv";
    result.plot = folder / "sweep.svg";
    result.curves = folder / "curves.csv";
    refuse_to_lose_results(options, result);
    for (SweepResult::Row& row : result.rows) fill_sweep_row(options, folder, result.first_seed, row);
    write_sweep_files(result);
    return result;
}

}  // namespace chessrl
