#pragma once

#include <chessrl/autodiff/ops.hpp>
#include <chessrl/models/detail/model.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

#include <optional>

namespace chessrl {

/// A search's score is this many times the logit of the mover's expected result.
inline constexpr int score_per_logit = 200;

/// The two scales on which a network can give the mover's value. A reward is tanh(logit / 2).
enum class ValueForm : std::uint8_t {
    /// The logit of the chance to win, with a draw as a half.
    logit,
    /// The expected reward, from -1 to 1.
    reward,
};

/// The heads that a caller wants from one pass. The layers that lead only to the others are not run.
struct HeadRequest {
    bool policy = false;
    ValueForm value = ValueForm::logit;
    /// Divides the policy's logits.
    float temperature = 1;
    /// If set, batch normalisations write the batch's moments here, in the layout of `Network::statistics`.
    Buffer* moments = nullptr;
};

struct Heads {
    /// [moves]: the log-probabilities of the batch's moves. Each position's probabilities add up to 1. It is an empty
    /// `Var` if it was not asked for.
    Var policy;
    /// [positions], for the mover.
    Var value;
};

/// The one thing that a learner trains: an encoding in, heads out, its parameters, and a model file.
///
/// A network never changes, so threads may share one. A learner trains a copy of its `parameters()`, resets a graph to
/// that copy, and calls `forward`. `make_network` and `load_network` in architectures.hpp make one.
class Network {
public:
    Network(const Network&) = default;
    Network(Network&&) = default;
    Network& operator=(const Network&) = default;
    Network& operator=(Network&&) = default;
    virtual ~Network() = default;

    [[nodiscard]] const std::string& architecture() const { return architecture_; }
    [[nodiscard]] const Encoding& encoding() const { return encoding_; }
    /// The weights that it was made or loaded with.
    [[nodiscard]] const Parameters& parameters() const { return parameters_; }
    /// The means and variances that its batch normalisations use in play. Most networks have none.
    [[nodiscard]] const Parameters& statistics() const { return statistics_; }
    [[nodiscard]] Backend& backend() const { return parameters_.values().backend(); }

    /// Every network has a value.
    [[nodiscard]] virtual bool has_policy() const { return false; }

    /// What its integers score for a logit of 1.
    [[nodiscard]] virtual int score_scale() const { return score_per_logit; }

    /// Runs a batch of at least one position, on the parameters that `graph` was reset to. Batch normalisations use the
    /// batch's own moments, unless the network is `folded`.
    virtual Heads forward(GradGraph& graph, const InputBatch& batch, const HeadRequest& request) const = 0;

    /// The model of this network, with other values for its parameters and statistics if they are given.
    [[nodiscard]] Model model() const { return model(parameters_); }
    [[nodiscard]] Model model(const Parameters& weights) const { return model(weights, statistics_); }
    [[nodiscard]] Model model(const Parameters& weights, const Parameters& statistics) const;

    /// The network for play, with its `statistics` folded into its weights. Null if it has none.
    [[nodiscard]] virtual std::unique_ptr<Network> folded() const { return nullptr; }

    /// Its layers as JSON, with every name, input and option spelled out, over the tensors of its model. Empty if it
    /// cannot be told as a graph. docs/networks.md has the format.
    [[nodiscard]] virtual std::string graph() const { return {}; }

    /// Throws if the model of these finite weights could not be played. It is cheap enough for every step.
    virtual void check_playable(const Parameters& /*weights*/) const {}

    /// The first layer, if it is a sum over the pieces that `forward` can take from `InputBatch::first_sums` instead.
    [[nodiscard]] virtual const Layer* incremental_layer() const { return nullptr; }

    /// The same network with twice the hidden units, for `Trainable::widen`. Null if it cannot grow.
    [[nodiscard]] virtual std::unique_ptr<Network> doubled(Random /*random*/) const { return nullptr; }

protected:
    Network(std::string_view architecture, Encoding encoding, Backend& backend)
        : parameters_(backend), statistics_(backend), architecture_(architecture), encoding_(std::move(encoding)) {}

    /// Puts the weights into a model that has its names and statistics already. By default each parameter becomes the
    /// tensor of its name.
    virtual void store(const Parameters& weights, Model& model) const { model.add(weights); }

    /// The heads of a network without a policy, from the movers' logits.
    [[nodiscard]] Heads value_heads(const Var& logits, const HeadRequest& request) const;
    /// Throws if the request is for a policy that the network lacks.
    void check_request(const HeadRequest& request) const;

    /// A derived class adds to these in its constructor.
    Parameters parameters_;
    Parameters statistics_;

private:
    std::string architecture_;
    Encoding encoding_;
};

/// A logit as a search's score, rounded and kept within `max_evaluation`.
int logit_to_score(float logit);
/// The logit of an expected reward from -1 to 1, which is held just inside those ends.
float value_to_logit(float value);

}  // namespace chessrl
