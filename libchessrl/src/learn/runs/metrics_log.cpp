#include "learn/runs/metrics_log.hpp"

#include <chessrl/core/detail/csv.hpp>
#include <chessrl/core/detail/run_files.hpp>
#include <chessrl/core/detail/text.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace chessrl {
namespace {

enum FixedColumn : std::uint8_t {
    step_column,
    seconds_column,
    games_column,
    positions_column,
    cpu_column,
    nodes_column,
    fixed_columns
};

std::string csv_line(const std::vector<std::string>& fields) {
    std::string line;
    for (const std::string& field : fields) line.append(&field == fields.data() ? "" : ",").append(csv_field(field));
    return line + '\n';
}

std::string metric_text(double value) {
    const bool is_count = value == std::trunc(value);
    return fmt::format("{:.{}g}", value, is_count ? 16 : 6);
}

/// A spreadsheet may have saved the number with a decimal comma.
void restore_decimal_point(std::string& field) {
    std::string pointed = field;
    std::ranges::replace(pointed, ',', '.');
    if (parse_real(pointed)) field = pointed;
}

}  // namespace

MetricsLog::MetricsLog(const Folder& folder, std::vector<Metric> metrics, std::uint64_t steps,
                       std::string_view unmeasured)
    : folder_(&folder), metrics_(std::move(metrics)), steps_(steps), unmeasured_(unmeasured) {
    if (steps > 0) cpu_seconds_ = nodes_ = std::nullopt;
    CsvRecord names;
    CsvReader(unmeasured).next(names);
    rewrite([&](Row& row) {
        Row empty;
        for (std::size_t i = 0; i < metrics_.size(); ++i) {
            std::string& field = row[columns_[fixed_columns + i]];
            if (std::ranges::count(names.fields, metrics_[i].name) > 0) field.clear();
            if (field.empty()) empty.push_back(metrics_[i].name);
        }
        unmeasured_ = csv_line(empty);
        earlier_seconds_ = parse_real(row[columns_[seconds_column]]).value_or(0);
        cpu_seconds_ = parse_real(row[columns_[cpu_column]]);
        nodes_ = parse_real(row[columns_[nodes_column]]);
    });
}

void MetricsLog::find_columns(Row& header) {
    Row names{"step", "seconds", "games", "positions", "cpu_seconds", "nodes"};
    for (const Metric& metric : metrics_) names.push_back(not_a_formula(metric.name));
    columns_.clear();
    for (const std::string& name : names) {
        columns_.push_back(std::ranges::find(header, name) - header.begin());
        if (columns_.back() == header.size()) header.push_back(name);
    }
    width_ = header.size();
}

std::string MetricsLog::take_row(const Row& row, std::uint64_t step) {
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
        if (const auto value = parse_real(row[columns_[fixed_columns + i]]))
            curves_[i].add(static_cast<double>(step), *value);
    }
    return csv_line(row);
}

void MetricsLog::rewrite(const std::function<void(Row&)>& edit_last) {
    const std::filesystem::path path = *folder_ / run_files::metrics;
    std::ifstream in(path, std::ios::binary);
    CsvReader reader(in);
    CsvRecord record;
    if (steps_ > 0 && in) reader.next(record);
    const std::size_t stored_width = record.fields.size();
    find_columns(record.fields);
    curves_.assign(metrics_.size(), {});

    StagedFile staged(path);
    staged.stream() << csv_line(record.fields);
    while (stored_width > 0 && reader.next(record)) {
        Row& row = record.fields;
        const bool cut_short = !record.has_line_end && row.size() < stored_width;
        if (cut_short || std::ranges::all_of(row, [](const std::string& field) { return trim(field).empty(); }))
            continue;
        const bool fits = row.size() <= stored_width;
        row.resize(width_);
        const auto step = parse_unsigned(row[columns_[step_column]]);
        if (!step || !fits) {
            fail("line {} of {} is not the row of a step; remove it, or move the file away to resume without its rows",
                 record.line, quote(path.string()));
        }
        if (*step > steps_) continue;
        for (const std::size_t column : columns_) restore_decimal_point(row[column]);
        if (*step == steps_) edit_last(row);
        staged.stream() << take_row(row, *step);
    }
    staged.commit();
    file_.emplace(*folder_ / run_files::metrics);
}

void MetricsLog::add(const Progress& progress, double seconds, const StepReport& report) {
    steps_ = progress.steps;
    Row row(width_);
    row[columns_[step_column]] = std::to_string(progress.steps);
    row[columns_[seconds_column]] = fmt::format("{:.3f}", earlier_seconds_ + seconds);
    row[columns_[games_column]] = std::to_string(progress.games);
    row[columns_[positions_column]] = std::to_string(progress.positions);
    if (cpu_seconds_) row[columns_[cpu_column]] = fmt::format("{:.3f}", *cpu_seconds_ += report.cpu_seconds);
    if (nodes_) row[columns_[nodes_column]] = fmt::format("{:.0f}", *nodes_ += static_cast<double>(report.nodes));
    Row empty;
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
        if (report.metrics[i]) {
            row[columns_[fixed_columns + i]] = metric_text(*report.metrics[i]);
        } else {
            empty.push_back(metrics_[i].name);
        }
    }
    unmeasured_ = csv_line(empty);
    file_->append(take_row(row, steps_));
}

void MetricsLog::complete_last_row(const MetricValues& values) {
    rewrite([&](Row& row) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            std::string& field = row[columns_.at(fixed_columns + i)];
            if (values[i] && field.empty()) field = metric_text(*values[i]);
        }
    });
}

}  // namespace chessrl
