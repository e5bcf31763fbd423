#pragma once

#include <chessrl/models/board_state.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/models/policy.hpp>

namespace chessrl {

/// Two ReLU layers on a board's state, then a from-square head, a to-square head and a tanh value head.
class ActorCritic {
public:
    static constexpr std::string_view architecture = "actor-critic";
    static constexpr std::size_t max_hidden = 4096;
    using Batch = PolicyBatch;

    struct Heads {
        /// [positions, squares] each.
        Var from;
        Var to;
        /// [positions, 1], for the side that the board is seen from.
        Var value;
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
    PolicyOutput forward(GradGraph& graph, const PolicyBatch& batch, float temperature = 1) const;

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

}  // namespace chessrl
