#include <chessrl/models/board_planes.hpp>
#include <chessrl/models/dense_encoding.hpp>
#include <chessrl/models/value_cnn.hpp>

namespace chessrl {
namespace {

using RankVector [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = float;

/// A rank's cells as floats, by its eight bits.
alignas(32) constexpr auto rank_cells = [] {
    std::array<std::array<float, board_side>, 256> ranks{};
    for (std::size_t bits = 0; bits < ranks.size(); ++bits) {
        for (std::size_t file = 0; file < board_side; ++file) ranks[bits][file] = static_cast<float>(bits >> file & 1);
    }
    return ranks;
}();

/// Writes, for each position, the planes that `add(position, batch)` leaves in a batch.
template <Game G, class Batch>
auto plane_writer(auto add) {
    return [add](const AnyPositions& positions, float* first) {
        Batch batch;
        isa::run([&] {
            float* out = first;  // a local, which the stores cannot alias
            for (const auto& position : positions.of<G>()) {
                batch.clear();
                add(position, batch);
                for (const Plane plane : batch.planes) {
                    for (std::size_t rank = 0; rank < board_side; ++rank, out += board_side) {
                        const float* cells = rank_cells[plane.cells >> (8 * rank) & 255].data();
                        *reinterpret_cast<RankVector*>(out) = *reinterpret_cast<const RankVector*>(cells) * plane.value;
                    }
                }
            }
        });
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
            const SparseBatch& row = batch.boards;
            std::fill_n(out, inputs, 0.0F);
            for (std::size_t entry = 0; entry < row.columns.size(); ++entry) {
                if (row.columns[entry] < inputs) out[row.columns[entry]] = row.values.empty() ? 1 : row.values[entry];
            }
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
            write_ = plane_writer<G, PlaneBatch>(
                [planes](const auto& position, PlaneBatch& batch) { planes.template add<G>(position, {}, batch); });
        } else if (name == PiecePlanes::name) {
            shape_ = {PiecePlanes::of<G>().channels, board_side, board_side};
            write_ = plane_writer<G, PiecePlaneBatch>(
                [](const auto& position, PiecePlaneBatch& batch) { PiecePlanes::add<G>(position, false, batch); });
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
