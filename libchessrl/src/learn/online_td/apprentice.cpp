#include <chessrl/autodiff/ops.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/online_td/apprentice.hpp>
#include <chessrl/models/nnue.hpp>

namespace chessrl {
namespace {

AnyValueNetwork first_network(const AnyValueNetwork::Encodings& encodings, const OnlineTdSettings& settings,
                              const Model* init, Backend& backend) {
    validated(settings).search.check();
    const bool sparse = settings.network == Nnue::architecture;
    if (sparse && settings.channels != OnlineTdSettings{}.channels)
        fail("channels apply only with --network value-cnn");
    if (init != nullptr) {
        OnlineTdSettings own;
        own.adopt(*init);
        if (own.network != settings.network || own.hidden != settings.hidden || own.channels != settings.channels)
            fail("the init model has a network and size of its own");
        return {encodings, *init, backend};
    }
    const Random random(settings.seed, {0});
    if (sparse) return AnyValueNetwork(std::make_shared<Nnue>(encodings.pieces, settings.hidden, random, backend));
    return AnyValueNetwork(ValueCnn(encodings.planes, settings.channels, settings.hidden, random, backend));
}

}  // namespace

ApprenticeBase::ApprenticeBase(const AnyValueNetwork::Encodings& encodings, const OnlineTdSettings& settings,
                               const Model* init, Backend& backend)
    : network_(first_network(encodings, settings, init, backend)),
      state_(network_.parameters(), {}),
      gradients_(state_.weights.zeros()),
      graph_(std::make_unique<GradGraph>(backend)),
      clip_(static_cast<float>(settings.clip)),
      rate_(static_cast<float>(settings.lr)),
      batch_(settings.batch) {}

void ApprenticeBase::use_threads(Executor* executor) {
    if (!gradients_.backend().on_host() || std::exchange(executor_, executor) == executor) return;
    graph_ = nullptr;
    backend_ = make_cpu_backend(active_simd(), executor);
    graph_ = std::make_unique<GradGraph>(*backend_);
}

std::span<const float> ApprenticeBase::infer() {
    graph_->reset(state_.weights);
    const Var output = network_.forward(*graph_, asked_);
    logits_.resize(output.size());
    graph_->read(output, logits_);
    return logits_;
}

void ApprenticeBase::add_target(float value, std::size_t boards) {
    targets_.insert(targets_.end(), boards, (1 + value) / 2);
    if (++positions_ >= batch_) update();
}

void ApprenticeBase::update() {
    if (positions_ == 0) return;
    const ProfileZone zone("online-td: update");
    graph_->reset(state_.weights, &gradients_);
    const Var chances = activate(network_.forward(*graph_, taught_), Activation::sigmoid);
    const Var loss = squared_error(chances, graph_->constant(targets_, chances.shape));
    graph_->backward(loss);
    loss_sum_.add(graph_->item(loss));
    ++updates_;
    clip_gradients(gradients_, clip_);
    state_.adam.step(state_.weights, gradients_, rate_);
    taught_.clear();
    targets_.clear();
    positions_ = 0;
}

ApprenticeBase::Losses ApprenticeBase::take_losses() {
    return {std::exchange(loss_sum_, {}).value(), std::exchange(updates_, 0)};
}

void ApprenticeBase::drop_lessons() {
    taught_.clear();
    targets_.clear();
    positions_ = 0;
    gradients_.zero();
    take_losses();
}

}  // namespace chessrl
