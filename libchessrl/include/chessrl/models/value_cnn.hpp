#pragma once

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/games/chess/position.hpp>
#include <chessrl/models/model.hpp>

namespace chessrl {

/// White's and Black's rooks that may castle. Other games have no such planes.
inline std::array<std::uint64_t, 2> castling_planes(const chess::Position& position) {
    return {position.castling_rooks() & position.pieces(white), position.castling_rooks() & position.pieces(black)};
}
std::array<std::uint64_t, 0> castling_planes(const auto& /*position*/) { return {}; }

/// Boards for a `ValueCnn`. `clear` keeps the memory.
struct PiecePlaneBatch {
    std::vector<Plane> planes;
    /// For each board, 1 if White is to move, and else -1.
    std::vector<float> signs;

    void clear() {
        planes.clear();
        signs.clear();
    }
};

/// The encoding from White's side with planes for White's pieces, Black's, the turn and castling: 15 for chess.
struct PiecePlanes {
    static constexpr std::string_view name = "piece-planes";

    template <Game G>
    static PiecePlanes of() {
        return {G::name, 2 * G::piece_kinds + 1 + castling_planes(G::start()).size()};
    }

    /// With `mirrored`, every plane is flipped from left to right, so a castling right stays on its rook.
    template <Game G>
    static void add(const typename G::Position& position, bool mirrored, PiecePlaneBatch& batch) {
        const auto cell = [&](int square) {
            return std::uint64_t{1} << G::cell(mirrored ? G::mirror(square) : square);
        };
        const std::size_t first = batch.planes.size();
        batch.planes.resize(first + 2 * G::piece_kinds);
        G::for_each_piece(position, [&](Placed piece) {
            batch.planes[first + piece.color * G::piece_kinds + piece.kind].cells |= cell(piece.square);
        });
        const bool white_moves = G::side_to_move(position) == white;
        batch.planes.push_back({white_moves ? ~std::uint64_t{0} : 0});
        batch.signs.push_back(white_moves ? 1 : -1);
        for (const std::uint64_t rooks : castling_planes(position)) {
            Plane& plane = batch.planes.emplace_back();
            for (const int square : SetBits(rooks)) plane.cells |= cell(square);
        }
    }

    std::string_view game;
    std::size_t channels;
};

/// 3 x 3 convolutions with ReLUs, average pooling, and one hidden layer, for the logit of White's chance to win.
class ValueCnn {
public:
    static constexpr std::string_view architecture = "value-cnn";
    static constexpr int max_width = 1024;

    /// Random weights. `channels` are the outputs of each convolution.
    ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Random random,
             Backend& backend = cpu_backend());
    ValueCnn(const PiecePlanes& encoding, const Model& model, Backend& backend = cpu_backend());

    /// These throw unless the model is such a network.
    static std::vector<int> channels_of(const Model& model);
    static int hidden_of(const Model& model);

    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return parameters_; }
    [[nodiscard]] Model model(const Parameters& parameters) const;
    /// The movers' logits [boards, 1], from the parameters that `graph` was reset to.
    Var forward(GradGraph& graph, const PiecePlaneBatch& batch) const;

private:
    struct Filter {
        Parameter weight;
        Parameter bias;
    };

    ValueCnn(const PiecePlanes& encoding, std::span<const int> channels, int hidden, Backend& backend);
    std::vector<Filter> add_filters(std::span<const int> channels);

    PiecePlanes encoding_;
    Parameters parameters_;
    std::vector<Filter> filters_;
    Layer hidden_;
    Layer output_;
};

}  // namespace chessrl
