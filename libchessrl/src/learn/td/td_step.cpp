// One step of td: its updates, its games, and what it leaves in the learner.

#include <chessrl/learn/td/detail/td_trainer.hpp>

#include "learn/td/td_streams.hpp"

namespace chessrl {
namespace {

/// A game as part of a chunk's result. The reason for its outcome is left out.
void write_self_play_game(ByteWriter& out, const SelfPlayGame& game) {
    out.write_list(game.plies);
    out.write_list(game.boards);
    out.write_list(game.leaves);
    out.write(game.outcome.result);
    out.write(game.nodes);
    out.write(game.adjudicated);
    out.write(game.final_score);
}

SelfPlayGame read_self_play_game(ByteReader& in) {
    SelfPlayGame game;
    in.read_list(game.plies);
    in.read_list(game.boards);
    in.read_list(game.leaves);
    game.outcome.result = in.read<Result>();
    game.nodes = in.read<std::uint64_t>();
    game.adjudicated = in.read<bool>();
    game.final_score = in.read<std::optional<int>>();
    return game;
}

Result result_to_learn(const SelfPlayGame& game) { return game.adjudicated ? Result::unfinished : game.outcome.result; }

void append_game(PlayedGames& all, const SelfPlayGame& game) {
    const Result result = result_to_learn(game);
    const double for_white =
        game.final_score ? score_to_value(*game.final_score) : static_cast<float>(reward(result, white));
    const bool white_starts = game.plies.empty() || game.plies[0].mover == white;
    all.results.push_back(result == Result::unfinished ? std::nan("") : white_starts ? for_white : -for_white);
    for (const SelfPlayGame::Ply& ply : game.plies) {
        all.values.push_back(score_to_value(ply.score));
        all.kept.push_back(ply.kept ? 1 : 0);
        if (game.leaves.empty()) continue;
        all.leaf_plies.push_back(ply.leaf_plies);
        all.leaf_kept.push_back(ply.leaf_kept ? 1 : 0);
    }
    all.starts.push_back(all.plies());
    all.boards.insert(all.boards.end(), game.boards.begin(), game.boards.end());
    all.leaves.insert(all.leaves.end(), game.leaves.begin(), game.leaves.end());
}

}  // namespace

/// The replay buffer holds a target as the chance to win, with a draw as a half.
class TdTrainer::Step final : public SelfPlayStep {
public:
    Step(TdTrainer& learner, StepContext& context)
        : SelfPlayStep(context, learner.trainer_, learner.memory(), start_of(learner)),
          learner_(&learner),
          settings_(&learner.settings_),
          sampling_(settings_->seed, {TdStream::sampling, number()}) {}

    /// With one shard, the games have the weights from before the updates. So one chunk can make those beside the
    /// games.
    void run_overlapped() {
        updates_beside_games_ = [this](ByteWriter& result) {
            Executor this_thread;
            StepContext alone(this_thread, context_->stop_flag());
            Step own(*learner_, alone);
            KahanSum losses;
            for (std::size_t left = updates(); left > 0; --left) losses.add(own.update(own.draw()));
            result.write(losses.value());
            own.trainer_.state().write(result);
        };
        play();
        add(targets());
    }

private:
    static Start start_of(const TdTrainer& learner) {
        const Replay& replay = learner.replay_;
        const auto earned = static_cast<std::uint64_t>(learner.settings_.reuse * static_cast<double>(replay.total()));
        return {.seed = learner.settings_.seed,
                .number = learner.progress().steps,
                .updates = (earned - std::min(earned, learner.drawn_)) / learner.batch_size(),
                .batch_size = learner.batch_size(),
                .oldest_sample = replay.total() - replay.size(),
                .next_sample = replay.total()};
    }

    [[nodiscard]] std::size_t board_size() const { return learner_->game_.pieces.packed_size(); }

    std::vector<std::uint64_t> draw_numbers() override {
        std::vector<std::uint64_t> numbers(batch_size());
        for (std::uint64_t& drawn : numbers) drawn = learner_->replay_.draw(sampling_);
        return numbers;
    }

    [[nodiscard]] std::size_t shards(std::size_t samples) const override { return learner_->shards(samples); }

    [[nodiscard]] Schedule schedule() const override {
        return {.lr = learner_->rate(),
                .earlier_updates = static_cast<std::uint64_t>(settings_->head_start * settings_->reuse) / batch_size(),
                .further_decay = learner_->square_decay()};
    }

    ShardTargets encode(Shard& shard, std::span<const std::uint64_t> numbers) const override {
        std::vector<const std::byte*> samples;
        samples.reserve(numbers.size());
        for (const std::uint64_t drawn : numbers) {
            const std::byte* sample = samples.emplace_back(learner_->replay_.at(drawn));
            __builtin_prefetch(sample);
            __builtin_prefetch(sample + board_size());
        }
        add_packed_samples(shard, [&](std::size_t i) { return samples[i - shard.first]; });
        ShardTargets targets{.values = shard.targets, .policy_sizes = std::vector<std::uint32_t>(numbers.size())};
        for (float& value : targets.values) value = 2 * value - 1;
        return targets;
    }

    void minimise(Shard& shard, const ShardTargets& /*targets*/, std::span<const float> weights) const override {
        if (weights.empty()) return minimise_value_loss(shard, shard.inputs, shard.targets);
        const Var logits = shard.forward(shard.inputs).value;
        const Var chances = shard.graph().constant(shard.targets, logits.shape);
        shard.minimise(sum(shard.graph().constant(weights, logits.shape) * logistic_losses(logits, chances)));
    }

    PlayedGames play_games(bool with_leaves) override {
        const auto soft_nodes =
            static_cast<std::uint64_t>(std::min(learner_->scheduled(settings_->nodes, settings_->nodes_growth), 1e7F));
        const Model model = (settings_->shards == 1 ? learner_->trainer_ : trainer_).model();
        const auto make_player = learner_->self_players(model, soft_nodes, context_->stop_flag());
        const std::size_t count = learner_->games_of_step();
        const std::size_t per_chunk = settings_->games_per_chunk;
        const std::size_t update_chunks = updates_beside_games_ ? 1 : 0;
        const auto play_chunk = [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
            if (chunk < update_chunks) return updates_beside_games_(result);
            const ProfileZone zone("td: self-play");
            const GamePlayer player = make_player();
            const std::size_t first = (chunk - update_chunks) * per_chunk;
            for (std::size_t index = first; index < std::min(first + per_chunk, count); ++index) {
                std::string record;
                write_self_play_game(
                    result, player(Random(settings_->seed, {TdStream::self_play, number(), index}), with_leaves,
                                   index == 0 && is_sampled(number() + 1) ? &record : nullptr));
                result.write_list(record);
            }
        };
        const auto results = context_->run_chunks(update_chunks + (count + per_chunk - 1) / per_chunk, play_chunk);

        if (updates_beside_games_) {
            ByteReader updated(results[0]);
            count_updates(updates(), updated.read<double>());
            trainer_.state().read(updated);
        }
        PlayedGames all;
        std::string record;
        for (const Bytes& result : results.subspan(update_chunks)) {
            for (ByteReader in(result); in.remaining() > 0; records_ += record) {
                append_game(all, played_.emplace_back(read_self_play_game(in)));
                in.read_list(record);
            }
        }
        return all;
    }

    [[nodiscard]] std::vector<double> own_targets() const override {
        std::vector<double> values;
        for (const SelfPlayGame& game : played_) {
            for (const double chance : td_targets(game.plies, result_to_learn(game), settings_->lambda,
                                                  settings_->discount, game.final_score))
                values.push_back(2 * chance - 1);
        }
        return values;
    }

    /// Each is a packed board, and then its target.
    [[nodiscard]] Bytes new_samples() const {
        const Targets& given = added();
        const Bytes& boards = given.at_leaves ? games().leaves : games().boards;
        Bytes samples;
        ByteWriter out(samples);
        for (std::size_t ply = 0; ply < given.values.size(); ++ply) {
            if (given.kept[ply] == 0) continue;
            const bool changes_side = given.at_leaves && games().leaf_plies[ply] % 2 == 1;
            std::memcpy(out.extend(board_size()), &boards[ply * board_size()], board_size());
            out.write(static_cast<float>((1 + (changes_side ? -given.values[ply] : given.values[ply])) / 2));
        }
        return samples;
    }

    StepReport commit() override {
        StepReport report{.games = played_.size(), .positions = games().plies(), .records = records_};
        std::uint64_t draws = 0;
        for (const SelfPlayGame& game : played_) {
            report.nodes += game.nodes;
            draws += game.outcome.result == Result::draw ? 1 : 0;
        }

        std::optional<Pupil> taught = learner_->pupil_;
        std::optional<double> pupils_loss;
        if (taught) {
            pupils_loss =
                taught->learn(*context_, learner_->lesson_game(trainer_.model(), *context_),
                              static_cast<std::size_t>(settings_->teaching * static_cast<double>(report.nodes)),
                              Random(settings_->seed, {TdStream::teaching, number()}));
            taught->trainer().check(number() + 1);
        }

        const ProfileZone zone("td: merge");
        const float step_rate = learner_->rate();
        learner_->replay_.add(new_samples());
        learner_->trainer_ = std::move(trainer_);
        learner_->pupil_ = std::move(taught);
        learner_->drawn_ += updates() * batch_size();
        learner_->widen_if_due();
        learner_->add_parts_if_due();
        report.metrics = {mean_loss(),
                          per(draws, report.games),
                          per(report.positions, report.games),
                          per(report.nodes, report.positions),
                          step_rate,
                          learner_->replay_.size()};
        if (learner_->pupil_) report.metrics.push_back(pupils_loss);
        return report;
    }

    TdTrainer* learner_;
    const TdSettings* settings_;
    Random sampling_;
    std::function<void(ByteWriter&)> updates_beside_games_;
    std::vector<SelfPlayGame> played_;
    std::string records_;
};

StepReport TdTrainer::step(StepContext& context) {
    Step step(*this, context);
    if (settings_.shards != 1 || parts().any()) return run_parts(step);
    step.run_overlapped();
    return finish(step);
}

}  // namespace chessrl
