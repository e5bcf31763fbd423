#include <fmt/format.h>

#include <chessrl/core/detail/profile.hpp>

#include <atomic>
#include <map>
#include <mutex>

namespace chessrl {
namespace {

struct Total {
    std::size_t calls = 0;
    double seconds = 0;
};

std::atomic<bool> collecting = false;
std::mutex totals_mutex;
std::map<std::string_view, Total> totals;

}  // namespace

ProfileZone::~ProfileZone() {
    if (!collecting.load(std::memory_order_relaxed)) return;
    const double seconds = watch_.seconds();
    const std::scoped_lock lock(totals_mutex);
    Total& total = totals[name_];
    ++total.calls;
    total.seconds += seconds;
}

void start_profile() {
    const std::scoped_lock lock(totals_mutex);
    totals.clear();
    collecting = true;
}

std::string finish_profile() {
    const std::scoped_lock lock(totals_mutex);
    collecting = false;
    std::string table = fmt::format("{:<28}{:>12}{:>12}\n", "zone", "calls", "seconds");
    for (const auto& [name, total] : totals) {
        table += fmt::format("{:<28}{:>12}{:>12.3f}\n", name, total.calls, total.seconds);
    }
    return table;
}

}  // namespace chessrl
