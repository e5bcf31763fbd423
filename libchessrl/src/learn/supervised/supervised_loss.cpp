#include <chessrl/core/detail/math.hpp>
#include <chessrl/learn/supervised/detail/supervised_loss.hpp>

#include <cmath>

namespace chessrl {
namespace {

struct TallyCounts {
    std::uint64_t examples;
    std::uint64_t moves;
    std::uint64_t results;
};

Var places_of_played(GradGraph& graph, const Var& log_probabilities, const Examples& examples) {
    const std::size_t count = examples.played.size();
    const Segments moves{count, graph.upload<std::uint32_t>(examples.inputs.offsets)};
    const auto* played = graph.upload<std::uint32_t>(examples.played);
    float* places = graph.scratch(count);
    graph.backend().rank_in_segments(moves, log_probabilities.value, played, places);
    return graph.record({count}, places, false, [](const float* /*dy*/) {});
}

}  // namespace

void Examples::clear() {
    inputs.clear();
    played.clear();
    rewards.clear();
    known.clear();
}

void Tally::add(const Tally& other) {
    *this = {moves + other.moves,
             top1 + other.top1,
             top3 + other.top3,
             policy_loss + other.policy_loss,
             results + other.results,
             value_loss + other.value_loss,
             value_error + other.value_error};
}

SupervisedLosses supervised_losses(GradGraph& graph, const Network& network, const Examples& examples,
                                   Buffer* moments) {
    if (!network.has_policy()) {
        const Var logits = network.forward(graph, examples.inputs, {.moments = moments}).value;
        const Var rewards = graph.constant(examples.rewards, logits.shape);
        const Var known = graph.constant(examples.known, logits.shape);
        const Var chances = combine(0.5F, rewards, 0.5F, known);
        const Var value = static_cast<float>(logits.size()) * logistic_loss(logits, chances);
        const Var misses = activate(0.5F * logits, Activation::tanh) - rewards;
        return {std::nullopt, value, misses * known, std::nullopt};
    }
    const auto [log_probabilities, values] =
        network.forward(graph, examples.inputs, {.policy = true, .value = ValueForm::reward, .moments = moments});
    const Var policy = -1 * sum(gather(log_probabilities, examples.played));
    const Var misses = values - graph.constant(examples.rewards, values.shape);
    const Var errors = misses * graph.constant(examples.known, values.shape);
    const Var value = sum(errors * errors);
    return {policy, value, errors, places_of_played(graph, log_probabilities, examples)};
}

void minimise_supervised_loss(Shard& shard, const Examples& examples, float value_weight) {
    const auto results = std::ranges::count_if(examples.known, [](float known) { return known != 0; });
    shard.result.write(
        TallyCounts{examples.rewards.size(), examples.played.size(), static_cast<std::uint64_t>(results)});
    if (examples.rewards.empty()) return;
    const SupervisedLosses losses = supervised_losses(shard.graph(), shard.network(), examples, shard.moments());
    const auto if_any = [](const std::optional<Var>& x) { return x ? extent_of(*x) : Extent{}; };
    shard.minimise(losses.policy ? combine(1, *losses.policy, value_weight, losses.value) : value_weight * losses.value,
                   {extent_of(losses.value), extent_of(losses.errors), if_any(losses.policy), if_any(losses.places)});
}

Tally tally_of(BatchResult result) {
    Tally total;
    for (auto& [written, reported] : result.shards) {
        const auto counts = written.read<TallyCounts>();
        if (counts.examples == 0) continue;
        Tally tally{.moves = counts.moves, .results = counts.results, .value_loss = reported.read<float>()};
        KahanSum errors;
        for (std::uint64_t i = 0; i < counts.examples; ++i) errors.add(std::abs(reported.read<float>()));
        tally.value_error = errors.value();
        if (counts.moves > 0) tally.policy_loss = reported.read<float>();
        for (std::uint64_t i = 0; i < counts.moves; ++i) {
            const auto place = reported.read<float>();
            tally.top1 += place <= 1 ? 1 : 0;
            tally.top3 += place <= 3 ? 1 : 0;
        }
        total.add(tally);
    }
    return total;
}

}  // namespace chessrl
