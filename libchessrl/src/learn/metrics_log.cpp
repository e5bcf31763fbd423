#include "learn/metrics_log.hpp"

#include <chessrl/core/text.hpp>

#include <cmath>

namespace chessrl {
namespace {

constexpr std::size_t fixed_columns = 4;

std::string csv_field(std::string_view text) {
    if (text.find_first_of(",\"") == std::string_view::npos) return one_line(text);
    std::string quoted = "\"";
    for (const char c : one_line(text)) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

}  // namespace

MetricsLog::MetricsLog(const std::filesystem::path& path, std::vector<Metric> metrics, std::uint64_t steps)
    : metrics_(std::move(metrics)), curves_(metrics_.size()), file_(path, read_back(path, steps)) {
    if (file_.size() == 0) file_.append(header() + "\n");
}

std::string MetricsLog::header() const {
    std::string line = "step,seconds,games,positions";
    for (const Metric& metric : metrics_) line.append(",").append(csv_field(metric.name));
    return line;
}

std::size_t MetricsLog::read_back(const std::filesystem::path& path, std::uint64_t steps) {
    std::ifstream in(path, std::ios::binary);
    std::string line;
    if (steps == 0 || !std::getline(in, line)) return 0;
    const auto refuse = [&](std::size_t number) {
        fail("line {} of {} is not as the run wrote it; move the file away to resume without its rows", number,
             quote(path.string()));
    };
    if (!trim(line).ends_with(header()) || in.eof()) refuse(1);
    std::size_t size = line.size() + 1;
    for (std::size_t number = 2; std::getline(in, line) && !in.eof();
         ++number) {  // a last line with no end was cut short
        const auto fields = split(line, ',');
        const auto step = parse_unsigned(fields[0]);
        if (!step || fields.size() != fixed_columns + metrics_.size()) refuse(number);
        if (step > steps) break;
        earlier_seconds_ = parse_real(fields[1]).value_or(earlier_seconds_);
        for (std::size_t i = 0; i < metrics_.size(); ++i) {
            if (const auto value = parse_real(fields[fixed_columns + i]))
                curves_[i].add(static_cast<double>(step.value_or(0)), *value);
        }
        size += line.size() + 1;
        if (step == steps) break;
    }
    return size;
}

void MetricsLog::add(const Progress& progress, double seconds, const StepReport& report) {
    std::string row =
        fmt::format("{},{:.3f},{},{}", progress.steps, earlier_seconds_ + seconds, progress.games, progress.positions);
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
        row += ',';
        if (const auto value = report.metrics[i]) {
            const bool is_count = *value == std::trunc(*value);
            row += fmt::format("{:.{}g}", *value, is_count ? 16 : 6);
            curves_[i].add(static_cast<double>(progress.steps), *value);
        }
    }
    file_.append(row + "\n");
}

}  // namespace chessrl
