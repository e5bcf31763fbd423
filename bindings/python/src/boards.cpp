#include <chessrl/games/record.hpp>
#include <chessrl/models/dense_encoding.hpp>

#include "support.hpp"

namespace chessrl::python {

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
        .def("play", &AnyGame::play)
        .def("undo", &AnyGame::undo)
        .def("name", &AnyGame::name)
        .def("shuffled", &AnyGame::shuffled)
        .def("start", &AnyGame::start)
        .def("position", &AnyGame::position)
        .def("moves", &AnyGame::moves)
        .def("legal_moves", &AnyGame::legal_moves)
        .def("legal_actions",
             [](const AnyGame& game, bool white_view) {
                 return game.legal_actions(white_view ? white : game.side_to_move());
             })
        .def("record_move", &AnyGame::record_move)
        .def("diagram", &AnyGame::diagram)
        .def("record", &AnyGame::record)
        .def("white_moves", [](const AnyGame& game) { return game.side_to_move() == white; })
        .def("outcome",
             [](const AnyGame& game) {
                 const Outcome outcome = game.outcome();
                 return py::make_tuple(result_token(outcome.result), outcome.reason);
             })
        .def("pieces", [](const AnyGame& game) {
            py::list pieces;
            for (const Placed piece : game.pieces())
                pieces.append(py::make_tuple(piece.color == white, piece.kind, piece.square, game.cell(piece.square)));
            return pieces;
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
