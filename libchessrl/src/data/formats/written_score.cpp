#include "data/formats/written_score.hpp"

#include <chessrl/core/detail/text.hpp>

#include <cmath>

namespace chessrl {

std::optional<WrittenScore> WrittenScore::parse(std::string_view text) {
    WrittenScore score;
    const auto take = [&](char wanted) {
        const bool found = text.starts_with(wanted);
        if (found) text.remove_prefix(1);
        return found;
    };
    const auto take_sign = [&] { return take('+') || (score.negative = take('-')); };
    const bool signed_first = take_sign();
    score.kind = take('#') ? Kind::mate_in_moves : take('M') ? Kind::mate : Kind::whole;
    if (!signed_first) take_sign();

    const std::optional<double> size = parse_real(text);
    if (!size || text[0] == '+' || text[0] == '-') return std::nullopt;
    score.size = *size;
    if (text.find_first_not_of("0123456789") == std::string_view::npos) return score;
    if (score.is_mate()) return std::nullopt;
    score.kind = Kind::decimal;
    return score;
}

bool WrittenScore::can_count_plies() const { return size == 0 || (std::fmod(size, 2) == 0) == negative; }

std::int16_t WrittenScore::value(Units units) const {
    constexpr double longest_mate = ScoredPosition::mate_score - ScoredPosition::least_mate_score;
    double amount = std::round(units.pawns ? 100 * size : size);
    if (amount > INT16_MAX) amount = ScoredPosition::mate_score;  // as some scripts write a mate
    if (is_mate()) {
        // A mate in no moves has been given already, whatever its sign.
        if (size == 0) return -ScoredPosition::mate_score;
        const double plies = kind == Kind::mate && units.plies ? size : 2 * size - (negative ? 0 : 1);
        amount = ScoredPosition::mate_score - std::min(plies, longest_mate);
    }
    return static_cast<std::int16_t>(negative ? -amount : amount);
}

}  // namespace chessrl
