#include <chessrl/core/text.hpp>
#include <chessrl/models/nnue.hpp>
#include <chessrl/models/sparse_network.hpp>

namespace chessrl {

std::unique_ptr<ValueNetwork> load_value_network(const Model& model, const PieceSquares& encoding, Backend& backend) {
    if (model.architecture == Nnue::architecture) return std::make_unique<Nnue>(encoding, model, backend);
    if (model.architecture == SparseNetwork::architecture)
        return std::make_unique<SparseNetwork>(encoding, model, backend);
    fail("the model's architecture {} is not a value network on piece-squares", quote(model.architecture));
}

}  // namespace chessrl
