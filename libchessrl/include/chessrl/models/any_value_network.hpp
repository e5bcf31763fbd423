#pragma once

#include <chessrl/models/value_cnn.hpp>
#include <chessrl/models/value_network.hpp>

namespace chessrl {

/// A network that gives only a value, whether it reads planes or piece-squares.
class AnyValueNetwork {
public:
    /// Positions in the network's own encoding. `clear` keeps the memory.
    struct Boards {
        PiecePlaneBatch planes;
        SparseBatch pieces;

        void clear() {
            planes.clear();
            pieces.clear();
        }
    };

    /// The encodings of one game, of which each network uses one.
    struct Encodings {
        template <Game G>
        static Encodings of() {
            return {PiecePlanes::of<G>(), PieceSquares::of<G>()};
        }

        PiecePlanes planes;
        PieceSquares pieces;
    };

    explicit AnyValueNetwork(ValueCnn network) : cnn_(std::make_shared<ValueCnn>(std::move(network))) {}
    explicit AnyValueNetwork(std::shared_ptr<const ValueNetwork> network) : sparse_(std::move(network)) {}
    AnyValueNetwork(const Encodings& encodings, const Model& model, Backend& backend = cpu_backend());

    /// `mirrored` flips the board from left to right, where the game has that symmetry.
    template <Game G>
    void add(const typename G::Position& position, bool mirrored, Boards& boards) const {
        if (cnn_) return PiecePlanes::add<G>(position, mirrored, boards.planes);
        const std::size_t first = boards.pieces.columns.size();
        sparse_->add_board<G>(position, boards.pieces);
        if (!mirrored) return;
        for (std::uint32_t& feature : std::span(boards.pieces.columns).subspan(first))
            feature = feature / G::squares * G::squares + G::mirror(static_cast<int>(feature % G::squares));
    }

    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return cnn_ ? cnn_->parameters() : sparse_->parameters(); }
    [[nodiscard]] Model model(const Parameters& weights) const {
        return cnn_ ? cnn_->model(weights) : sparse_->model(weights);
    }
    void check_playable(const Parameters& weights) const {
        if (sparse_) sparse_->check_playable(weights);
    }
    /// The movers' logits [positions, 1], from the parameters that `graph` was reset to.
    Var forward(GradGraph& graph, const Boards& boards) const {
        return cnn_ ? cnn_->forward(graph, boards.planes) : sparse_->forward(graph, boards.pieces);
    }

private:
    /// Exactly one is set.
    std::shared_ptr<const ValueCnn> cnn_;
    std::shared_ptr<const ValueNetwork> sparse_;
};

}  // namespace chessrl
