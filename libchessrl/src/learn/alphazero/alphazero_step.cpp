// One step of alphazero: its updates, its games, and what it leaves in the learner.

#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/alphazero/detail/alphazero_trainer.hpp>
#include <chessrl/models/detail/architectures.hpp>

#include <numeric>

#include "learn/alphazero/alphazero_streams.hpp"

namespace chessrl {

class AlphaZeroTrainer::Step final : public SelfPlayStep {
public:
    Step(AlphaZeroTrainer& learner, StepContext& context)
        : SelfPlayStep(context, learner.trainer_, learner.memory(), start_of(learner)),
          learner_(&learner),
          settings_(&learner.settings_),
          next_draw_(learner.trainer_.state().adam.steps) {}

private:
    struct Finished {
        SearchedGame game;
        Bytes positions{};
    };

    static Start start_of(const AlphaZeroTrainer& learner) {
        const GameReplay& replay = learner.replay_;
        const auto earned = static_cast<std::uint64_t>(learner.settings_.reuse * static_cast<double>(replay.total()));
        const std::uint64_t due = earned / learner.settings_.batch;
        return {.seed = learner.settings_.seed,
                .number = learner.progress().steps,
                .updates = due - std::min(due, learner.trainer_.state().adam.steps),
                .batch_size = static_cast<std::size_t>(learner.settings_.batch),
                .oldest_sample = replay.total() - replay.size(),
                .next_sample = replay.total()};
    }

    /// Each shard has a random stream of its own.
    std::vector<std::uint64_t> draw_numbers() override {
        std::vector<std::uint64_t> numbers;
        const std::size_t count = shards(batch_size());
        for (std::size_t shard = 0; shard < count; ++shard) {
            Random random(settings_->seed, {AlphaZeroStream::sampling, number(), next_draw_, shard});
            while (numbers.size() < batch_size() * (shard + 1) / count)
                numbers.push_back(learner_->replay_.draw(random));
        }
        ++next_draw_;
        return numbers;
    }

    [[nodiscard]] std::size_t shards(std::size_t samples) const override {
        return (samples + settings_->chunk - 1) / settings_->chunk;
    }
    [[nodiscard]] Schedule schedule() const override { return learner_->schedule(); }
    [[nodiscard]] std::size_t policy_size(std::uint64_t drawn) const override {
        return learner_->replay_.at(drawn).policy.size();
    }

    ShardTargets encode(Shard& shard, std::span<const std::uint64_t> numbers) const override {
        ShardTargets targets;
        for (const std::uint64_t drawn : numbers) {
            const GameReplay::Sample sample = learner_->replay_.at(drawn);
            learner_->add_sample(sample, targets.values.size(), shard.network().encoding(), shard.inputs);
            const auto total = static_cast<float>(std::accumulate(sample.policy.begin(), sample.policy.end(), 0));
            for (const std::uint8_t weight : sample.policy)
                targets.policies.push_back(static_cast<float>(weight) / total);
            targets.policy_sizes.push_back(static_cast<std::uint32_t>(sample.policy.size()));
            targets.values.push_back(sample.value);
        }
        return targets;
    }

    /// The loss is the value's squared error, and the policy's cross-entropy against that of the search.
    void minimise(Shard& shard, const ShardTargets& targets, std::span<const float> weights) const override {
        const ProfileZone zone("alphazero: gradient");
        const std::uint64_t policies = shard.samples - std::ranges::count(targets.policy_sizes, 0);
        shard.result.write(policies);
        std::vector<float> weighted_policies;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            for (std::uint32_t left = targets.policy_sizes[i]; left > 0; --left)
                weighted_policies.push_back(weights[i] * targets.policies[weighted_policies.size()]);
        }

        const Heads heads = shard.forward(shard.inputs, {.policy = policies > 0, .value = ValueForm::reward});
        GradGraph& graph = shard.graph();
        const Var errors = heads.value - graph.constant(targets.values, heads.value.shape);
        const Var value_loss =
            sum(errors * (weights.empty() ? errors : errors * graph.constant(weights, errors.shape)));
        const Var weighted = static_cast<float>(settings_->value_weight) * value_loss;
        if (policies == 0) return shard.minimise(weighted, {extent_of(value_loss)});
        const Var log_likelihood = sum(
            heads.policy * graph.constant(weights.empty() ? targets.policies : weighted_policies, heads.policy.shape));
        shard.minimise(weighted - log_likelihood, {extent_of(value_loss), extent_of(log_likelihood)});
    }

    double take_losses(const BatchResult& result) override {
        const double before = policy_losses_ + settings_->value_weight * value_losses_;
        for (ShardResult shard : result.shards) {
            const auto policies = shard.written.read<std::uint64_t>();
            value_losses_ += shard.reported.read<float>();
            if (policies > 0) policy_losses_ -= shard.reported.read<float>();
            policy_samples_ += policies;
        }
        value_samples_ += result.samples;
        return (policy_losses_ + settings_->value_weight * value_losses_ - before) /
               static_cast<double>(result.samples);
    }

    PlayedGames play_games(bool with_leaves) override {
        if (with_leaves) fail("alphazero keeps no best lines, so its games have no leaves");
        const auto network =
            load_network_for_play(learner_->game_, learner_->model_of(trainer_), trainer_.network().backend());
        const std::size_t count = learner_->games_.size();
        const std::size_t per_chunk = settings_->games_per_chunk;
        const auto play_chunk = [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
            learner_->play_chunk(chunk, network, context_->stop_flag(), result);
        };
        PlayedGames all{.policy_starts = {0}};
        std::string record;
        for (const Bytes& result : context_->run_chunks((count + per_chunk - 1) / per_chunk, play_chunk)) {
            ByteReader in(result);
            totals_ += in.read<SelfPlayTotals>();
            for (std::size_t left = std::min(per_chunk, count - under_way_.size()); left > 0; --left)
                under_way_.push_back(read_searched_game(in));
            for (auto left = in.read<std::uint64_t>(); left > 0; --left) {
                Finished& finished = finished_.emplace_back(Finished{read_searched_game(in)});
                in.read_list(finished.positions);
                in.read_list(record);
                records_ += record;
                append(all, finished);
            }
        }
        all.kept.assign(all.plies(), 1);
        return all;
    }

    void append(PlayedGames& all, const Finished& finished) const {
        const SearchedGame& game = finished.game;
        const int first_is_last = game.turns.size() % 2 == 1 ? 1 : -1;
        all.results.push_back(game.last_reward ? first_is_last * *game.last_reward : std::nan(""));
        for (const SearchedGame::Turn& turn : game.turns) {
            all.values.push_back(turn.value);
            all.policy_starts.push_back(all.policy_starts.back() + turn.policy_size);
        }
        all.starts.push_back(all.plies());
        all.policies.insert(all.policies.end(), game.policies.begin(), game.policies.end());
        learner_->pack(finished.positions, all.boards);
    }

    [[nodiscard]] std::vector<double> own_targets() const override {
        std::vector<double> values;
        for (const Finished& finished : finished_)
            std::ranges::copy(value_targets(finished.game, settings_->lambda), std::back_inserter(values));
        return values;
    }

    void check(const Targets& targets) const override {
        if (std::ranges::count(targets.kept, 0) > 0)
            fail("alphazero stores whole games; give a ply the weight 0 to leave it out");
        const std::vector<std::uint64_t>& starts = games().policy_starts;
        for (std::size_t ply = 0; !targets.policies.empty() && ply < games().plies(); ++ply) {
            const auto policy = std::span(targets.policies).subspan(starts[ply], starts[ply + 1] - starts[ply]);
            if (!policy.empty() && std::ranges::max(policy) < 1e-6F)
                fail("the policy target of ply {} is all zero", ply);
        }
    }

    StepReport commit() override {
        const ProfileZone zone("alphazero: merge");
        const float rate = trainer_.rate(schedule());
        learner_->trainer_ = std::move(trainer_);
        learner_->games_ = std::move(under_way_);
        std::uint64_t undecided = 0;
        for (std::size_t index = 0; auto& [game, positions] : finished_) {
            const std::uint64_t first = games().starts[index++];
            if (!added().policies.empty())
                std::copy_n(added().policies.data() + games().policy_starts[first], game.policies.size(),
                            game.policies.begin());
            std::vector<float> values;
            for (const double value : std::span(added().values).subspan(first, game.turns.size()))
                values.push_back(static_cast<float>(value));
            learner_->replay_.add(game, values, std::move(positions));
            undecided += game.last_reward.value_or(0) == 0 ? 1 : 0;
        }
        return {.games = finished_.size(),
                .positions = totals_.moves,
                .metrics = {mean_loss(), per(policy_losses_, policy_samples_), per(value_losses_, value_samples_),
                            per(undecided, finished_.size()), per(games().plies(), finished_.size()),
                            per(totals_.simulations, totals_.moves), per(totals_.evaluations, totals_.simulations),
                            per(totals_.evaluations, totals_.batches), rate, learner_->replay_.size()},
                .records = records_,
                .nodes = totals_.simulations};
    }

    AlphaZeroTrainer* learner_;
    const AlphaZeroSettings* settings_;
    std::uint64_t next_draw_;
    /// Sums over the samples that had the learner's own loss.
    double policy_losses_ = 0;
    double value_losses_ = 0;
    std::uint64_t policy_samples_ = 0;
    std::uint64_t value_samples_ = 0;
    SelfPlayTotals totals_;
    std::vector<SearchedGame> under_way_;
    std::vector<Finished> finished_;
    std::string records_;
};

StepReport AlphaZeroTrainer::step(StepContext& context) {
    Step step(*this, context);
    return run_parts(step);
}

}  // namespace chessrl
