#pragma once

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/learn/runs/detail/curves.hpp>

namespace chessrl {

/// A run's `metrics.csv`, with a row for each step, and the curves drawn from it. Columns are known by their names, so
/// a file that lacks a newer metric gains it, and one with a column of the user's keeps that.
class MetricsLog {
public:
    /// Keeps the rows of the first `steps` steps, and drops any that a run wrote after its last checkpoint. The last
    /// row loses the metrics that are `unmeasured` in it, since only a closing evaluation can have filled those in.
    MetricsLog(const Folder& folder, std::vector<Metric> metrics, std::uint64_t steps,
               std::string_view unmeasured = "");

    /// `seconds` counts from when the log was opened; the file counts on from its last row.
    void add(const Progress& progress, double seconds, const StepReport& report);
    /// Writes these values into the last row.
    void complete_last_row(const MetricValues& values);
    /// The names of the metrics that the last step did not measure, as a line of CSV.
    [[nodiscard]] const std::string& unmeasured() const { return unmeasured_; }

    void sync() const { file_->sync(); }
    [[nodiscard]] std::string svg(std::string_view heading) const { return curves_svg(heading, metrics_, curves_); }

private:
    using Row = std::vector<std::string>;

    /// Replaces the file by its rows up to `steps_`, of which the last goes through `edit_last`, and opens it again.
    void rewrite(const std::function<void(Row&)>& edit_last);
    /// Adds the columns that are missing, and notes where each one is.
    void find_columns(Row& header);
    /// Adds a row to the curves, and returns it as a line.
    std::string take_row(const Row& row, std::uint64_t step);

    const Folder* folder_;
    std::vector<Metric> metrics_;
    std::uint64_t steps_;
    std::vector<Curve> curves_;
    std::size_t width_ = 0;
    /// The places of the step and of the totals, and then of each metric.
    std::vector<std::size_t> columns_;
    double earlier_seconds_ = 0;
    /// Totals of the run. They stay unknown if the file lacks those of its earlier steps.
    std::optional<double> cpu_seconds_ = 0;
    std::optional<double> nodes_ = 0;
    std::string unmeasured_;
    std::optional<AppendFile> file_;
};

}  // namespace chessrl
