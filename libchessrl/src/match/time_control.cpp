#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/match/detail/time_control.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

/// From SECONDS or MINUTES:SECONDS.
std::optional<std::int64_t> milliseconds_in(std::string_view text) {
    constexpr double longest = 1e6;
    const auto parts = split(text, ':');
    const auto minutes = parts.size() > 1 ? parse_unsigned(trim(parts[0])) : 0;
    const auto seconds = parse_real(trim(parts.back()));
    if (parts.size() > 2 || !minutes || !seconds || *seconds < 0) return std::nullopt;
    const double total = 60 * static_cast<double>(*minutes) + *seconds;
    return total <= longest ? std::optional(std::llround(1000 * total)) : std::nullopt;
}

}  // namespace

TimeControl TimeControl::parse(std::string_view text) {
    constexpr std::uint64_t most_moves = 10'000;
    const auto period = split(text, '/');
    const auto times = split(period.back(), '+');
    const auto moves = period.size() > 1 ? parse_unsigned(trim(period[0])) : 1;
    const auto base = milliseconds_in(times[0]);
    const auto increment = times.size() > 1 ? milliseconds_in(times[1]) : 0;
    if (period.size() > 2 || times.size() > 2 || !moves || *moves < 1 || *moves > most_moves || !base || *base < 1 ||
        !increment)
        fail("the time control {} is not [MOVES/]SECONDS[+INCREMENT], such as 10+0.1, 40/10 or 1:30+1", quote(text));
    return {*base, *increment, period.size() > 1 ? static_cast<int>(*moves) : 0};
}

std::string TimeControl::text() const {
    const auto seconds = [](std::int64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; };
    return fmt::format("{}{}{}", moves > 0 ? fmt::format("{}/", moves) : "", seconds(base),
                       increment > 0 ? fmt::format("+{}", seconds(increment)) : "");
}

std::string Allowance::text() const {
    return fmt::format("depth {} nodes {} soft {} movetime {} mate {} clock {}", limits.depth, limits.nodes,
                       limits.soft_nodes, limits.movetime, limits.mate, time_control ? time_control->text() : "-");
}

GameClock PlayerClock::reading(const PlayerClock& opponent) const {
    // Some engines take a time of zero for no limit at all.
    const auto whole = [](double remaining) { return std::max<std::int64_t>(static_cast<std::int64_t>(remaining), 1); };
    return {.remaining = whole(remaining_),
            .increment = control_.increment,
            .moves_to_go = control_.moves > 0 ? control_.moves - moves_made_ % control_.moves : 0,
            .opponent_remaining = whole(opponent.remaining_),
            .opponent_increment = opponent.control_.increment};
}

bool PlayerClock::spend(double milliseconds, double margin) {
    if (milliseconds > remaining_ + margin) return false;
    remaining_ = std::max(remaining_ - milliseconds, 0.0) + static_cast<double>(control_.increment);
    ++moves_made_;
    if (control_.moves > 0 && moves_made_ % control_.moves == 0) remaining_ += static_cast<double>(control_.base);
    return true;
}

}  // namespace chessrl
