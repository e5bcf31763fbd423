#include <chessrl/models/board_planes.hpp>
#include <chessrl/models/dense_encoding.hpp>
#include <chessrl/models/piece_planes.hpp>

namespace chessrl {
namespace {

CHESSRL_INLINE void set_cells(Plane plane, float* out) {
    if (plane.cells == ~std::uint64_t{0}) {
        std::fill_n(out, board_cells, plane.value);
    } else {
        for (const int cell : SetBits(plane.cells)) out[cell] = plane.value;
    }
}

/// Planes are mostly empty, so `set(position, out)` gets zeros and sets the cells that are not.
template <Game G>
auto plane_writer(std::size_t size, auto make_setter) {
    return [=](const AnyPositions& positions, float* first) {
        auto set = make_setter();
        isa::run([&] {
            for (float* out = first; const auto& position : positions.of<G>()) {
                std::memset(out, 0, size * sizeof(float));
                set(position, out);
                out += size;
            }
        });
    };
}

template <Game G>
auto board_planes_setter(const BoardPlanes& encoding) {
    return [&encoding, batch = PlaneBatch()](const typename G::Position& position, float* out) mutable {
        batch.clear();
        encoding.add<G>(position, {}, batch);
        for (std::size_t i = 0; i < batch.planes.size(); ++i) set_cells(batch.planes[i], out + i * board_cells);
    };
}

/// The planes of `PiecePlanes::add`. One loop over the pieces is quicker than one for each plane.
template <Game G>
auto piece_planes_setter() {
    return [](const typename G::Position& position, float* out) {
        G::for_each_piece(position, [&](Placed piece) {
            out[(piece.color * G::piece_kinds + piece.kind) * board_cells + G::cell(piece.square)] = 1;
        });
        out += 2 * G::piece_kinds * board_cells;
        if (G::side_to_move(position) == white) std::fill_n(out, board_cells, 1.0F);
        for (const std::uint64_t rooks : castling_planes(position)) set_cells({rooks}, out += board_cells);
    };
}

/// Writes the first `inputs` of a board state, which begins with its piece-squares.
template <Game G>
auto input_writer(BoardState encoding, std::size_t inputs) {
    return [encoding, inputs](const AnyPositions& positions, float* out) {
        PolicyBatch batch;
        for (const auto& position : positions.of<G>()) {
            batch.clear();
            encoding.add<G>(position, {}, batch);
            std::fill_n(out, inputs, 0.0F);
            batch.boards.scatter(0, {out, inputs});
            out += inputs;
        }
    };
}

}  // namespace

DenseEncoding::DenseEncoding(std::string_view game, std::string_view name) {
    if (name.ends_with("-white") || name == PiecePlanes::name) view_ = View::white;
    with_game(game, [&]<class G>(G) {
        const auto state = BoardState::of<G>(view_);
        const auto planes = BoardPlanes::of<G>(view_);
        if (name == PieceSquares::name || name == state.name()) {
            shape_ = {name == state.name() ? state.inputs : PieceSquares::of<G>().inputs()};
            write_ = input_writer<G>(state, shape_[0]);
        } else if (name == planes.name()) {
            shape_ = {planes.channels, board_side, board_side};
            write_ = plane_writer<G>(shape_.size(), [planes] { return board_planes_setter<G>(planes); });
        } else if (name == PiecePlanes::name) {
            shape_ = {PiecePlanes::of<G>().channels, board_side, board_side};
            write_ = plane_writer<G>(shape_.size(), [] { return piece_planes_setter<G>(); });
        } else {
            fail(
                "unknown encoding {}; the encodings are piece-squares, board-state, board-state-white, piece-planes, "
                "planes and planes-white",
                quote(name));
        }
    });
}

void DenseEncoding::write(const AnyPositions& positions, std::span<float> out) const {
    if (out.size() != positions.size() * shape_.size())
        fail("the array needs {} rows of {}", positions.size(), shape_.size());
    write_(positions, out.data());
}

}  // namespace chessrl
