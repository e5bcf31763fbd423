#pragma once

#include <chessrl/games/game.hpp>

#include <vector>

namespace chessrl {

/// A game's board and pieces as data, without its rules. That is all that a network needs to know of a game, so the
/// model of a user's game carries it.
struct BoardGeometry {
    /// For each square, another square or a cell.
    using BySquare = std::vector<int>;

    template <Game G>
    static BoardGeometry of() {
        BoardGeometry board{std::string(G::name), G::files, G::ranks, G::piece_kinds, G::max_pieces};
        board.symmetries.resize(G::symmetries);
        for (int square = 0; square < G::squares; ++square) {
            board.cells.push_back(checked_cell<G>(square));
            board.black_view.push_back(G::view(black, square));
            for (int index = 0; index < G::symmetries; ++index)
                board.symmetries[index].push_back(G::symmetric(index, square));
        }
        return board;
    }

    /// All but the game's name, as JSON, and back. Reading throws unless it passes `check`.
    [[nodiscard]] std::string to_json() const;
    static BoardGeometry parse(std::string_view game, std::string_view json);
    /// Throws if a size, a square or a cell is out of range, or the symmetries are no group.
    void check() const;

    [[nodiscard]] int squares() const { return static_cast<int>(cells.size()); }
    [[nodiscard]] int row() const { return cells_in_a_rank(files); }

    std::string game;
    int files = 0;
    int ranks = 0;
    int piece_kinds = 0;
    int max_pieces = 0;
    BySquare cells{};
    BySquare black_view{};
    std::vector<BySquare> symmetries{};
};

}  // namespace chessrl
