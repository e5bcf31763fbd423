#include <chessrl/chessrl.hpp>

#include "support.hpp"

namespace chessrl::python {

namespace {

/// A method of the game as one of the value that holds it.
template <class Value, class... Arguments>
auto method(Value (GameInProgress::*member)(Arguments...)) {
    return [member](AnyGame& game, Arguments... arguments) { return ((*game).*member)(arguments...); };
}

template <class Value, class... Arguments>
auto method(Value (GameInProgress::*member)(Arguments...) const) {
    return [member](AnyGame& game, Arguments... arguments) { return ((*game).*member)(arguments...); };
}

}  // namespace

AnyPositions positions_of(std::string_view game, const py::list& boards) {
    AnyPositions positions(game, boards.size());
    py::detail::make_caster<AnyGame> caster;  // `cast` would look up the type again for each board
    for (const py::handle board : boards) {
        if (!caster.load(board, false)) fail("this needs chessrl boards");
        positions.add(static_cast<AnyGame&>(caster));
    }
    return positions;
}

void bind_boards(py::module_& module) {
    py::class_<AnyGame>(module, "Game")
        .def(py::init<std::string_view, std::optional<std::string>, bool>())
        .def("copy", [](const AnyGame& game) { return game; })
        .def("play", method(&GameInProgress::play))
        .def("undo", method(&GameInProgress::undo))
        .def("name", method(&GameInProgress::name))
        .def("shuffled", method(&GameInProgress::shuffled))
        .def("start", method(&GameInProgress::start))
        .def("position", method(&GameInProgress::position))
        .def("moves", method(&GameInProgress::moves))
        .def("legal_moves", method(&GameInProgress::legal_moves))
        .def("legal_actions",
             [](const AnyGame& game, bool white_view, std::string_view space) {
                 return game->legal_actions({space, game->name()}, white_view ? white : game->side_to_move());
             })
        .def("hash", method(&GameInProgress::hash))
        .def("record_move", method(&GameInProgress::record_move))
        .def("diagram", [](const AnyGame& game) { return game->diagram(white); })
        .def("record", [](const AnyGame& game) { return game->record({.outcome = game->outcome()}); })
        .def("white_moves", [](const AnyGame& game) { return game->side_to_move() == white; })
        .def("outcome",
             [](const AnyGame& game) {
                 const Outcome outcome = game->outcome();
                 return py::make_tuple(result_token(outcome.result), outcome.reason);
             })
        .def("pieces", [](const AnyGame& game) {
            py::list pieces;
            for (const Placed piece : game->pieces())
                pieces.append(py::make_tuple(piece.color == white, piece.kind, piece.square));
            return pieces;
        });

    module.def("action_count", [](std::string_view game, std::string_view space) {
        return with_built_in_game(game, [&]<class G>(G) { return ActionSpace(space, game).size<G>(); });
    });
    // The board's ranks and files, the most pieces on it, and the rank and file of each square.
    module.def("geometry", [](std::string_view game) {
        const BoardGeometry& board = for_game<GameEncodings>(game).pieces.board();
        std::vector<std::pair<int, int>> cells;
        for (const int cell : board.cells) cells.emplace_back(cell / board.row(), cell % board.row());
        return std::tuple(board.ranks, board.files, board.max_pieces, cells);
    });
    module.def("tuples", [](std::string_view game) {
        const Tuples& tuples = for_game<GameEncodings>(game).pieces.tuples();
        return std::pair(tuples.starts(), tuples.digits());
    });
    module.def("encode", [](std::string_view game, std::string_view name, const py::list& boards) {
        const DenseEncoding encoding(game, name);
        const AnyPositions positions = positions_of(game, boards);
        Array<float> inputs = rows_of<float>(positions.size(), encoding.shape());
        released([&, out = span_of(inputs)] { encoding.write(positions, out); });
        return inputs;
    });
}

}  // namespace chessrl::python
