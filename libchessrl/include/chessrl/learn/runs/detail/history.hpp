#pragma once

#include <chessrl/learn/runs/detail/curves.hpp>

#include <filesystem>

namespace chessrl {

/// Where a run keeps the model of a step.
std::filesystem::path snapshot_file(const std::filesystem::path& run, std::uint64_t step);

/// What a run had spent at the end of a step, which counts the time before it was resumed too.
struct Spent {
    double seconds = 0;
    double cpu_seconds = 0;
    double games = 0;
    double nodes = 0;
};

/// From a run's `metrics.csv`. What that lacks is zero.
Spent spent_at(const std::filesystem::path& run, std::uint64_t step);

/// Follows a run's CSV file as it grows, and keeps each column as a `Curve`. Two of the columns must be `step` and
/// `seconds`. Memory is bounded, and each row is read once.
class History {
public:
    struct Column {
        std::string name;
        Curve by_step{};
        Curve by_seconds{};
    };

    explicit History(std::filesystem::path file) : file_(std::move(file)) {}

    /// Reads new rows for about `seconds` at most, and returns whether it has caught up. It starts again if the file
    /// was cut or replaced. A missing file is empty.
    bool update(double seconds);
    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

private:
    void add_line(std::string_view line);

    std::filesystem::path file_;
    /// All but the step.
    std::vector<Column> columns_;
    std::size_t step_column_ = 0;
    std::size_t seconds_column_ = 0;
    /// The bytes that have been read, and the last line among them.
    std::uint64_t offset_ = 0;
    std::string last_line_;
};

}  // namespace chessrl
