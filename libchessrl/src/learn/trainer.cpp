#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/math.hpp>
#include <chessrl/learn/trainer.hpp>
#include <chessrl/models/detail/architectures.hpp>

namespace chessrl {
namespace {

std::size_t shard_count(const Batch& batch) {
    if (batch.size == 0 || batch.shards == 0) fail("an update needs a sample and a shard");
    return std::min(batch.shards, batch.size);
}

/// A chunk's result starts with this. What the loss wrote follows, then the moments, and then the reported floats.
struct ShardHeader {
    std::uint64_t samples;
    std::uint64_t written_bytes;
    std::uint64_t moments;
};

}  // namespace

Shard::Shard(std::size_t index, std::size_t shards, int worker, const Pass& pass, Scratch& scratch)
    : index(index),
      first(pass.batch_size * index / shards),
      last(pass.batch_size * (index + 1) / shards),
      worker(worker),
      inputs(scratch.inputs),
      targets(scratch.targets),
      result(scratch.result),
      pass_(pass),
      turn_(pass.graph->backend(), std::defer_lock) {
    inputs.clear();
    targets.clear();
    scratch.result.clear();
}

GradGraph& Shard::graph() {
    if (!turn_) {
        turn_.lock();
        pass_.graph->stop_on(pass_.context->stop_flag());
        pass_.graph->reset(*pass_.weights, pass_.gradients);
    }
    return *pass_.graph;
}

Heads Shard::forward(const InputBatch& batch, HeadRequest request) {
    request.moments = moments();
    return network().forward(graph(), batch, request);
}

void Shard::minimise(const Var& sum, std::initializer_list<Extent> reported) {
    if (!turn_) fail("a shard can minimise only what follows from its last forward pass");
    Backend& backend = pass_.graph->backend();
    if (const Buffer* measured = moments()) {
        pass_.context->append_to_result(index, backend, {measured->extent()});
        has_moments_ = true;
    }
    if (reported.size() == 0) {
        pass_.context->append_to_result(index, backend, {extent_of(sum)});
    } else {
        pass_.context->append_to_result(index, backend, reported);
    }
    if (pass_.gradients != nullptr) pass_.graph->backward(sum);
    turn_.unlock();
}

void Shard::minimise_mean(const Var& mean) {
    samples = 0;  // the division is done here
    minimise((static_cast<float>(last - first) / static_cast<float>(pass_.batch_size)) * mean);
}

double BatchResult::loss() const {
    KahanSum total;
    for (ShardResult shard : shards) {
        while (shard.reported.remaining() > 0) total.add(shard.reported.read<float>());
    }
    return total.value() / static_cast<double>(samples);
}

void minimise_value_loss(Shard& shard, const InputBatch& inputs, std::span<const float> chances, ValueLoss loss,
                         float logit_factor) {
    const Var own = shard.forward(inputs).value;
    const Var logits = logit_factor == 1 ? own : logit_factor * own;
    const Var targets = shard.graph().constant(chances, logits.shape);
    shard.minimise_mean(loss == ValueLoss::squared ? squared_error(activate(logits, Activation::sigmoid), targets)
                                                   : logistic_loss(logits, targets));
}

struct Trainer::Scratch {
    struct Worker {
        Worker(Backend& backend, const Network& network) : graph(backend), moments(network.statistics().zeros()) {}

        GradGraph graph;
        Buffer moments;
        Shard::Scratch of_shard;
    };

    explicit Scratch(Backend& backend) : backend(&backend) {}

    Backend* backend;
    std::vector<std::unique_ptr<Worker>> workers;
    /// One for each shard, and zero between updates. On the CPU each but the first is empty until its shard runs, so a
    /// rank holds only its own, and an update with very many shards can be stopped before it has taken all that memory.
    std::vector<Buffer> gradients;
};

Trainer::Trainer(GameEncodings game, std::shared_ptr<const Network> network, TrainerOptions options)
    : game_(std::move(game)),
      network_(std::move(network)),
      options_(std::move(options)),
      state_(fresh_state()),
      scratch_(std::make_shared<Scratch>(network_->backend())) {}

Trainable Trainer::fresh_state() const {
    Trainable state(network_->parameters(), {.weight_decay = static_cast<float>(options_.weight_decay)});
    state.statistics = network_->statistics();
    return state;
}

void Trainer::compute_on(Backend& backend) { scratch_ = std::make_shared<Scratch>(backend); }

void Trainer::widen(std::shared_ptr<const Network> wider) {
    network_ = std::move(wider);
    state_.widen(network_->parameters());
    compute_on(*scratch_->backend);
}

void Trainer::load(const Model& checkpoint) {
    network_ = load_network(game_, checkpoint, network_->backend());
    state_ = fresh_state();
    state_.load(checkpoint.file);
    compute_on(*scratch_->backend);
}

std::shared_ptr<const Network> Trainer::folded(const Parameters& weights) const {
    if (state_.statistics.entries().empty()) return nullptr;
    return load_network_for_play(game_, network_->model(weights, state_.statistics), network_->backend());
}

void Trainer::check(std::uint64_t step) const {
    check_divergence(step, [&] {
        state_.check_finite();
        network_->check_playable(model_weights());
    });
}

StepContext::Chunk Trainer::shard_chunk(StepContext& context, const Batch& batch, const Network& network,
                                        const Parameters& weights, bool trains, bool wants_moments) const {
    Scratch& scratch = *scratch_;
    while (std::ssize(scratch.workers) < context.workers())
        scratch.workers.push_back(std::make_unique<Scratch::Worker>(*scratch.backend, *network_));
    return [&, trains, wants_moments](std::size_t index, int thread, ByteWriter& result) {
        Scratch::Worker& worker = *scratch.workers[thread];
        // On a GPU the threads take turns, so they can share one graph, which takes most of the card's memory.
        GradGraph& graph = (scratch.backend->on_host() ? worker : *scratch.workers[0]).graph;
        if (trains && scratch.gradients[index].size() == 0) scratch.gradients[index] = weights.zeros();
        const Shard::Pass pass{.context = &context,
                               .network = &network,
                               .weights = &weights,
                               .graph = &graph,
                               .gradients = trains ? &scratch.gradients[index] : nullptr,
                               .moments = wants_moments && worker.moments.size() > 0 ? &worker.moments : nullptr,
                               .batch_size = batch.size};
        Shard shard(index, shard_count(batch), thread, pass, worker.of_shard);
        batch.loss(shard);
        const Bytes& written = worker.of_shard.result;
        result.write(ShardHeader{shard.samples, written.size(), shard.has_moments_ ? worker.moments.size() : 0});
        std::ranges::copy(written, result.extend(written.size()));
    };
}

BatchResult Trainer::collect(std::span<const Bytes> results, Parameters* statistics, float share) {
    BatchResult all{{}, 0};
    std::vector<ByteReader> moments;
    for (const Bytes& bytes : results) {
        ByteReader rest(bytes);
        const auto part = [&](std::size_t size) { return ByteReader({rest.take(size, 1), size}); };
        const auto header = rest.read<ShardHeader>();
        const ByteReader written = part(header.written_bytes);
        if (header.moments > 0) moments.push_back(part(header.moments * sizeof(float)));
        all.shards.push_back({written, rest});
        all.samples += header.samples;
    }
    all.samples = std::max<std::size_t>(all.samples, 1);
    if (moments.empty()) return all;

    Buffer mean = statistics->zeros();
    Buffer part = mean;
    for (ByteReader& reader : moments) {
        read_buffer(reader, part);
        mean.blend(1, part, 1 / static_cast<float>(moments.size()));
    }
    statistics->values().blend(1 - share, mean, share);
    return all;
}

float Trainer::rate(const Schedule& schedule) const {
    const float usual = schedule.decay == 0
                            ? static_cast<float>(schedule.lr)
                            : power_schedule(schedule.lr, schedule.scale, -schedule.decay, schedule.progress);
    return usual * linear_schedule(0, 1, schedule.warmup, static_cast<double>(state_.adam.steps + 1));
}

/// The share by which the next update moves the average, which is 0 for most if it moves only now and then.
float Trainer::average_share(const Schedule& schedule) const {
    const std::uint64_t update = state_.adam.steps + 1;
    if (!is_averaged() || update % options_.updates_per_averaging != 0) return 0;
    return Trainable::average_share((schedule.earlier_updates + update) / options_.updates_per_averaging,
                                    options_.averaging);
}

/// The statistics span as many updates as the average of the weights does, and at least about ten. The first updates
/// weigh more, so that a new network's statistics soon forget their start.
float Trainer::statistics_share(const Schedule& schedule) const {
    const std::uint64_t update = schedule.earlier_updates + state_.adam.steps + 1;
    float share = std::max(0.1F, 1 / static_cast<float>(update));
    if (is_averaged()) share = std::min(share, Trainable::average_share(update, options_.averaging));
    // Those of a trained network change no faster than its weights.
    return schedule.earlier_updates > 0 ? share * rate({.lr = 1, .warmup = schedule.warmup}) : share;
}

BatchResult Trainer::update(StepContext& context, const Batch& batch, const Schedule& schedule) {
    std::vector<Buffer>& gradients = scratch_->gradients;
    if (gradients.size() != shard_count(batch)) {
        Backend& backend = network_->backend();
        gradients.assign(1, state_.weights.zeros());
        gradients.resize(shard_count(batch), Buffer(backend, backend.on_host() ? 0 : gradients[0].size()));
    }
    const std::span<const Bytes> results =
        context.run_shards(gradients, shard_chunk(context, batch, *network_, state_.weights, true, true));
    BatchResult result = collect(results, &state_.statistics, statistics_share(schedule));
    apply_gradients(context, gradients, result.samples, schedule);
    return result;
}

/// Each slice goes through every stage while it is in the cache. Only clipping needs the whole gradient first.
void Trainer::apply_gradients(StepContext& context, std::span<Buffer> gradients, std::size_t samples,
                              const Schedule& schedule) {
    Backend& backend = network_->backend();
    Buffer& gradient = gradients[0];
    const auto take_mean = [&](std::size_t first, std::size_t count) {
        float* slice = gradient.data() + first;
        if (samples > 1) backend.combine(1 / static_cast<float>(samples), slice, 0, slice, slice, count);
    };
    const bool clips = options_.max_gradient_norm > 0;
    if (clips) {
        context.add_shards(gradients, take_mean);
        clip_gradients(gradient, static_cast<float>(options_.max_gradient_norm));
        gradients = gradients.first(1);
    }

    const float step_rate = rate(schedule);
    const AdamUpdate update = state_.adam.next_update(step_rate);
    const float share = average_share(schedule);
    const auto limit = static_cast<float>(options_.max_weight);
    const bool decays = schedule.further_decay > 0 && state_.weights.contains(options_.decaying_tensor);
    const Parameter decaying = decays ? state_.weights.find(options_.decaying_tensor) : Parameter{};
    const std::size_t decaying_end = decays ? decaying.offset + decaying.shape.size() : 0;
    const float keep = 1 - step_rate * static_cast<float>(schedule.further_decay);
    float* weights = state_.weights.values().data();
    float* average = state_.average.values().data();
    context.add_shards(gradients, [&](std::size_t first, std::size_t count) {
        if (!clips) take_mean(first, count);
        state_.adam.apply(update, state_.weights, gradient, first, count);
        const std::size_t from = std::max(first, decaying.offset);
        if (const std::size_t to = std::min(first + count, decaying_end); from < to)
            backend.combine(keep, weights + from, 0, weights + from, weights + from, to - from);
        if (limit > 0) backend.clamp(weights + first, -limit, limit, weights + first, count);
        if (share > 0) backend.combine(1 - share, average + first, share, weights + first, average + first, count);
    });
    ++state_.adam.steps;
}

BatchResult Trainer::measure(StepContext& context, const Batch& batch) const {
    const std::shared_ptr<const Network> player = folded(model_weights());
    const auto chunk = shard_chunk(context, batch, player ? *player : *network_,
                                   player ? player->parameters() : model_weights(), false, false);
    return collect(context.run_chunks(shard_count(batch), chunk));
}

BatchResult Trainer::rehearse(StepContext& context, const Batch& batch) const {
    const auto chunk = shard_chunk(context, batch, *network_, state_.weights, false, false);
    return collect(context.run_chunks(shard_count(batch), chunk));
}

void Trainer::calibrate(StepContext& context, const Batch& batch) {
    if (state_.statistics.entries().empty() || !is_averaged()) return;
    const auto chunk = shard_chunk(context, batch, *network_, model_weights(), false, true);
    collect(context.run_chunks(shard_count(batch), chunk), &state_.statistics, 1);
}

}  // namespace chessrl
