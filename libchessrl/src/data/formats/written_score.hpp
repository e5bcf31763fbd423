#pragma once

#include <chessrl/data/detail/views.hpp>

// How columns and comments spell a score.

namespace chessrl {

/// A number such as `185` or `-1.85`, or a mate such as `#-3`, `#+1`, `+M5` or `M2`. Its reader knows the units.
struct WrittenScore {
    enum class Kind : std::uint8_t {
        whole,
        decimal,
        /// With `#`, which always counts moves.
        mate_in_moves,
        /// With `M`, which counts moves in some programs and plies in others.
        mate
    };

    Kind kind = Kind::whole;
    double size = 0;
    bool negative = false;

    static std::optional<WrittenScore> parse(std::string_view text);

    [[nodiscard]] bool is_mate() const { return kind == Kind::mate_in_moves || kind == Kind::mate; }
    /// The same score for the side to move, if it was written with this view.
    [[nodiscard]] WrittenScore for_mover(LabelView view, Color mover) const {
        return {kind, size, negative != (view == LabelView::white && mover == black)};
    }
    /// The mover mates in an odd number of plies, and is mated in an even number.
    [[nodiscard]] bool can_count_plies() const;

    struct Units {
        /// Whether a number counts pawns, and not centipawns.
        bool pawns = false;
        /// Whether a mate with `M` counts plies, and not moves.
        bool plies = false;
    };
    /// As a `ScoredPosition` has it, if this is for the mover.
    [[nodiscard]] std::int16_t value(Units units) const;
};

}  // namespace chessrl
