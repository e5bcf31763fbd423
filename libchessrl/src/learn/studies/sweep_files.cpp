#include "learn/studies/sweep_files.hpp"

#include <fmt/ranges.h>

#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/output_files.hpp>

namespace chessrl {
namespace {

// The columns that follow those of the varied settings: in the table, and in the file of curves.
constexpr std::string_view elo_columns = "elo,elo_low,elo_high,elos,";
constexpr std::string_view score_columns = "score,score_low,score_high,seeds,steps,opponent,scores";
constexpr std::string_view curve_columns = "seed,step,cpu_seconds,games,nodes,elo,elo_low,elo_high,rated_games";

std::string sweep_cell(std::string_view text) { return csv_field(not_a_formula(text)); }

std::string settings_cells(const SettingValues& settings, bool names = false) {
    std::string cells;
    for (const auto& [name, value] : settings) cells += sweep_cell(names ? name : value) + ",";
    return cells;
}

/// The mean and the two ends of its interval.
std::string spread_cells(const Spread& spread, int digits) {
    if (spread.values.empty()) return ",,";
    if (!spread.interval) return fmt::format("{:.{}f},,", spread.mean(), digits);
    return fmt::format("{1:.{0}f},{2:.{0}f},{3:.{0}f}", digits, spread.mean(), spread.interval->low,
                       spread.interval->high);
}

void refuse_foreign_results(const SweepResult& result) {
    const auto check = [](const std::filesystem::path& file, auto is_ours) {
        const std::string start = read_start(file, 1 << 16);
        if (!start.empty() && !is_ours(start))
            fail("{} holds something that no sweep wrote; move it away, or pick another folder", quote(file.string()));
    };
    for (const auto& [file, last_columns] : {std::pair(result.table, score_columns), {result.curves, curve_columns}}) {
        check(file, [columns = last_columns](std::string_view start) {
            return trim(start.substr(0, start.find('\n'))).ends_with(columns);
        });
    }
    check(result.plot, is_curves_svg);
}

BandedCurve mean_curve(const SweepResult::Row& row) {
    BandedCurve curve{row.label()};
    for (std::size_t point = 0; point < row.curves[0].size(); ++point) {
        std::vector<double> x;
        for (const auto total : {&Spent::cpu_seconds, &Spent::games, &Spent::nodes}) {
            Spread spent;
            for (const auto& of_seed : row.curves) spent.values.push_back(of_seed[point].spent.*total);
            x.push_back(spent.mean());
        }
        curve.points.push_back({x, elo_at(row, point)});
    }
    return curve;
}

}  // namespace

std::string SweepResult::Row::label() const {
    std::vector<std::string> parts;
    for (const auto& [name, value] : settings) parts.push_back(fmt::format("{}={}", name, value));
    return parts.empty() ? "default" : one_line(join(parts, " "));
}

std::string SweepResult::summary() const {
    std::size_t width = 8;
    for (const Row& row : rows) width = std::max(width, row.label().size());
    const auto line = [&](std::string_view label, std::string_view steps, std::string_view elo,
                          std::string_view score) {
        return std::string(trim(fmt::format("{:<{}}  {:>8}  {:<38}  {}", label, width, steps, elo, score)));
    };
    std::string text = line("Settings", "Steps", "Elo, with its 95% interval across seeds",
                            opponent.empty() ? "" : "Score against " + opponent);
    for (const Row& row : rows) {
        const auto& [elos, interval] = row.elo;
        std::string score = opponent.empty() ? "" : fmt::format("{:5.1f}%", 100 * row.score.mean());
        if (const auto& ends = row.score.interval)
            score += fmt::format(" ({:.1f}% to {:.1f}%)", 100 * ends->low, 100 * ends->high);
        text += "\n" + line(row.label(), fmt::format("{:.0f}", row.steps.mean()),
                            interval ? elo_text(row.elo.mean(), interval->low, interval->high)
                                     : fmt::format("{:.0f}", row.elo.mean()),
                            score);
    }
    return text;
}

std::string sweep_run_name(const SweepResult::Row& row, std::uint64_t seed) {
    std::string name = row.label();
    // Only these characters are safe in a path and in a shell.
    std::ranges::replace_if(
        name,
        [](unsigned char c) {
            return std::isalnum(c) == 0 &&
                   std::string_view("=.,-").find(static_cast<char>(c)) == std::string_view::npos;
        },
        '_');
    return fmt::format("{}/seed-{}", name, seed);
}

Spread elo_at(const SweepResult::Row& row, std::size_t point) {
    std::vector<double> elos;
    std::vector<double> margins;
    for (const auto& of_seed : row.curves) {
        elos.push_back(of_seed[point].rating.rough_elo);
        margins.push_back(of_seed[point].rating.rough_margin);
    }
    return spread_of(elos, margins);
}

void refuse_to_lose_results(const SweepOptions& options, const SweepResult& result) {
    refuse_foreign_results(result);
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
    const std::string varied = settings_cells(result.rows[0].settings, /*names=*/true);
    const std::string_view rest = std::string_view(old.text).substr(std::min(varied.size(), old.text.size()));
    if (!old.text.starts_with(varied) || !(rest.starts_with(elo_columns) || rest == score_columns)) refuse("columns");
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
            kept_seeds += std::filesystem::exists(folder / sweep_run_name(*row, result.first_seed + seed)) ? 1 : 0;
        if (kept_seeds < parse_unsigned(old.fields[column("seeds")]).value_or(0)) refuse("seeds");
        const std::string& opponent = old.fields[column("opponent")];
        if (!opponent.empty() && !is_cell_of(opponent, result.opponent)) refuse("an opponent");
    }
}

std::vector<BandedCurve> read_sweep_curves(const std::filesystem::path& file) {
    enum Column : std::uint8_t { seed, step, cpu_seconds, games, nodes, elo, elo_low, elo_high, rated_games, columns };
    constexpr std::size_t max_bytes = 64 << 20;
    const std::string text = read_file(file, max_bytes);
    CsvReader reader(text);
    CsvRecord header;
    if (!reader.next(header) || !join(header.fields, ",").ends_with(curve_columns) || header.fields.size() < columns)
        fail("{} does not have the columns of a sweep's curves", quote(file.filename().string()));
    const std::size_t varied = header.fields.size() - columns;

    std::vector<SweepResult::Row> rows;
    std::string last_seed;
    for (CsvRecord line; reader.next(line);) {
        if (std::ranges::all_of(line.fields, [](const std::string& field) { return trim(field).empty(); })) continue;
        const auto number = [&](Column column) {
            std::string field = varied + column < line.fields.size() ? line.fields[varied + column] : "";
            std::ranges::replace(field, ',', '.');  // a spreadsheet may have saved it with a decimal comma
            const auto value = parse_real(trim(field));
            if (!value)
                fail("line {} of {} lacks its {}", line.line, quote(file.filename().string()),
                     header.fields[varied + column]);
            return *value;
        };
        const SweepResult::Point point{
            0,
            {0, number(cpu_seconds), number(games), number(nodes)},
            {.name = "", .rough_elo = number(elo), .rough_margin = number(elo_high) - number(elo)}};
        SettingValues settings;
        for (std::size_t i = 0; i < varied; ++i) settings.emplace_back(header.fields[i], line.fields[i]);
        if (rows.empty() || rows.back().settings != settings) rows.push_back({settings});
        const bool is_new_seed = std::exchange(last_seed, line.fields[varied + seed]) != line.fields[varied + seed];
        if (is_new_seed || rows.back().curves.empty()) rows.back().curves.emplace_back();
        rows.back().curves.back().push_back(point);
    }
    std::vector<BandedCurve> curves;
    for (const SweepResult::Row& row : rows) {
        if (std::ranges::any_of(row.curves,
                                [&](const auto& of_seed) { return of_seed.size() != row.curves[0].size(); }))
            fail("the seeds of {} do not have equally many rows in {}", quote(row.label()),
                 quote(file.filename().string()));
        curves.push_back(mean_curve(row));
    }
    return curves;
}

void write_sweep_files(const SweepResult& result) {
    refuse_foreign_results(result);
    const std::string varied = settings_cells(result.rows[0].settings, /*names=*/true);
    std::string table = fmt::format("{}{}{}\n", varied, elo_columns, score_columns);
    std::string points = fmt::format("{}{}\n", varied, curve_columns);
    std::vector<BandedCurve> curves;
    for (const SweepResult::Row& row : result.rows) {
        const std::string settings = settings_cells(row.settings);
        table += fmt::format("{}{},{},{},{},{:.1f},{},{:.4f}\n", settings, spread_cells(row.elo, 1),
                             sweep_cell(fmt::format("{:.1f}", fmt::join(row.elo.values, " "))),
                             spread_cells(row.score, 4), row.curves.size(), row.steps.mean(),
                             sweep_cell(result.opponent), fmt::join(row.score.values, " "));
        for (std::uint64_t seed = result.first_seed; const auto& of_seed : row.curves) {
            for (const auto& [step, spent, rating] : of_seed) {
                points += fmt::format("{}{},{},{:.3f},{:.0f},{:.0f},{:.1f},{:.1f},{:.1f},{}\n", settings, seed, step,
                                      spent.cpu_seconds, spent.games, spent.nodes, rating.rough_elo,
                                      rating.rough_elo - rating.rough_margin, rating.rough_elo + rating.rough_margin,
                                      rating.games);
            }
            ++seed;
        }
        curves.push_back(mean_curve(row));
    }
    replace_file(result.table, table);
    replace_file(result.curves, points);
    const std::array<std::string, 3> axes{"processor seconds", "games", "nodes"};
    replace_file(result.plot,
                 bands_svg("Elo above random play: the mean over the seeds, with its 95% interval", axes, curves));
}

}  // namespace chessrl
