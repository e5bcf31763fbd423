#include <chessrl/search/detail/limits.hpp>
#include <chessrl/search/detail/tunable.hpp>

#include <algorithm>

namespace chessrl {
namespace {

CHESSRL_TUNABLE(time_percent, 115, 40, 250);
CHESSRL_TUNABLE(time_percent_if_unsteady, 17, 0, 70);
CHESSRL_TUNABLE(time_percent_by_node_share, 190, 0, 250);
CHESSRL_TUNABLE(time_permille_by_score_drop, 28, 0, 60);

}  // namespace

MoveTime allot_time(const GameClock& clock) {
    const auto moves_until_more_time = [&](std::int64_t most) {
        return static_cast<double>(clock.moves_to_go > 0 ? std::min(clock.moves_to_go, most) : most);
    };
    const auto overhead = static_cast<double>(clock.overhead);
    const double usable = std::max(0.0, static_cast<double>(clock.remaining) - overhead);
    const double income = std::max(0.0, static_cast<double>(clock.increment));
    // Every later move loses the overhead too. What the increment does not make up for is set aside for 50 of them.
    const double reserve = std::max(0.0, overhead - income) * (moves_until_more_time(50) - 1);
    const double spendable = std::max(usable - reserve, usable / 16);

    const double moves = moves_until_more_time(25);
    const double most = usable * (moves == 1 ? 0.8 : 0.5);  // the increment cannot be spent before it arrives
    // With a small increment the clock would settle near zero, where one late wake-up loses the game.
    const double cushion = 25 * overhead;
    const double thrift = usable < cushion ? usable / cushion : 1;
    const double target = std::min(most, thrift * 0.7 * (spendable / moves + 0.8 * income));
    // An iteration that is cut off is mostly wasted, and a long one often means that the best move has failed.
    return {target, std::min(most, std::max(4 * target, 0.3 * (usable - reserve - cushion)))};
}

double Confidence::time_factor() const {
    const double for_steadiness = 1 + time_percent_if_unsteady / 100.0 * (3 - std::min(steady_iterations, 6)) / 3;
    const double for_effort = 1 + time_percent_by_node_share / 100.0 * (0.65 - node_share);
    const double for_trend = std::clamp(1 + time_permille_by_score_drop / 1000.0 * score_drop, 0.85, 1.5);
    return time_percent / 100.0 * for_steadiness * for_effort * for_trend;
}

SearchBudget::SearchBudget(const Limits& limits) : limits_(limits) {
    if (limits.movetime > 0) deadline_ = static_cast<double>(limits.movetime);
    if (limits.clock) {
        const MoveTime time = allot_time(*limits.clock);
        target_ = time.target;
        deadline_ = std::min(time.most, deadline_.value_or(time.most));
    }
    constexpr std::uint64_t first_check = 16;
    next_check_ = limits.nodes > 0 ? std::min(limits.nodes, first_check) : first_check;
}

bool SearchBudget::past(double milliseconds) {
    const double now = watch_.seconds() * 1000;
    if (limits_.signals != nullptr && limits_.signals->pondering) {
        pondered_ = now;
        return false;
    }
    return now - pondered_ >= milliseconds;
}

bool SearchBudget::limit_reached(std::uint64_t nodes) {
    if (limits_.nodes > 0 && nodes >= limits_.nodes) return true;
    return limits_.stopped() || (deadline_ && past(*deadline_));
}

bool SearchBudget::check(std::uint64_t nodes) {
    if (limit_reached(nodes)) return true;
    // The next check comes within about half a millisecond, however slow the evaluation of a node is.
    const double nodes_per_millisecond = static_cast<double>(nodes) / (1000 * watch_.seconds() + 1e-6);
    next_check_ = nodes + static_cast<std::uint64_t>(std::clamp(nodes_per_millisecond / 2, 1.0, 512.0));
    if (limits_.nodes > 0) next_check_ = std::min(next_check_, limits_.nodes);
    return false;
}

bool SearchBudget::allows_iteration(std::uint64_t nodes, double time_factor) {
    if (limits_.soft_nodes > 0 && nodes >= limits_.soft_nodes) return false;
    if (target_ && past(*target_ * time_factor)) return false;
    return !limit_reached(nodes);
}

}  // namespace chessrl
