#include <chessrl/data/detail/move_filter.hpp>

namespace chessrl {

std::array<bool, 2> MoveFilter::sides(const RawRecord& record) const {
    const auto in_band = [&](Color color) {
        const int rating = record.rating(color);
        return rating > 0 && rating >= min_rating && (max_rating == 0 || rating <= max_rating);
    };
    if ((min_rating > 0 || max_rating > 0) && !(in_band(white) && in_band(black))) return {false, false};
    if (player.empty()) return {true, true};
    const std::string wanted = lower_case(trim(player));
    return {lower_case(record.player(white).value_or("")) == wanted,
            lower_case(record.player(black).value_or("")) == wanted};
}

void MoveFilter::validate() const {
    if (max_rating > 0 && max_rating < min_rating)
        fail("the highest rating, {}, is below the lowest, {}", max_rating, min_rating);
}

std::string MoveFilter::description() const {
    std::vector<std::string> parts;
    if (min_rating > 0 || max_rating > 0) {
        parts.push_back(max_rating > 0 ? fmt::format("ratings from {} to {}", min_rating, max_rating)
                                       : fmt::format("ratings from {}", min_rating));
    }
    if (!player.empty()) parts.push_back("the player " + quote(player));
    return join(parts, " and ");
}

}  // namespace chessrl
