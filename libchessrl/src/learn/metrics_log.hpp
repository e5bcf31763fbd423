#pragma once

#include <chessrl/core/files.hpp>
#include <chessrl/learn/curves.hpp>

namespace chessrl {

/// A run's `metrics.csv`, with a row for each step, and the curves drawn from it.
class MetricsLog {
public:
    /// Keeps the rows of the first `steps` steps, and drops any that a run wrote after its last checkpoint.
    MetricsLog(const std::filesystem::path& path, std::vector<Metric> metrics, std::uint64_t steps);

    /// `seconds` counts from when the log was opened; the file counts on from its last row.
    void add(const Progress& progress, double seconds, const StepReport& report);
    void sync() const { file_.sync(); }
    [[nodiscard]] std::string svg(std::string_view heading) const { return curves_svg(heading, metrics_, curves_); }

private:
    [[nodiscard]] std::string header() const;
    /// Returns the size of the part to keep.
    std::size_t read_back(const std::filesystem::path& path, std::uint64_t steps);

    std::vector<Metric> metrics_;
    std::vector<Curve> curves_;
    double earlier_seconds_ = 0;
    AppendFile file_;
};

}  // namespace chessrl
