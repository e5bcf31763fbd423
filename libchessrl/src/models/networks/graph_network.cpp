#include "models/networks/graph_network.hpp"

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/models/networks/detail/layer_graph.hpp>

#include <numeric>

namespace chessrl {

/// One run of the layers on a batch. Each op is its own statement, since the order of the ops fixes the order in which
/// their gradients add up, and the order in which a compiler evaluates arguments is its own choice.
class GraphNetwork::Pass {
public:
    Pass(const GraphNetwork& network, GradGraph& graph, const InputBatch& batch, const HeadRequest& request,
         std::vector<Var>& outputs)
        : network_(network),
          encoding_(network.encoding()),
          graph_(graph),
          batch_(batch),
          request_(request),
          outputs_(outputs) {}

    Heads run() {
        const std::vector<LayerDescription>& layers = network_.description_.layers;
        if (outputs_.size() < layers.size()) outputs_.resize(layers.size());
        if (!encoding_.is_sparse())
            planes_ = plane_input(graph_, batch_.planes, encoding_.inputs, encoding_.ranks, encoding_.files);
        Heads heads;
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const LayerDescription& layer = layers[index];
            node_ = &network_.nodes_[index];
            if (!request_.policy && !node_->feeds_value) continue;
            if (node_->is_per_move && batch_.from.empty()) continue;
            if (layer.is_policy()) {
                heads.policy = policy(layer);
            } else if (layer.is_head()) {
                heads.value = value(layer);
            } else {
                outputs_[index] = apply(layer, index);
            }
        }
        return heads;
    }

private:
    using Type = LayerDescription::Type;

    [[nodiscard]] const Var& output_of(std::size_t source) const {
        return source == LayerDescription::position ? planes_ : outputs_[source];
    }
    Var weight(std::size_t index) { return graph_.parameter(node_->weights[index]); }
    static Var activated(const Var& x, Activation activation) {
        return activation == Activation::identity ? x : activate(x, activation);
    }

    Var apply(const LayerDescription& layer, std::size_t index) {
        const Var& x = output_of(layer.inputs[0]);
        switch (layer.type) {
            case Type::sparse:
                return sparse(layer, index);
            case Type::dense:
                return fully_connected(layer, x);
            case Type::conv:
                return convolution(layer, x);
            case Type::slice:
                return slice(x, layer.first, layer.outputs);
            case Type::pool:
                return average_pool(x);
            case Type::squeeze_excite:
                return squeeze_excite(x);
            case Type::batch_norm:
            case Type::layer_norm:
                return activated(normalisation(layer, x), layer.activation);
            case Type::relations:
                return RelationInputs(graph_, encoding_, batch_.sparse, {})
                    .logits(node_->weights[0], node_->weights[1]);
            case Type::related:
                return related_units(layer);
            case Type::patterns:
                return RelationInputs(graph_, encoding_, batch_.sparse, {.pattern_logits = true})
                    .pattern_logits(weight(0));
            case Type::tuples:
                return tuple_logits(encoding_, batch_.sparse, weight(0));
            case Type::moves:
                if (batch_.move_facts.rows() != batch_.from.size()) fail("the batch lacks the facts of its moves");
                return affine(sparse_input(graph_, batch_.move_facts, node_->weights[0].shape[0]), layer.activation);
            default:
                return activated(joined(layer), layer.activation);
        }
    }

    /// A layer with the weight and the bias that start at this index among the node's.
    Var affine(const auto& x, Activation activation, bool has_bias = true, std::size_t first = 0) {
        const Var w = weight(first);
        return has_bias ? dense(x, w, weight(first + 1), activation) : activated(matmul(x, w), activation);
    }

    Var sparse(const LayerDescription& layer, std::size_t index) {
        const Shape shape{batch_.size(), node_->shape[0]};
        if (index == 0 && !batch_.first_sums.empty())
            return activated(graph_.constant(batch_.first_sums, shape), layer.activation);
        const SparseBatch& rows = layer.king_buckets.empty() ? batch_.sparse : layer.king_buckets.apply(batch_.sparse);
        const Var y = affine(sparse_input(graph_, rows, node_->weights[0].shape[0]), layer.activation, layer.bias);
        return encoding_.views == 1 ? y : reshape(y, shape);
    }

    Var related_units(const LayerDescription& layer) {
        const RelationInputs relations(graph_, encoding_, batch_.sparse, {.unit_sums = true});
        const Var w = weight(0);
        return activated(relations.unit_sums(w, weight(1)), layer.activation);
    }

    Var fully_connected(const LayerDescription& layer, const Var& x) {
        if (x.shape.rank() != 2) return fully_connected(layer, reshape(x, {batch_.size(), node_->weights[0].shape[0]}));
        if (layer.buckets == 1) return affine(x, layer.activation, layer.bias);
        const Var all = affine(x, layer.activation, layer.bias);
        return select_bucket(all, layer.buckets, output_buckets(encoding_, batch_.sparse, layer.buckets));
    }

    /// Passes on the moments of a batch normalisation, if they are wanted.
    Var output_with_moments(const Normalised& normalised) {
        if (request_.moments != nullptr && node_->moments) {
            graph_.backend().copy(request_.moments->data() + node_->moments->offset, normalised.moments.value,
                                  normalised.moments.size() * sizeof(float));
        }
        return normalised.output;
    }

    Var convolution(const LayerDescription& layer, const Var& x) {
        const Var w = weight(0);
        Epilogue epilogue{.bias = weight(1), .relu = layer.activation == Activation::relu, .may_stay_packed = true};
        if (layer.residual) epilogue.residual = output_of(*layer.residual);
        Var y;
        if (layer.normalised && !network_.is_folded_) {
            y = output_with_moments(convolve_normalised(x, w, weight(2), epilogue));
        } else {
            y = convolve(x, w, epilogue);
        }
        return epilogue.relu ? y : activated(y, layer.activation);
    }

    Var normalisation(const LayerDescription& layer, const Var& x) {
        const Var bias = weight(0);
        const Var scale = weight(1);
        if (layer.type == Type::layer_norm) return layer_norm(x, scale, bias);
        return network_.is_folded_ ? x * scale + bias : output_with_moments(batch_norm(x, scale, {.bias = bias}));
    }

    /// Squeeze-and-excitation (Hu, Shen and Sun): each channel is scaled by a gate that sees the whole board.
    Var squeeze_excite(const Var& x) {
        const Var squeezed = affine(average_pool(x), Activation::relu);
        const Var gates = affine(squeezed, Activation::sigmoid, true, 2);
        return x * reshape(gates, {x.shape[0], 1, 1, x.shape[3]});
    }

    /// An input of a layer that joins several. Beside vectors for each move, a position's is repeated for its moves.
    Var joined_input(std::size_t source) {
        if (!node_->is_per_move || network_.nodes_[source].is_per_move) return output_of(source);
        thread_local SparseBatch positions;
        positions.clear();
        for (std::uint32_t position = 0; position < batch_.size(); ++position)
            positions.columns.resize(batch_.offsets[position + 1], position);
        positions.offsets.resize(positions.columns.size() + 1);
        std::iota(positions.offsets.begin(), positions.offsets.end(), 0);
        return matmul(sparse_input(graph_, positions, batch_.size()), output_of(source));
    }

    Var joined(const LayerDescription& layer) {
        Var y = joined_input(layer.inputs[0]);
        if (layer.type == Type::add && layer.inputs.size() == 1) return layer.factors[0] * y;
        for (std::size_t i = 1; i < layer.inputs.size(); ++i) {
            const Var next = joined_input(layer.inputs[i]);
            if (layer.type == Type::add) {
                y = combine(i == 1 ? layer.factors[0] : 1, y, layer.factors[i], next);
            } else {
                y = layer.type == Type::concat ? concat(y, next) : y * next;
            }
        }
        return y;
    }

    Var value(const LayerDescription& layer) {
        Var x = reshape(output_of(layer.inputs[0]), {batch_.size()});
        if (request_.value == ValueForm::reward) {
            x = activate(layer.tanh_form ? x : 0.5F * x, Activation::tanh);
        } else if (layer.tanh_form) {
            x = 2 * x;
        }
        return encoding_.view == View::mover ? x : x * graph_.constant(batch_.signs, x.shape);
    }

    Var policy(const LayerDescription& layer) {
        if (batch_.from.empty()) return graph_.constant({}, {0});
        const Var logits =
            layer.type == Type::cell_policy ? cell_logits(output_of(layer.inputs[0])) : square_logits(layer);
        const Var shares = graph_.constant(batch_.log_shares, logits.shape);
        return log_softmax(combine(1 / request_.temperature, logits, 1, shares), batch_.offsets);
    }

    Var square_logits(const LayerDescription& layer) {
        const Var of_starts = gather(output_of(layer.inputs[0]), batch_.from);
        const Var of_squares = of_starts + gather(output_of(layer.inputs[1]), batch_.to);
        return layer.inputs.size() == 2 ? of_squares
                                        : of_squares + reshape(output_of(layer.inputs[2]), of_squares.shape);
    }

    Var cell_logits(const Var& x) {
        const auto vectors = [&](std::size_t first) {
            const Var w = weight(first);
            return convolve(x, w, {.bias = weight(first + 1)});
        };
        const Var ends = vectors(2);
        const Var by_start = pair_products(vectors(0), batch_.from, ends, batch_.to);
        return by_start + pair_products(weight(4), batch_.kinds, ends, batch_.to);
    }

    const GraphNetwork& network_;
    const Encoding& encoding_;
    GradGraph& graph_;
    const InputBatch& batch_;
    const HeadRequest& request_;
    std::vector<Var>& outputs_;
    Var planes_;
    /// The layer that is being run.
    const Node* node_ = nullptr;
};

Heads GraphNetwork::forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const {
    check_request(request);
    if (request.moments != nullptr && request.moments->size() != statistics_.values().size())
        fail("the moments must have the statistics' layout");
    thread_local std::vector<Var> outputs;
    return Pass(*this, graph, batch, request, outputs).run();
}

std::unique_ptr<Network> GraphNetwork::folded() const {
    if (is_folded_ || statistics_.entries().empty()) return nullptr;
    auto plain = std::make_unique<GraphNetwork>(*this);
    plain->is_folded_ = true;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        const Node& node = nodes_[index];
        if (!node.moments) continue;
        // A convolution takes the factors into its weights, and a normalisation on its own into its scale.
        const bool is_convolution = description_.layers[index].type == LayerDescription::Type::conv;
        const Parameter& scale = node.weights.back();
        const Parameter& bias = node.weights[is_convolution ? 1 : 0];
        std::vector<float> weights =
            is_convolution ? parameters_.get(node.weights[0]) : std::vector(scale.shape.size(), 1.0F);
        std::vector<float> biases = parameters_.get(bias);
        fold_normalisation(weights, biases, parameters_.get(scale), statistics_.get(*node.moments));
        plain->parameters_.set(is_convolution ? node.weights[0] : scale, weights);
        plain->parameters_.set(bias, biases);
    }
    return plain;
}

void GraphNetwork::store(const Parameters& weights, Model& model) const {
    if (is_folded_) fail("a folded network is only for play, and has no model");
    model.add(weights);
    if (!stored_description_.empty()) model.file.metadata[std::string(name)] = stored_description_;
}

bool is_layer_graph(std::string_view text) { return text.find('{') != std::string_view::npos; }

std::unique_ptr<Network> make_graph_network(const GameEncodings& game, std::string_view description, Random random,
                                            Backend& backend) {
    return std::make_unique<GraphNetwork>(GraphNetwork::name, game, compact_layer_graph(description), nullptr, random,
                                          backend);
}

Architecture graph_architecture() {
    static constexpr auto description_of = [](const Model& model) {
        return model.file.text(std::string(GraphNetwork::name));
    };
    return {.name = std::string(GraphNetwork::name),
            .load =
                [](const GameEncodings& game, const Model& model, Backend& backend) {
                    return std::make_unique<GraphNetwork>(GraphNetwork::name, game, description_of(model), &model,
                                                          Random(), backend);
                },
            .has_policy = [](const Model& model) { return GraphDescription(description_of(model)).has_policy(); },
            .design = [](const Model& model) { return NetworkDesign{description_of(model)}; }};
}

Architecture graph_family(const std::string& name,
                          const std::function<std::string(const GameEncodings&, const NetworkDesign&)>& describe,
                          const std::function<NetworkDesign(const Model&)>& design, bool has_policy) {
    return {.name = name,
            .load =
                [=](const GameEncodings& game, const Model& model, Backend& backend) {
                    return std::make_unique<GraphNetwork>(name, game, describe(game, design(model)), &model, Random(),
                                                          backend);
                },
            .make =
                [=](const GameEncodings& game, const NetworkDesign& wanted, Random random, Backend& backend) {
                    return std::make_unique<GraphNetwork>(name, game, describe(game, wanted), nullptr, random, backend);
                },
            .has_policy = [=](const Model& /*model*/) { return has_policy; },
            .design = design};
}

}  // namespace chessrl
