#include <chessrl/models/any_value_network.hpp>

namespace chessrl {

AnyValueNetwork::AnyValueNetwork(const Encodings& encodings, const Model& model, Backend& backend) {
    if (model.architecture == ValueCnn::architecture) {
        cnn_ = std::make_shared<ValueCnn>(encodings.planes, model, backend);
    } else {
        sparse_ = load_value_network(model, encodings.pieces, backend);
    }
}

}  // namespace chessrl
