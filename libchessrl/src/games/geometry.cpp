#include <chessrl/games/detail/geometry.hpp>

#include <numeric>

#include "core/json.hpp"

namespace chessrl {

std::string BoardGeometry::to_json() const {
    return Json{{"files", files}, {"ranks", ranks},           {"piece_kinds", piece_kinds}, {"max_pieces", max_pieces},
                {"cells", cells}, {"black_view", black_view}, {"symmetries", symmetries}}
        .dump();
}

BoardGeometry BoardGeometry::parse(std::string_view game, std::string_view json) try {
    const Json fields = parse_json(json);
    BoardGeometry board{std::string(game), fields.at("files"), fields.at("ranks"), fields.at("piece_kinds"),
                        fields.at("max_pieces")};
    fields.at("cells").get_to(board.cells);
    fields.at("black_view").get_to(board.black_view);
    fields.at("symmetries").get_to(board.symmetries);
    board.check();
    return board;
} catch (const Json::exception& error) {
    fail("the board of {} is damaged: {}", one_line(game), error.what());
}

void BoardGeometry::check() const {
    const auto within = [](std::ptrdiff_t number, int most) { return number >= 1 && number <= most; };
    if (!within(files, max_board_side) || !within(ranks, max_board_side) || !within(piece_kinds, max_piece_kinds) ||
        !within(std::ssize(cells), max_squares) || !within(max_pieces, squares()) ||
        !within(std::ssize(symmetries), max_symmetries))
        fail("a size of the board is out of range");
    for (const int cell : cells) {
        if (cell < off_board || cell >= ranks * row() || cell % row() >= files) fail("a square lies outside the board");
    }

    BySquare identity(cells.size());
    std::iota(identity.begin(), identity.end(), 0);
    const auto check_map = [&](const BySquare& map) {
        if (!std::ranges::is_permutation(map, identity))
            fail("a view or a symmetry must take each square to a square of its own");
        for (const int square : identity) {
            if ((cells[square] == off_board) != (cells[map[square]] == off_board))
                fail("a view or a symmetry must keep the squares of the board on the board");
        }
    };
    check_map(black_view);
    std::ranges::for_each(symmetries, check_map);
    if (symmetries[0] != identity) fail("the first symmetry must leave every square as it is");
    for (const BySquare& first : symmetries) {
        for (const BySquare& second : symmetries) {
            BySquare both;
            for (const int square : first) both.push_back(second[square]);
            if (std::ranges::count(symmetries, both) != 1)
                fail("the symmetries must form a group: any two in turn must give exactly one of them");
        }
    }
}

}  // namespace chessrl
