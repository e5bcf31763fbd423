#include <chessrl/core/profile.hpp>
#include <chessrl/learn/network_settings.hpp>
#include <chessrl/learn/online_td/online_network.hpp>

namespace chessrl {
namespace {

std::unique_ptr<Network> first_online_network(const GameEncodings& game, const OnlineTdSettings& given,
                                              const Model* init, Backend& backend) {
    const OnlineTdSettings settings = validated(given);
    settings.search.check();
    NetworkDesign design{settings.network, settings.channels};
    design.widths.push_back(settings.hidden);
    auto network = starting_network(game, design, init, Random(settings.seed, {0}), backend);
    refuse_batch_normalisation(*network, "online-td");
    check_network_settings(settings, *network, init != nullptr, {"network", "channels", "hidden"});
    return network;
}

}  // namespace

OnlineNetworkBase::OnlineNetworkBase(const GameEncodings& game, const OnlineTdSettings& settings, const Model* init,
                                     Backend& backend)
    : game_(game),
      network_(first_online_network(game, settings, init, backend)),
      state_(network_->parameters(), {}),
      gradients_(state_.weights.zeros()),
      graph_(std::make_unique<GradGraph>(backend)),
      inference_(std::make_unique<Inference>(backend)),
      clip_(static_cast<float>(settings.clip)),
      rate_(static_cast<float>(settings.lr)),
      batch_(settings.batch) {}

void OnlineNetworkBase::load(const Model& checkpoint) {
    network_ = load_network(game_, checkpoint, network_->backend());
    state_ = Trainable(network_->parameters(), {});
    gradients_ = state_.weights.zeros();
}

void OnlineNetworkBase::use_threads(Executor* executor) {
    if (!gradients_.backend().on_host() || std::exchange(executor_, executor) == executor) return;
    auto backend = make_cpu_backend(active_simd(), executor);
    graph_ = std::make_unique<GradGraph>(*backend);
    inference_ = std::make_unique<Inference>(*backend);
    threaded_backend_ = std::move(backend);
}

void OnlineNetworkBase::stop_on(const std::atomic<bool>* flag) {
    graph_->stop_on(flag);
    inference_->stop_on(flag);
}

void OnlineNetworkBase::set_rate_and_batch(float rate, std::size_t batch) {
    rate_ = rate;
    batch_ = batch;
}

const Predictions& OnlineNetworkBase::predict() {
    const Predictions& answers = inference_->predict(*network_, state_.weights, asked_);
    asked_.clear();
    return answers;
}

std::span<const float> OnlineNetworkBase::infer_logits() {
    const std::span<const float> logits = inference_->logits(*network_, state_.weights, asked_);
    asked_.clear();
    return logits;
}

void OnlineNetworkBase::add_target(float value) {
    targets_.resize(training_.size(), (1 + value) / 2);
    if (++positions_ >= batch_) update();
}

void OnlineNetworkBase::update() {
    if (positions_ == 0) return;
    const ProfileZone zone("online-td: update");
    graph_->reset(state_.weights, &gradients_);
    const Var chances = activate(network_->forward(*graph_, training_, {}).value, Activation::sigmoid);
    const Var loss = squared_error(chances, graph_->constant(targets_, chances.shape));
    graph_->backward(loss);
    loss_sum_.add(graph_->item(loss));
    ++updates_;
    clip_gradients(gradients_, clip_);
    state_.adam.step(state_.weights, gradients_, rate_);
    training_.clear();
    targets_.clear();
    positions_ = 0;
}

OnlineNetworkBase::Losses OnlineNetworkBase::take_losses() {
    return {std::exchange(loss_sum_, {}).value(), std::exchange(updates_, 0)};
}

void OnlineNetworkBase::discard_pending() {
    asked_.clear();
    training_.clear();
    targets_.clear();
    positions_ = 0;
    gradients_.zero();
    take_losses();
}

}  // namespace chessrl
