#pragma once

#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/game.hpp>

namespace chessrl {

/// A numbering of a game's moves, for networks outside the library. Squares are as the viewer sees them.
class ActionSpace {
public:
    /// `from-to`: a move is from * squares + to. Moves with the same two squares share an action.
    ActionSpace() = default;
    /// Or `underpromotions`, which in chess adds 144 actions for promotions to a knight, a bishop and a rook, or
    /// `columns`, which in Connect Four is the column from 0. Throws if the game has no space of this name.
    ActionSpace(std::string_view name, std::string_view game) {
        if (name == "underpromotions" && game == "chess") {
            kind_ = Kind::underpromotions;
        } else if (name == "columns" && game == "connect-four") {
            kind_ = Kind::columns;
        } else if (name != "from-to") {
            fail(
                "the action space must be from-to, or underpromotions in chess, or columns in connect-four; not {} in "
                "{}",
                quote(name), game);
        }
    }

    template <Game G>
    [[nodiscard]] std::size_t size() const {
        if (kind_ == Kind::columns) return G::files;
        return G::squares * G::squares + (kind_ == Kind::underpromotions ? 3 * 2 * 8 * 3 : 0);
    }

    template <Game G>
    [[nodiscard]] int action(typename G::Move move, Color viewer) const {
        const int from = G::view(viewer, G::from(move));
        const int to = G::view(viewer, G::to(move));
        if (kind_ == Kind::columns) return to % G::files;
        if (kind_ == Kind::from_to || G::move_variant(move) == 0) return from * G::squares + to;
        const int piece_and_rank = 2 * (G::move_variant(move) - 1) + (to < from ? 1 : 0);
        const int direction = to % 8 - from % 8 + 1;
        return G::squares * G::squares + (piece_and_rank * 8 + from % 8) * 3 + direction;
    }

private:
    enum class Kind : std::uint8_t { from_to, underpromotions, columns };

    Kind kind_ = Kind::from_to;
};

}  // namespace chessrl
