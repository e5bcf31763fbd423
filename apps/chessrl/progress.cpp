#include "progress.hpp"

#include <cmath>

namespace chessrl::cli {

std::string job_status(const StepEvent& event) {
    const Job& job = event.job;
    std::string first_metric;
    if (!event.report.metrics.empty()) {
        const auto value = event.report.metrics[0];
        first_metric = fmt::format("{} {} | ", job.info().metrics[0].name, value ? fmt::format("{:.4f}", *value) : "-");
    }
    const auto left = std::llround(event.seconds_left);
    const auto tenths =
        static_cast<std::size_t>(std::lround(10 * event.seconds / (event.seconds + event.seconds_left)));
    return fmt::format("[{:<10}] step {} | {} games | {:.0f} positions/s | {}{}:{:02} left", std::string(tenths, '#'),
                       job.progress().steps, job.progress().games, static_cast<double>(event.positions) / event.seconds,
                       first_metric, left / 60, left % 60);
}

}  // namespace chessrl::cli
