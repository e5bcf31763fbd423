#pragma once

#include <chessrl/games/detail/geometry.hpp>

namespace chessrl {

/// Small groups of squares, each with a table that has an entry for every way to fill it. Buro's Logistello and
/// Letouzey's Scan evaluate by such tables, and Lucas calls them n-tuples. Here they follow from the board's geometry
/// alone, by the rule in docs/model-file.md. They see only the game's first kind of piece, such as men or discs.
///
/// A tuple's index has a digit in base 3 for each of its squares: 1 for the viewer's piece and 2 for the other side's.
/// So it is a sum over the pieces, which a move updates just as it does a first layer's sums.
class Tuples {
public:
    /// A table has a weight in each entry for so many phases of the game at most.
    static constexpr int max_phases = 8;

    explicit Tuples(const BoardGeometry& board);

    [[nodiscard]] std::size_t size() const { return starts_.size(); }
    /// Of all tables together. Tuples that are images of each other under a symmetry share a table.
    [[nodiscard]] std::size_t entries() const { return entries_; }
    /// The first entry of each tuple's table.
    [[nodiscard]] const std::vector<std::uint32_t>& starts() const { return starts_; }
    /// [inputs of piece-squares, tuples]: what a piece adds to each index.
    [[nodiscard]] const std::vector<std::int16_t>& digits() const { return digits_; }

    /// The phases lie evenly from an empty board to one with `max_pieces`. A board lies between phase `first` and the
    /// next, which counts for `next_share` 256ths.
    struct Blend {
        std::size_t first;
        int next_share;
    };
    static constexpr Blend blend(std::size_t pieces, std::size_t max_pieces, std::size_t phases) {
        const std::size_t place = std::min(pieces, max_pieces) * (phases - 1) * 256 / max_pieces;
        const std::size_t first = std::min(place / 256, phases - 2);
        return {first, static_cast<int>(place - 256 * first)};
    }

private:
    std::size_t entries_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<std::int16_t> digits_;
};

}  // namespace chessrl
