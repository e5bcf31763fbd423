#pragma once

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/models/board_state.hpp>
#include <chessrl/models/model.hpp>

namespace chessrl {

/// Two ReLU layers on a board's state, then a from-square head, a to-square head and a tanh value head.
class ActorCritic {
public:
    static constexpr std::string_view architecture = "actor-critic";
    static constexpr std::size_t max_hidden = 4096;

    struct Heads {
        /// [positions, squares] each.
        Var from;
        Var to;
        /// [positions, 1], for the side that the board is seen from.
        Var value;
    };

    struct Output {
        /// [moves]: each position's legal moves sum to a probability of 1.
        Var log_probabilities;
        /// [positions], for the mover.
        Var values;
    };

    /// Random weights.
    ActorCritic(const BoardState& encoding, std::size_t hidden1, std::size_t hidden2, Random random,
                Backend& backend = cpu_backend());
    ActorCritic(const BoardState& encoding, const Model& model, Backend& backend = cpu_backend());

    /// The sizes of a model's hidden layers.
    static std::array<std::size_t, 2> hidden_sizes(const Model& model);

    [[nodiscard]] const BoardState& encoding() const { return encoding_; }
    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return parameters_; }
    [[nodiscard]] Model model(const Parameters& parameters) const;

    /// These two run on the parameters that `graph` was reset to.
    Heads heads(GradGraph& graph, const SparseBatch& boards) const;
    /// A move's score is the sum of its squares' log-probabilities, over the temperature. The heads' normalisers are
    /// the same for all moves and cancel, so their logits are added as they are.
    Output forward(GradGraph& graph, const PolicyBatch& batch, float temperature = 1) const;

private:
    ActorCritic(const BoardState& encoding, std::array<std::size_t, 2> hidden, Backend& backend);

    BoardState encoding_;
    Parameters parameters_;
    Layer hidden1_;
    Layer hidden2_;
    Layer from_;
    Layer to_;
    Layer value_;
};

/// An `ActorCritic`'s answers for a batch, on the host. It keeps its memory from call to call.
class PolicyInference {
public:
    explicit PolicyInference(Backend& backend = cpu_backend()) : graph_(backend) {}

    void run(const ActorCritic& network, const Parameters& parameters, const PolicyBatch& batch, float temperature = 1);

    /// For the mover.
    [[nodiscard]] float value(std::size_t position) const { return values_[position]; }
    [[nodiscard]] std::span<const float> probabilities(std::size_t position) const {
        return std::span(probabilities_).subspan(offsets_[position], offsets_[position + 1] - offsets_[position]);
    }
    /// The index of a move, drawn by its probability. The position must have one.
    std::size_t sample(std::size_t position, Random& random) const;

private:
    GradGraph graph_;
    std::vector<std::uint32_t> offsets_;
    std::vector<float> probabilities_;
    std::vector<float> values_;
};

}  // namespace chessrl
