#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/online_td/detail/online_network.hpp>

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
    check_network_settings(settings, *network, init != nullptr, {"network", "channels", "hidden", "relations"});
    if (settings.reuse > 0 && is_asked_for(settings, "reuse") && !reads_piece_squares(*network))
        fail("reuse needs a network on piece-squares, and {} reads {}", network->architecture(),
             network->encoding().name());
    if (is_asked_for(settings, "replay_limit") && (settings.reuse == 0 || !reads_piece_squares(*network)))
        fail("replay_limit applies only with a reuse above 0 and a network on piece-squares");
    return network;
}

OnlineNetworkBase::OnlineNetworkBase(const GameEncodings& game, std::shared_ptr<const Network> trained,
                                     const OnlineTdSettings& settings)
    : trainer_(game, std::move(trained), {.weight_decay = settings.weight_decay, .max_gradient_norm = settings.clip}),
      inference_(std::make_unique<Inference>(network().backend())),
      loss_(settings.loss == "squared" ? ValueLoss::squared : ValueLoss::cross_entropy),
      schedule_{.lr = settings.lr,
                .warmup = static_cast<double>(settings.warmup),
                .earlier_updates = static_cast<std::uint64_t>(settings.warmup)},
      batch_(settings.batch),
      reuse_(reads_piece_squares(network()) ? settings.reuse : 0) {}

void OnlineNetworkBase::note_change() {
    has_changed_ = true;
    folded_ = nullptr;
}

std::pair<const Network&, const Parameters&> OnlineNetworkBase::player() {
    if (!folded_) folded_ = trainer_.folded(state().weights);
    if (!folded_) return {network(), state().weights};
    return {*folded_, folded_->parameters()};
}

void OnlineNetworkBase::start_from(const Trainable& state) {
    trainer_.state() = state;
    note_change();
    asked_.clear();
    training_.clear();
    targets_.clear();
    samples_.clear();
    positions_ = 0;
    take_losses();
}

void OnlineNetworkBase::draw_from(const Replay& replay, Random random) {
    if (reuse_ > 0) replay_ = &replay;
    sampling_ = random;
}

void OnlineNetworkBase::use_threads(Executor* executor) {
    if (!network().backend().on_host() || std::exchange(executor_, executor) == executor) return;
    auto backend = make_cpu_backend(active_simd(), executor);
    trainer_.compute_on(*backend);
    inference_ = std::make_unique<Inference>(*backend);
    threaded_backend_ = std::move(backend);
}

void OnlineNetworkBase::stop_on(const std::atomic<bool>* flag) {
    context_.stop_on(flag);
    inference_->stop_on(flag);
}

void OnlineNetworkBase::set_rate_and_batch(float rate, std::size_t batch) {
    schedule_.lr = rate;
    batch_ = batch;
}

const Predictions& OnlineNetworkBase::predict() {
    const auto [network, weights] = player();
    const Predictions& answers = inference_->predict(network, weights, asked_);
    asked_.clear();
    return answers;
}

std::span<const float> OnlineNetworkBase::infer_logits() {
    const auto [network, weights] = player();
    const std::span<const float> logits = inference_->logits(network, weights, asked_);
    asked_.clear();
    return logits;
}

void OnlineNetworkBase::if_changed(const std::function<void(const Model&)>& use) {
    if (!has_changed_) return;
    const ProfileZone zone("online-td: rounding");
    const Model current = model();
    try {
        use(current);
    } catch (const Error& error) {
        throw Unplayable(error.what());
    }
    has_changed_ = false;
}

std::byte* OnlineNetworkBase::next_sample() {
    return replay_ != nullptr ? ByteWriter(samples_).extend(network().encoding().pieces.packed_size()) : nullptr;
}

void OnlineNetworkBase::add_target(float value) {
    const float chance = (1 + value) / 2;
    targets_.resize(training_.size(), chance);
    if (replay_ != nullptr) ByteWriter(samples_).write(chance);
    if (++positions_ >= batch_) update();
}

void OnlineNetworkBase::add_replayed() {
    if (replay_ == nullptr || replay_->size() == 0) return;
    const Encoding& encoding = network().encoding();
    drawn_.resize(reuse_ * positions_);
    for (const std::byte*& sample : drawn_) {
        sample = replay_->at(replay_->draw(sampling_));
        __builtin_prefetch(sample);
    }
    for (std::size_t i = 0; i < drawn_.size(); ++i) {
        encoding.add_packed(drawn_[i], training_, /*symmetry=*/i);
        std::memcpy(&targets_.emplace_back(), drawn_[i] + encoding.pieces.packed_size(), sizeof(float));
    }
}

void OnlineNetworkBase::update() {
    if (positions_ == 0) return;
    const ProfileZone zone("online-td: update");
    add_replayed();
    const auto loss = [&](Shard& shard) { minimise_value_loss(shard, training_, targets_, loss_); };
    loss_sum_.add(trainer_.update(context_, {targets_.size(), 1, loss}, schedule_).loss());
    ++updates_;
    note_change();
    training_.clear();
    targets_.clear();
    positions_ = 0;
}

OnlineNetworkBase::Losses OnlineNetworkBase::take_losses() {
    return {std::exchange(loss_sum_, {}).value(), std::exchange(updates_, 0)};
}

}  // namespace chessrl
