// Gives each layer of a graph its shape and its tensors, and fills those from a model or with random weights.

#include <chessrl/core/detail/text.hpp>

#include <cmath>
#include <set>

#include "models/networks/graph_network.hpp"

namespace chessrl {
namespace {

Encoding encoding_of_graph(const GameEncodings& game, const GraphDescription& description) {
    Encoding encoding = game.named(description.encoding);
    if (description.views > 1 && !encoding.is_sparse()) fail("two views apply only to sparse inputs");
    encoding.views = description.views;
    encoding.describes_moves = description.reads_move_facts();
    return encoding;
}

/// A program that does not know a model's game can still ask for its values, and then only the model has the size.
MoveFacts::Size size_of_move_facts(const GameEncodings& game, const Model* model, const std::string& layer) {
    if (game.move_facts != nullptr) return game.move_facts();
    if (model == nullptr) fail("the rules of {} are not known here, so its moves have no facts", game.pieces.game());
    const Shape& stored = model->file.at(layer + ".weight").shape;
    return {1, stored.rank() == 2 ? static_cast<std::uint32_t>(stored[0]) : 0};
}

}  // namespace

/// It lists all the tensors before it allocates any, so that a description which is too large, or which does not fit
/// its model, is refused at once.
class GraphNetwork::Layout {
public:
    Layout(GraphNetwork& network, const GameEncodings& game, const Model* model)
        : network_(network), encoding_(network.encoding()), game_(game), model_(model) {
        std::vector<LayerDescription>& layers = network.description_.layers;
        for (; index_ < layers.size(); ++index_) {
            LayerDescription& layer = layers[index_];
            if (layer.outputs == LayerDescription::one_for_each_place)
                layer.outputs = static_cast<int>(encoding_.places);
            network.nodes_.emplace_back();
            network.nodes_.back().shape =
                in_context(network.description_.label(index_), [&] { return checked_shape(layer); });
        }
    }

    void allocate(Random random) {
        for (const Tensor& tensor : tensors_) {
            std::vector<float> values = model_ != nullptr ? model_->file.get<float>(tensor.name, tensor.shape)
                                                          : std::vector(tensor.shape.size(), tensor.start);
            Node& node = network_.nodes_[tensor.layer];
            Parameters& owner = tensor.is_moments ? network_.statistics_ : network_.parameters_;
            const Parameter parameter = owner.add(tensor.name, tensor.shape);
            if (tensor.is_moments) {
                node.moments = parameter;
                if (model_ == nullptr) std::fill_n(values.begin(), tensor.shape[1], 0.0F);  // the means
            } else {
                node.weights.push_back(parameter);
            }
            owner.set(parameter, values);
            if (model_ == nullptr && tensor.bound > 0) owner.randomise(parameter, tensor.bound, random);
        }
    }

private:
    using Type = LayerDescription::Type;

    struct Tensor {
        std::size_t layer;
        std::string name;
        Shape shape;
        /// New weights are drawn within this bound, or if it is 0 they all have the value `start`.
        float bound = 0;
        float start = 0;
        bool is_moments = false;
    };

    Tensor& add(std::string_view part, const Shape& shape) {
        std::string name = fmt::format("{}.{}", network_.description_.layers[index_].name, part);
        if (!names_.insert(name).second) fail("another layer has a tensor {} too", quote(name));
        count_ += shape.size();
        if (count_ > max_parameters) fail("the network has more than {} parameters", max_parameters);
        return tensors_.emplace_back(index_, std::move(name), shape);
    }

    /// Weights of variance gain^2 / `fan_in`. The usual gain is sqrt(2) before a ReLU (He et al.), and else 1.
    static float bound_for(const LayerDescription& layer, std::size_t fan_in) {
        const auto inputs = static_cast<float>(layer.fan_in > 0 ? layer.fan_in : fan_in);
        if (layer.gain >= 0) return static_cast<float>(layer.gain) * std::sqrt(3 / inputs);
        return std::sqrt((layer.activation == Activation::relu ? 6.0F : 3.0F) / inputs);
    }

    /// Adds `prefix`weight and `prefix`bias.
    void add_affine(const std::string& prefix, const Shape& weight, float bound, bool has_bias = true) {
        add(prefix + "weight", weight).bound = bound;
        if (has_bias) add(prefix + "bias", {weight.sizes().back()});
    }

    void add_normalisation(const LayerDescription& layer, std::size_t channels, bool by_batch) {
        add("scale", {channels}).start = static_cast<float>(layer.scale);
        if (!by_batch) return;
        Tensor& moments = add("moments", {2, channels});
        moments.start = 1;
        moments.is_moments = true;
    }

    [[nodiscard]] Shape shape_of(std::size_t source) const {
        if (source != LayerDescription::position) return network_.nodes_[source].shape;
        if (encoding_.is_sparse())
            fail(R"(the encoding {} is sparse, so only a layer of type "sparse" can read it)", encoding_.name());
        return {encoding_.ranks, encoding_.files, encoding_.inputs};
    }

    static std::size_t channels_of_board(const Shape& shape) {
        if (shape.rank() != 3) fail("it needs a board as its input, and gets a vector of {}", shape.size());
        return shape[2];
    }

    static Shape with_width(const Shape& shape, std::size_t width) {
        return shape.rank() == 3 ? Shape{shape[0], shape[1], width} : Shape{width};
    }

    void require_piece_squares(std::string_view what) const {
        if (encoding_.kind != Encoding::Kind::piece_squares) fail("{} need the encoding {}", what, PieceSquares::name);
    }

    Shape checked_shape(const LayerDescription& layer) {
        const bool reads_sparse = layer.reads_sparse_input();
        if (reads_sparse && (layer.inputs[0] != LayerDescription::position || !encoding_.is_sparse()))
            fail("it can read only the input of a sparse encoding, such as {}", PieceSquares::name);
        network_.nodes_[index_].is_per_move = checked_per_move(layer);
        Shape shape;
        if (layer.type == Type::moves) {
            shape = moves_shape(layer);
        } else if (reads_sparse) {
            shape = sparse_shape(layer);
        } else if (layer.is_head()) {
            add_head(layer, shape_of(layer.inputs[0]));
        } else {
            shape = inner_shape(layer, shape_of(layer.inputs[0]));
        }
        if (shape.rank() > 0 && shape.sizes().back() > max_width) fail("it is wider than {}", max_width);
        return shape;
    }

    [[nodiscard]] bool is_per_move(std::size_t source) const {
        return source != LayerDescription::position && network_.nodes_[source].is_per_move;
    }

    /// Whether the layer gives a vector for each move. Throws if it reads one and cannot.
    [[nodiscard]] bool checked_per_move(const LayerDescription& layer) const {
        if (layer.is_head()) {
            for (std::size_t i = 0; i < layer.inputs.size(); ++i) {
                if (is_per_move(layer.inputs[i]) != (i == 2))
                    fail("its input {} must be for each {}", i + 1, i == 2 ? "move" : "position");
            }
            return false;
        }
        if (std::ranges::none_of(layer.inputs, [&](std::size_t input) { return is_per_move(input); }))
            return layer.type == Type::moves;
        if (layer.type == Type::batch_norm || layer.buckets > 1)
            fail("batch normalisation and buckets do not apply to a vector for each move");
        return true;
    }

    Shape moves_shape(const LayerDescription& layer) {
        const MoveFacts::Size size = size_of_move_facts(game_, model_, layer.name);
        const std::size_t outputs = layer.outputs;
        add_affine("", {size.inputs, outputs}, bound_for(layer, size.facts));
        return {outputs};
    }

    Shape sparse_shape(const LayerDescription& layer) {
        if (layer.type == Type::tuples) {
            require_piece_squares("tuples");
            add("weight", {encoding_.pieces.tuples().entries(), static_cast<std::size_t>(layer.phases)});
            return {1};
        }
        if (layer.type != Type::sparse) {
            require_piece_squares("relations");
            const std::size_t count = 2 * encoding_.pieces.relations().size;
            if (count == 0) fail("{} has no relations", encoding_.pieces.game());
            if (layer.type == Type::related) {
                const Shape weight{2 * encoding_.pieces.relations().full_size, related_sets * layer.outputs};
                // A count is typically about 4, where other layers have inputs of about 1.
                add_affine("", weight, bound_for(layer, 16 * weight[0]));
                return {2 * weight[1] / related_sets};
            }
            if (layer.type == Type::patterns) {
                if (encoding_.pieces.relations().patterns == 0) fail("{} has no patterns", encoding_.pieces.game());
                add("weight", {encoding_.pieces.relations().patterns, 2});
                return {1};
            }
            add("early", {count, 1});
            add("late", {count, 1});
            return {1};
        }
        if (!layer.king_buckets.empty()) require_piece_squares("king buckets");
        layer.king_buckets.check_game(encoding_.pieces);
        const std::size_t outputs = layer.outputs;
        add_affine("", {layer.king_buckets.count() * encoding_.inputs, outputs},
                   bound_for(layer, encoding_.pieces.max_pieces()), layer.bias);
        return {encoding_.views * outputs};
    }

    Shape inner_shape(const LayerDescription& layer, const Shape& x) {
        const std::size_t outputs = layer.outputs;
        const std::size_t width = x.sizes().back();
        switch (layer.type) {
            case Type::dense:
                if (layer.buckets > 1) require_piece_squares("buckets");
                add_affine("", {x.size(), layer.buckets * outputs}, bound_for(layer, x.size()), layer.bias);
                return {outputs};
            case Type::conv:
                return conv_shape(layer, x);
            case Type::slice:
                if (layer.first + outputs > width)
                    fail("{} outputs from {} on do not fit an input of {}", outputs, layer.first, width);
                return with_width(x, outputs);
            case Type::pool:
                return {channels_of_board(x)};
            case Type::squeeze_excite:
                add_affine("squeeze.", {channels_of_board(x), outputs}, std::sqrt(6 / static_cast<float>(width)));
                add_affine("excite.", {outputs, width}, std::sqrt(3 / static_cast<float>(outputs)));
                return x;
            case Type::batch_norm:
            case Type::layer_norm:
                add("bias", {width});
                add_normalisation(layer, width, layer.type == Type::batch_norm);
                return x;
            default:
                return joined_shape(layer, x);
        }
    }

    Shape conv_shape(const LayerDescription& layer, const Shape& x) {
        const std::size_t side = layer.size;
        const Shape weight{side, side, channels_of_board(x), static_cast<std::size_t>(layer.outputs)};
        add_affine("", weight, bound_for(layer, side * side * weight[2]));
        if (layer.normalised) add_normalisation(layer, weight[3], true);
        const Shape shape = with_width(x, weight[3]);
        if (layer.residual && shape_of(*layer.residual) != shape)
            fail("its shape is {}, and it cannot add one of {}", shape.text(), shape_of(*layer.residual).text());
        return shape;
    }

    /// For the layers without weights that take one or more whole inputs.
    [[nodiscard]] Shape joined_shape(const LayerDescription& layer, const Shape& x) const {
        std::size_t total = 0;
        for (const std::size_t input : layer.inputs) {
            const Shape other = shape_of(input);
            total += other.sizes().back();
            if (other != (layer.type == Type::concat ? with_width(x, other.sizes().back()) : x))
                fail("its inputs have the shapes {} and {}, which do not fit", x.text(), other.text());
        }
        return layer.type == Type::concat ? with_width(x, total) : x;
    }

    void add_head(const LayerDescription& layer, const Shape& x) {
        if (layer.type == Type::cell_policy) {
            // These small gains let the policy start nearly even.
            const Shape weight{1, 1, channels_of_board(x), static_cast<std::size_t>(layer.outputs)};
            const float bound = std::sqrt(3 / static_cast<float>(weight[2]));
            add_affine("starts.", weight, 0.1F * bound);
            add_affine("ends.", weight, 0.4F * bound);
            add("kinds", {encoding_.move_kinds(), weight[3]});
            return;
        }
        for (const std::size_t input : layer.inputs) {
            const std::size_t wanted = layer.type == Type::value || is_per_move(input) ? 1 : encoding_.places;
            if (shape_of(input).size() != wanted)
                fail("it needs an input of size {}, and gets the shape {}", wanted, shape_of(input).text());
        }
    }

    GraphNetwork& network_;
    const Encoding& encoding_;
    const GameEncodings& game_;
    const Model* model_;
    std::size_t index_ = 0;
    std::vector<Tensor> tensors_;
    std::set<std::string> names_;
    std::size_t count_ = 0;
};

GraphNetwork::GraphNetwork(std::string_view architecture, const GameEncodings& game, GraphDescription description,
                           const Model* model, Random random, Backend& backend)
    : Network(architecture, encoding_of_graph(game, description), backend),
      description_(std::move(description)),
      has_policy_(description_.has_policy()) {
    Layout(*this, game, model).allocate(random);

    const std::vector<LayerDescription>& layers = description_.layers;
    for (std::size_t index = layers.size(); index-- > 0;) {
        const LayerDescription& layer = layers[index];
        if (layer.type == LayerDescription::Type::value) nodes_[index].feeds_value = true;
        std::vector<std::size_t> sources = layer.inputs;
        if (layer.residual) sources.push_back(*layer.residual);
        for (const std::size_t source : sources) {
            if (nodes_[index].feeds_value && source != LayerDescription::position) nodes_[source].feeds_value = true;
        }
    }

    const LayerDescription& first = layers[0];
    if (first.type == LayerDescription::Type::sparse && first.bias && first.king_buckets.empty() &&
        encoding().kind == Encoding::Kind::piece_squares)
        incremental_.emplace(nodes_[0].weights[0], nodes_[0].weights[1]);
}

}  // namespace chessrl
