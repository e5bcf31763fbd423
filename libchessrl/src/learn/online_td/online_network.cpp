#include <chessrl/core/profile.hpp>
#include <chessrl/learn/network_settings.hpp>
#include <chessrl/learn/online_td/online_network.hpp>

namespace chessrl {
namespace {

bool reads_piece_squares(const Network& network) { return network.encoding().kind == Encoding::Kind::piece_squares; }

}  // namespace

std::shared_ptr<const Network> first_online_network(const GameEncodings& game, const OnlineTdSettings& given,
                                                    const Model* init, Backend& backend) {
    const OnlineTdSettings settings = validated(given);
    settings.search.check();
    NetworkDesign design{.network = settings.network, .widths = settings.channels, .relations = settings.relations};
    design.widths.push_back(settings.hidden);
    auto network = starting_network(game, design, init, Random(settings.seed, {0}), backend);
    refuse_batch_normalisation(*network, "online-td");
    check_network_settings(settings, *network, init != nullptr, {"network", "channels", "hidden", "relations"});
    const OnlineTdSettings usual;
    if (settings.reuse > 0 && settings.reuse != usual.reuse && !reads_piece_squares(*network))
        fail("reuse needs a network on piece-squares, and {} reads {}", network->architecture(),
             network->encoding().name());
    if (settings.replay_limit != usual.replay_limit && (settings.reuse == 0 || !reads_piece_squares(*network)))
        fail("replay_limit applies only with a reuse above 0 and a network on piece-squares");
    return network;
}

OnlineNetworkBase::OnlineNetworkBase(std::shared_ptr<const Network> network, const OnlineTdSettings& settings)
    : network_(std::move(network)),
      state_(network_->parameters(), {.weight_decay = static_cast<float>(settings.weight_decay)}),
      gradients_(state_.weights.zeros()),
      graph_(std::make_unique<GradGraph>(network_->backend())),
      inference_(std::make_unique<Inference>(network_->backend())),
      clip_(static_cast<float>(settings.clip)),
      is_squared_(settings.loss == "squared"),
      rate_(static_cast<float>(settings.lr)),
      batch_(settings.batch),
      reuse_(reads_piece_squares(*network_) ? settings.reuse : 0) {}

void OnlineNetworkBase::start_from(const Trainable& state) {
    state_ = state;
    has_changed_ = true;
    asked_.clear();
    training_.clear();
    targets_.clear();
    samples_.clear();
    positions_ = 0;
    gradients_.zero();
    take_losses();
}

void OnlineNetworkBase::draw_from(const Replay& replay, Random random) {
    if (reuse_ > 0) replay_ = &replay;
    sampling_ = random;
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

void OnlineNetworkBase::if_changed(const std::function<void(const Model&)>& use) {
    if (!has_changed_) return;
    const ProfileZone zone("online-td: rounding");
    const Model model = network_->model(state_.weights);
    try {
        use(model);
    } catch (const Error& error) {
        throw Unplayable(error.what());
    }
    has_changed_ = false;
}

std::byte* OnlineNetworkBase::next_sample() {
    return replay_ != nullptr ? ByteWriter(samples_).extend(network_->encoding().pieces.packed_size()) : nullptr;
}

void OnlineNetworkBase::add_target(float value) {
    const float chance = (1 + value) / 2;
    targets_.resize(training_.size(), chance);
    if (replay_ != nullptr) ByteWriter(samples_).write(chance);
    if (++positions_ >= batch_) update();
}

void OnlineNetworkBase::add_replayed() {
    if (replay_ == nullptr || replay_->size() == 0) return;
    const Encoding& encoding = network_->encoding();
    drawn_.resize(reuse_ * positions_);
    for (const std::byte*& sample : drawn_) {
        sample = replay_->draw(sampling_);
        __builtin_prefetch(sample);
    }
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
        encoding.add_packed(drawn_[i], training_, /*mirrored=*/i % 2 == 1);
        std::memcpy(&targets_.emplace_back(), drawn_[i] + encoding.pieces.packed_size(), sizeof(float));
    }
}

void OnlineNetworkBase::update() {
    if (positions_ == 0) return;
    const ProfileZone zone("online-td: update");
    add_replayed();
    graph_->reset(state_.weights, &gradients_);
    const Var logits = network_->forward(*graph_, training_, {}).value;
    const Var targets = graph_->constant(targets_, logits.shape);
    const Var loss =
        is_squared_ ? squared_error(activate(logits, Activation::sigmoid), targets) : logistic_loss(logits, targets);
    graph_->backward(loss);
    loss_sum_.add(graph_->item(loss));
    ++updates_;
    clip_gradients(gradients_, clip_);
    state_.adam.step(state_.weights, gradients_, rate_);
    has_changed_ = true;
    training_.clear();
    targets_.clear();
    positions_ = 0;
}

OnlineNetworkBase::Losses OnlineNetworkBase::take_losses() {
    return {std::exchange(loss_sum_, {}).value(), std::exchange(updates_, 0)};
}

}  // namespace chessrl
