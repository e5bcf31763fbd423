#include <fmt/chrono.h>

#include <chessrl/match/detail/referee.hpp>

#include <ctime>

namespace chessrl {
namespace {

std::string time_control_tag(const Allowance& allowance) {
    if (allowance.time_control) return allowance.time_control->text();
    const auto milliseconds = static_cast<double>(allowance.limits.movetime);
    return milliseconds > 0 ? fmt::format("{}/move", milliseconds / 1000) : "-";
}

/// In the words of the PGN standard.
const char* termination_tag(const Verdict& verdict) {
    const std::string_view reason = verdict.outcome.reason;
    if (reason == "adjudication" || reason == "cutoff") return "adjudication";
    if (reason == "time_forfeit") return "time forfeit";
    if (reason != "forfeit") return "normal";
    return verdict.complaint.starts_with("played ") ? "rules infraction" : "abandoned";
}

}  // namespace

std::string MoveNote::comment() const {
    if (!score) return fmt::format("{:.3f}s", seconds);
    const std::string value = is_mate(*score)
                                  ? fmt::format("{}M{}", *score > 0 ? '+' : '-', win_score - std::abs(*score))
                                  : fmt::format("{:+.2f}", *score / 100.0);
    return fmt::format("{}/{} {:.3f}s", value, depth, seconds);
}

void add_game_tags(RecordHeader& header, const GameTerms& terms, const Verdict& verdict) {
    const std::time_t now = std::time(nullptr);
    std::tm today{};
    ::localtime_r(&now, &today);
    header.date = fmt::format("{:%Y.%m.%d}", today);

    const std::array controls{time_control_tag(terms.allowances[white]), time_control_tag(terms.allowances[black])};
    header.more.emplace_back("TimeControl", controls[white] == controls[black] ? controls[white] : "?");
    if (controls[white] != controls[black]) {
        header.more.emplace_back("WhiteTimeControl", controls[white]);
        header.more.emplace_back("BlackTimeControl", controls[black]);
    }
    header.more.emplace_back("Termination", termination_tag(verdict));
}

}  // namespace chessrl
