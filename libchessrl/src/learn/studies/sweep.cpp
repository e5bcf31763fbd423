#include <fmt/ranges.h>

#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/learn/runs/detail/curves.hpp>
#include <chessrl/learn/runs/detail/history.hpp>
#include <chessrl/learn/studies/detail/sweep.hpp>
#include <chessrl/match/detail/game_catalog.hpp>

#include <set>

namespace chessrl {
namespace {

constexpr std::string_view sweep_columns = "score,score_low,score_high,seeds,steps,opponent,scores";

std::string sweep_label(const SettingValues& settings) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : settings) parts.push_back(fmt::format("{}={}", name, value));
    return parts.empty() ? "default" : one_line(join(parts, " "));
}

/// The label, with only the characters that are safe in a path and in a shell.
std::string sweep_folder_name(const SettingValues& settings) {
    std::string name = sweep_label(settings);
    std::ranges::replace_if(
        name,
        [](unsigned char c) {
            return std::isalnum(c) == 0 &&
                   std::string_view("=.,-").find(static_cast<char>(c)) == std::string_view::npos;
        },
        '_');
    return name;
}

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
        if (!names.insert(sweep_folder_name(row.settings)).second)
            fail("{} comes twice", quote(sweep_label(row.settings)));
    }
    return rows;
}

void refuse_foreign_results(const SweepResult& result) {
    const auto check = [](const std::filesystem::path& file, auto is_ours) {
        const std::string start = read_start(file, 1 << 16);
        if (!start.empty() && !is_ours(start))
            fail("{} holds something that no sweep wrote; move it away, or pick another folder", quote(file.string()));
    };
    check(result.table,
          [](std::string_view start) { return start.substr(0, start.find('\n')).ends_with(sweep_columns); });
    check(result.plot, is_curves_svg);
}

std::string sweep_cell(std::string_view text) { return csv_field(not_a_formula(text)); }

std::string sweep_header(const SweepResult& result) {
    std::string header;
    for (const auto& [name, value] : result.rows[0].settings) header += sweep_cell(name) + ",";
    return header + std::string(sweep_columns);
}

std::string run_name(const SweepResult::Row& row, std::uint64_t seed) {
    return fmt::format("{}/seed-{}", sweep_folder_name(row.settings), seed);
}

/// Throws if the sweep would replace a table with one that lacks any of its results. The opponent is checked only once
/// the result names it.
void refuse_to_lose_table(const SweepOptions& options, const SweepResult& result, std::uint64_t first_seed) {
    constexpr std::size_t max_table_bytes = 16 << 20;
    const std::string table = read_start(result.table, max_table_bytes);
    if (table.empty() || options.training.force) return;
    const std::filesystem::path folder = result.table.parent_path();
    if (!options.training.resume)
        fail("{} already holds a run of sweep; use --resume to add to it, or --force to replace it",
             quote(folder.string()));

    const auto refuse = [&](std::string_view what) {
        fail("{} has {} that this sweep lacks; pick another folder, or add --force to replace the table",
             quote(result.table.string()), what);
    };
    CsvReader reader(table);
    CsvRecord old;
    reader.next(old);
    if (old.text != sweep_header(result)) refuse("columns");
    const auto column = [header = old.fields](std::string_view name) {
        return static_cast<std::size_t>(header.rend() - std::find(header.rbegin(), header.rend(), name) - 1);
    };
    const auto is_cell_of = [](const std::string& cell, const std::string& text) {
        return not_a_formula(cell) == not_a_formula(text);
    };
    for (const std::size_t width = old.fields.size(); reader.next(old);) {
        if (trim(old.text).empty()) continue;
        old.fields.resize(width);
        const auto row = std::ranges::find_if(result.rows, [&](const SweepResult::Row& one) {
            return std::ranges::equal(std::span(old.fields).first(one.settings.size()), one.settings, is_cell_of, {},
                                      &SettingValues::value_type::second);
        });
        if (row == result.rows.end()) refuse("a row");
        std::uint64_t kept_seeds = 0;
        for (int seed = 0; seed < options.seeds; ++seed)
            kept_seeds += std::filesystem::exists(folder / run_name(*row, first_seed + seed)) ? 1 : 0;
        if (kept_seeds < parse_unsigned(old.fields[column("seeds")]).value_or(0)) refuse("seeds");
        if (!result.opponent.empty() && !is_cell_of(old.fields[column("opponent")], result.opponent))
            refuse("an opponent");
    }
}

/// Gives a resumed run only the minutes that it has not spent yet.
void count_spent_minutes(TrainOptions& training) {
    if (!training.resume || training.steps || !std::filesystem::exists(training.out / run_files::model)) return;
    History history(training.out / run_files::metrics);
    history.update(HUGE_VAL);
    const double budget = training.minutes.value_or(TrainOptions::default_minutes);
    training.minutes = budget;
    for (const History::Column& column : history.columns()) {
        const auto points = column.by_step.points();
        if (column.name == "seconds" && !points.empty()) training.minutes = budget - points.back().value / 60;
    }
    // The last point is a mean over the last few steps, so it falls a little short.
    if (training.minutes > budget / 100) return;
    training.minutes.reset();
    training.steps = recipe_of(load_model(training.out)).steps;
}

void write_sweep_files(const SweepResult& result) {
    std::string table = sweep_header(result) + "\n";
    std::vector<std::pair<std::string, Spread>> lines;
    for (const auto& [settings, score, steps] : result.rows) {
        for (const auto& [name, value] : settings) table += sweep_cell(value) + ",";
        const std::string interval =
            score.interval ? fmt::format("{:.4f},{:.4f}", score.interval->low, score.interval->high) : ",";
        table += fmt::format("{:.4f},{},{},{:.1f},{},{:.4f}\n", score.mean(), interval, score.values.size(),
                             steps.mean(), sweep_cell(result.opponent), fmt::join(score.values, " "));
        lines.emplace_back(sweep_label(settings), score);
    }
    replace_file(result.table, table);
    replace_file(
        result.plot,
        spreads_svg(fmt::format("Score against {}: each seed, and their mean with its 95% interval", result.opponent),
                    lines));
}

RunRequest sweep_request(const SweepOptions& options, const SweepResult::Row& row) {
    RunRequest request = options.request;
    request.settings.insert(request.settings.end(), row.settings.begin(), row.settings.end());
    request.data = nullptr;
    return request;
}

}  // namespace

std::string SweepResult::summary() const {
    std::size_t width = 8;
    for (const Row& row : rows) width = std::max(width, sweep_label(row.settings).size());
    std::string text = fmt::format("{:<{}}  {:>8}  Score against {}, with its 95% interval across seeds", "Settings",
                                   width, "Steps", opponent);
    for (const auto& [settings, score, steps] : rows) {
        text +=
            fmt::format("\n{:<{}}  {:8.0f}  {:5.1f}%", sweep_label(settings), width, steps.mean(), 100 * score.mean());
        if (score.interval)
            text += fmt::format(" ({:.1f}% to {:.1f}%)", 100 * score.interval->low, 100 * score.interval->high);
    }
    return text;
}

SweepResult sweep(const SweepOptions& options) {
    if (options.seeds < 1 || options.seeds > 1000) fail("seeds must be from 1 to 1000, not {}", options.seeds);
    if (options.training.resume && options.training.out.empty()) fail("to resume a sweep, name its folder");
    SweepResult result{.opponent = "", .rows = sweep_rows(options)};
    std::uint64_t first_seed = 1;
    Setting("seed", first_seed, "").assign(last_value(options.request.settings, "seed").value_or("1"));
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
    std::optional<PlayerSpec> opponent = options.opponent;
    if (opponent) result.opponent = opponent->name();
    refuse_foreign_results(result);
    refuse_to_lose_table(options, result, first_seed);

    for (SweepResult::Row& row : result.rows) {
        std::vector<MatchResult> matches;
        for (std::uint64_t seed = first_seed; std::ssize(matches) < options.seeds; ++seed) {
            const std::string name = run_name(row, seed);
            if (options.on_run) options.on_run(name);
            TrainOptions training = options.training;
            training.out = folder / name;
            training.resume = training.resume && std::filesystem::exists(training.out);
            count_spent_minutes(training);
            TrainingData data(options.data, training.on_note, training.stop, options.teacher);
            RunRequest request = sweep_request(options, row);
            request.settings.emplace_back("seed", std::to_string(seed));
            request.data = data.if_given();
            const PreparedRun run = prepare_run(request, training);
            if (train(*run.learner, training).interrupted) throw Interrupted{};

            const LearnerEntry& entry = find_learner(run.learner->info().name);
            if (!opponent) {
                result.opponent = opponent.emplace(std::string(built_in_prefix) + entry.opponent).name();
                refuse_to_lose_table(options, result, first_seed);
            }
            MatchOptions match = options.match;
            match.seed = seed;
            match.stop = training.stop;
            if (!match.on_warning) match.on_warning = training.on_note;
            const PlayerSpec trained(run.learner->model(), "model", entry.rated_way);
            matches.push_back(find_game(run.learner->info().game).match(trained, *opponent, match));
            row.steps.values.push_back(static_cast<double>(run.learner->progress().steps));
        }
        row.score = spread_of_scores(matches);
    }
    refuse_foreign_results(result);
    write_sweep_files(result);
    return result;
}

}  // namespace chessrl
