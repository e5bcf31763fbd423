#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/self_play_step.hpp>

#include <cmath>

namespace chessrl {
namespace {

constexpr std::string_view own_state_prefix = "state.own.";
constexpr const char* sample_weights_name = "state.sample_weights";

/// Throws unless there are `count` values, each from `low` to `high`.
void check_values(const char* name, const auto& values, std::size_t count, double low, double high) {
    if (values.size() != count) fail("there must be {} {}, not {}", count, name, values.size());
    for (const double value : values) {
        if (std::isnan(value) || value < low || value > high)
            fail("{} must be from {} to {}, not {}", name, low, high, value);
    }
}

constexpr double max_weight_of_sample = 1e6;

}  // namespace

std::uint64_t SelfPlayStep::seed() const {
    constexpr std::uint64_t users_stream = 1000;
    return Random(start_.seed, {users_stream, start_.number}).next();
}

Samples SelfPlayStep::draw() {
    if (oldest_sample() == next_sample()) fail("the replay buffer is still empty");
    ++draws_;
    last_drawn_ = draw_numbers();
    return {last_drawn_};
}

Batch SelfPlayStep::batch_of(
    const Samples& samples, const std::function<void(Shard&, const ShardTargets&, std::span<const float>)>& use) const {
    if (samples.numbers.empty()) fail("a batch needs a sample");
    const auto [least, greatest] = std::ranges::minmax(samples.numbers);
    if (least < oldest_sample() || greatest >= next_sample()) {
        fail("the replay buffer holds the samples from {} up to {}, and not {}", oldest_sample(), next_sample(),
             least < oldest_sample() ? least : greatest);
    }
    if (!samples.weights.empty())
        check_values("weights", samples.weights, samples.numbers.size(), 0, max_weight_of_sample);
    return {samples.numbers.size(), shards(samples.numbers.size()), [this, &samples, use](Shard& shard) {
                std::vector<float> weights;
                const bool has_weights = !samples.weights.empty() || !memory_.weights.empty();
                for (std::size_t i = shard.first; has_weights && i < shard.last; ++i) {
                    const std::uint64_t age = next_sample() - samples.numbers[i];
                    const float stored =
                        age <= memory_.weights.size() ? memory_.weights[memory_.weights.size() - age] : 1;
                    weights.push_back(samples.weights.empty() ? stored : samples.weights[i]);
                }
                use(shard, encode(shard, std::span(samples.numbers).subspan(shard.first, shard.samples)), weights);
            }};
}

SampleShard SelfPlayStep::forward(Shard& shard, const ShardTargets& targets, std::span<const float> weights) {
    if (weights.empty()) {
        shard.targets.assign(shard.samples, 1);
        weights = shard.targets;
    }
    const Heads heads = shard.forward(shard.inputs, {.policy = !targets.policies.empty()});
    return {shard, heads, targets.values, weights, targets.policies, targets.policy_sizes};
}

SampleOutputs SelfPlayStep::outputs(const Samples& samples) {
    const auto report = [](Shard& shard, const ShardTargets& targets, std::span<const float> weights) {
        const SampleShard seen = forward(shard, targets, weights);
        for (const std::span<const float> list : {seen.values, seen.weights, seen.policies})
            shard.result.write_list(list);
        shard.result.write_list(seen.policy_sizes);
        if (seen.policies.empty()) return shard.minimise(seen.heads.value);
        shard.minimise(seen.heads.value, {extent_of(seen.heads.value), extent_of(seen.heads.policy)});
    };
    SampleOutputs all;
    for (ShardResult& shard : trainer_.rehearse(*context_, batch_of(samples, report)).shards) {
        const auto append = [&]<class T>(std::vector<T>& list) {
            std::vector<T> part;
            shard.written.read_list(part);
            list.insert(list.end(), part.begin(), part.end());
        };
        for (std::vector<float>* list : {&all.values, &all.weights, &all.policies}) append(*list);
        append(all.policy_sizes);
        while (all.logits.size() < all.values.size()) all.logits.push_back(shard.reported.read<float>());
        while (all.log_policies.size() < all.policies.size()) all.log_policies.push_back(shard.reported.read<float>());
    }
    return all;
}

double SelfPlayStep::update(const Samples& samples, const SampleLoss& loss) {
    const ProfileZone zone("update (wall time)");
    const auto learn = [&](Shard& shard, const ShardTargets& targets, std::span<const float> weights) {
        if (!loss) return minimise(shard, targets, weights);
        shard.minimise(loss(forward(shard, targets, weights)));
    };
    const BatchResult result = trainer_.update(*context_, batch_of(samples, learn), schedule());
    const double mean = loss ? result.loss() : take_losses(result);
    const bool is_next_draw = draws_ == updates_made_ + 1 && samples.numbers == last_drawn_;
    memory_.has_own_parts |= loss || !is_next_draw || !samples.weights.empty() || games_.has_value();
    ++updates_made_;
    losses_.add(mean);
    return mean;
}

/// The sum of the outputs times their gradients has those same gradients.
void SelfPlayStep::update(const Samples& samples, std::span<const float> logits, std::span<const float> log_policies,
                          double loss) {
    constexpr double max_gradient = 1e30;
    const auto size = static_cast<float>(samples.numbers.size());
    check_values("gradients of the logits", logits, samples.numbers.size(), -max_gradient, max_gradient);
    // A shard's policies start after those of all the samples before it.
    std::vector<std::size_t> policy_starts{0};
    for (const std::uint64_t number : samples.numbers) {
        const bool is_held = number >= oldest_sample() && number < next_sample();
        policy_starts.push_back(policy_starts.back() + (is_held ? policy_size(number) : 0));
    }
    check_values("gradients of the policies", log_policies, policy_starts.back(), -max_gradient, max_gradient);
    const double stand_in = update(samples, [&](const SampleShard& seen) {
        const auto along = [&](const Var& output, std::span<const float> gradients, std::size_t first) {
            return size *
                   sum(output * seen.shard.graph().constant(gradients.subspan(first, output.size()), output.shape));
        };
        const Var total = along(seen.heads.value, logits, seen.shard.first);
        if (seen.policies.empty()) return total;
        return total + along(seen.heads.policy, log_policies, policy_starts[seen.shard.first]);
    });
    losses_.add(loss - stand_in);
}

void SelfPlayStep::count_updates(std::size_t updates, double losses) {
    draws_ += updates;
    updates_made_ += updates;
    losses_.add(losses);
}

const PlayedGames& SelfPlayStep::play(bool with_leaves) {
    if (games_) fail("a step plays its games once");
    trainer_.check(number() + 1);
    return games_.emplace(play_games(with_leaves));
}

const PlayedGames& SelfPlayStep::games() const {
    if (!games_) fail("the step has not played its games");
    return *games_;
}

Targets SelfPlayStep::targets() const {
    std::ignore = games();
    return {own_targets()};
}

std::size_t SelfPlayStep::add(Targets targets) {
    const PlayedGames& played = games();
    if (is_added_) fail("a step adds its games once");
    check_values("targets", targets.values, played.plies(), -1, 1);
    if (targets.at_leaves && played.leaf_plies.size() != played.plies())
        fail("the games were played without their leaves");
    if (targets.kept.empty()) targets.kept = targets.at_leaves ? played.leaf_kept : played.kept;
    check_values("flags for the plies to keep", targets.kept, played.plies(), 0, 1);
    if (!targets.weights.empty()) check_values("weights", targets.weights, played.plies(), 0, max_weight_of_sample);
    if (!targets.policies.empty()) check_values("policy targets", targets.policies, played.policies.size(), 0, 1);
    check(targets);
    added_ = std::move(targets);
    is_added_ = true;
    return std::ranges::count(added_.kept, 1);
}

StepReport SelfPlayStep::finish(Memory& learners) {
    if (!is_added_) fail("a step must play its games, and add their targets");
    trainer_.check(number() + 1);
    memory_.has_own_parts |= updates_made_ != updates() || !memory_.state.empty();
    StepReport report = commit();

    std::vector<float>& weights = memory_.weights;
    weights.erase(weights.begin(),
                  weights.end() - std::min<std::ptrdiff_t>(std::ssize(weights), next_sample() - oldest_sample()));
    const bool has_weights = !weights.empty() || !added_.weights.empty();
    for (std::size_t ply = 0; has_weights && ply < added_.kept.size(); ++ply) {
        if (added_.kept[ply] != 0) weights.push_back(added_.weights.empty() ? 1 : added_.weights[ply]);
    }
    learners = std::move(memory_);
    return report;
}

void SelfPlayParts::run(SelfPlayStep& step) const {
    for (std::size_t left = step.updates(); left > 0; --left) step.update(draw ? draw(step) : step.draw(), loss);
    const PlayedGames& games = step.play(with_leaves);
    step.add(targets ? targets(step, games) : step.targets());
}

StepReport SelfPlayLearner::run_parts(SelfPlayStep& step) {
    parts_.step ? parts_.step(step) : parts_.run(step);
    if (parts_.any() && step.is_added_)
        step.memory_.has_own_parts |= step.added_ != Targets{step.own_targets(), step.games().kept};
    return step.finish(memory_);
}

Model SelfPlayLearner::current_model() const {
    Model model = trained_model();
    if (memory_.has_own_parts) model.file.metadata[own_parts_key] = "true";
    return model;
}

void SelfPlayLearner::save(TensorFile& state) const {
    save_training(state);
    for (const auto& [name, bytes] : memory_.state)
        state.add<std::byte>(std::string(own_state_prefix) + name, {bytes.size()}, bytes);
    if (!memory_.weights.empty()) state.add<float>(sample_weights_name, {memory_.weights.size()}, memory_.weights);
}

void SelfPlayLearner::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    memory_ = {.has_own_parts = state.metadata.contains(own_parts_key)};
    if (memory_.has_own_parts && !parts_.any())
        fail("a program gave its steps parts of its own, so only that program can go on with it");
    load_training(checkpoint);
    for (const auto& [name, tensor] : state.part(own_state_prefix).tensors) memory_.state[name] = *tensor.bytes;
    if (state.tensors.contains(sample_weights_name))
        memory_.weights = state.get<float>(sample_weights_name, state.at(sample_weights_name).shape);
}

}  // namespace chessrl
