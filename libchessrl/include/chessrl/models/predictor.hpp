#pragma once

#include <chessrl/models/actor_critic.hpp>
#include <chessrl/models/conv_net.hpp>

#include <functional>

namespace chessrl {

/// Runs a model's policy and value on batches of positions. One serves one thread.
template <Game G>
class Predictor {
public:
    virtual ~Predictor() = default;

    /// Adds a position to the next batch, with the moves that share its probability.
    virtual void add(const typename G::Position& position, std::span<const typename G::Move> moves) = 0;
    /// Answers the positions added since the last call, of which there must be some. Valid until the next call.
    virtual const PolicyInference& run() = 0;
};

template <Game G>
using PredictorFactory = std::function<std::unique_ptr<Predictor<G>>()>;

/// The predictor of an `ActorCritic` or a folded `ConvNet`.
template <Game G, class Network>
class NetworkPredictor final : public Predictor<G> {
public:
    explicit NetworkPredictor(std::shared_ptr<const Network> network)
        : network_(std::move(network)), inference_(network_->parameters().values().backend()) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        network_->encoding().template add<G>(position, moves, batch_);
    }

    const PolicyInference& run() override {
        inference_.run(*network_, network_->parameters(), batch_);
        batch_.clear();
        return inference_;
    }

private:
    std::shared_ptr<const Network> network_;
    typename Network::Batch batch_;
    PolicyInference inference_;
};

inline bool has_policy(const Model& model) {
    return model.architecture == ActorCritic::architecture || ConvNet::describes(model);
}

/// Makes predictors that share a model's weights. Throws unless it `has_policy`.
template <Game G>
PredictorFactory<G> model_predictors(const Model& model, Backend& backend = cpu_backend()) {
    if (ConvNet::describes(model)) {
        const auto network =
            std::make_shared<const ConvNet>(ConvNet(BoardPlanes::of<G>(model.encoding), model, backend).folded());
        return [network] { return std::make_unique<NetworkPredictor<G, ConvNet>>(network); };
    }
    const auto network = std::make_shared<const ActorCritic>(BoardState::of<G>(model.encoding), model, backend);
    return [network] { return std::make_unique<NetworkPredictor<G, ActorCritic>>(network); };
}

}  // namespace chessrl
