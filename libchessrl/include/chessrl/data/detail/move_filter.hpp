#pragma once

#include <chessrl/games/detail/record_reader.hpp>

namespace chessrl {

/// Chooses among the moves of recorded games by who played them. `data`, `score` and `supervised` share it.
struct MoveFilter {
    /// Both players' ratings must lie in this band, ends included. Zero leaves an end open. With either end set, a
    /// game with an unrated player is left out.
    int min_rating = 0;
    int max_rating = 0;
    /// If not empty, only the moves of the player with this name, in any letter case.
    std::string player{};

    [[nodiscard]] bool keeps_all() const { return min_rating == 0 && max_rating == 0 && player.empty(); }
    /// Whether White's moves in this game are kept, and whether Black's are.
    [[nodiscard]] std::array<bool, 2> sides(const RawRecord& record) const;
    /// Throws if the band is empty.
    void validate() const;
    /// For a message, such as "ratings from 1400 to 1599 and the player 'Tal'".
    [[nodiscard]] std::string description() const;
};

}  // namespace chessrl
