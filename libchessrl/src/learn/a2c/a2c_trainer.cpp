#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/a2c/detail/a2c_trainer.hpp>
#include <chessrl/learn/detail/network_settings.hpp>

#include <algorithm>

namespace chessrl {
namespace {

enum class A2cStream : std::uint8_t { initial_weights, moves, games };

Random a2c_stream(const A2cSettings& settings, A2cStream stream, std::uint64_t step = 0, std::uint64_t chunk = 0) {
    return {settings.seed, {static_cast<std::uint64_t>(stream), step, chunk}};
}

constexpr std::size_t opponent_count = 3;

JobInfo a2c_info(std::string_view game, std::string_view record_extension, const A2cSettings& settings) {
    if (settings.greedy_share + settings.random_share > 1) fail("greedy_share and random_share add up to more than 1");
    return {"a2c",
            std::string(game),
            std::string(record_extension),
            to_json(validated(settings).describe()),
            {{"loss", "Total loss"},
             {"policy_loss", "Policy loss"},
             {"value_loss", "Value loss"},
             {"entropy", "Entropy of the policy"},
             {"game_plies", "Plies a game"},
             {"decisive_rate", "Share of games decided"},
             {"resign_rate", "Share of games resigned"},
             {"temperature", "Temperature"},
             {"lr", "Learning rate"},
             {"score_random", "Score against random"},
             {"score_greedy", "Score against greedy"},
             {"score_snapshot", "Score against an earlier snapshot"},
             {"elo_random", "Elo against random"},
             {"elo_greedy", "Elo against greedy"},
             {"elo_snapshot", "Elo against an earlier snapshot"}}};
}

/// Sums over the shards of a step.
struct A2cTotals : Rollout::Totals {
    explicit A2cTotals(BatchResult result) {
        std::string record;
        for (auto& [written, reported] : result.shards) {
            const auto totals = written.read<Totals>();
            for (const auto count : {&Totals::games, &Totals::plies, &Totals::turns, &Totals::decisive,
                                     &Totals::resigned, &Totals::audits, &Totals::audits_lost})
                this->*count += totals.*count;
            written.read_list(record);
            records += record;
            while (reported.remaining() > 0) {
                for (KahanSum* loss : {&policy_loss, &value_loss, &entropy}) loss->add(reported.read<float>());
            }
        }
    }

    KahanSum policy_loss;
    KahanSum value_loss;
    KahanSum entropy;
    std::string records;
};

std::unique_ptr<Network> first_a2c_network(const GameEncodings& game, const A2cSettings& settings, const Model* init,
                                           Backend& backend) {
    const NetworkDesign design{.network = settings.network,
                               .widths = {settings.hidden1, settings.hidden2},
                               .view = view_of_setting(settings.view),
                               .move_units = settings.move_units};
    auto network = starting_network(game, design, init, a2c_stream(settings, A2cStream::initial_weights), backend);
    if (!network->has_policy())
        fail("a2c needs a network with a policy, and the network {} has none", network->architecture());
    check_network_settings(settings, *network, init != nullptr,
                           {"network", "hidden1", "hidden2", "view", "move_units"});
    return network;
}

}  // namespace

A2cTrainer::A2cTrainer(const GameEncodings& game, std::string_view record_extension, const A2cSettings& settings,
                       const Model* init, Backend& backend)
    : Learner(a2c_info(game.pieces.game(), record_extension, settings), init),
      settings_(validated(settings)),
      trainer_(game, first_a2c_network(game, settings_, init, backend), {.averaging = settings_.averaging}),
      snapshot_(network().parameters()),
      snapshot_statistics_(network().statistics()) {}

float A2cTrainer::temperature() const {
    return linear_schedule(settings_.temperature, settings_.final_temperature, settings_.anneal_steps,
                           static_cast<double>(progress().steps));
}

std::uint64_t A2cTrainer::evaluation_number(std::uint64_t steps) const {
    const std::uint64_t every = settings_.eval_every;
    return every > 0 && steps % every == 0 ? steps / every : 0;
}

void A2cTrainer::play_and_learn(Shard& shard, const Network& actor, const Parameters& weights) const {
    const std::uint64_t step = progress().steps;
    const std::size_t chunk = shard.index;
    const std::size_t games =
        std::min<std::size_t>(settings_.games_per_chunk, settings_.games_per_step - chunk * settings_.games_per_chunk);
    Rollout& rollout = *rollouts_[shard.worker];
    std::string record;
    {
        const ProfileZone zone("a2c: games");
        rollout.start(actor, weights, games, temperature(), gate_.open(),
                      a2c_stream(settings_, A2cStream::moves, step, chunk));
        play_games(rollout, a2c_stream(settings_, A2cStream::games, step, chunk),
                   chunk == 0 && is_sampled(step + 1) ? &record : nullptr);
    }
    rollout.learn(shard);
    shard.result.write(rollout.totals());
    shard.result.write_list(record);
}

void A2cTrainer::rate_model(StepContext& context, const Trainer& trainer, std::uint64_t steps,
                            StepReport& report) const {
    const Evaluation evaluation{trainer.model(), steps, network().model(snapshot_, snapshot_statistics_),
                                context.stop_flag()};
    const bool keeps_games = evaluation_number(steps) > 0 && is_sampled(evaluation_number(steps));
    const auto play = [&](std::size_t opponent, int /*worker*/, ByteWriter& result) {
        const ProfileZone zone("a2c: evaluation");
        std::string record;
        result.write(play_evaluation(evaluation, static_cast<Opponent>(opponent), keeps_games ? &record : nullptr));
        result.write_list(record);
    };
    const std::span<const Bytes> results = context.run_chunks(opponent_count, play);

    // The scores and then the Elo are the last metrics.
    const std::size_t first_elo = info().metrics.size() - opponent_count;
    const std::size_t first_score = first_elo - opponent_count;
    report.metrics.resize(info().metrics.size());
    std::string record;
    for (std::size_t opponent = 0; opponent < opponent_count; ++opponent) {
        ByteReader chunk(results[opponent]);
        const auto match = chunk.read<MatchResult>();
        report.metrics[first_score + opponent] = match.score();
        report.metrics[first_elo + opponent] = match.elo();
        chunk.read_list(record);
        report.records += record;
    }
}

std::vector<std::optional<double>> A2cTrainer::evaluate(StepContext& context) {
    if (settings_.eval_every == 0 || evaluation_number(progress().steps) > 0) return {};
    StepReport report;
    rate_model(context, trainer_, progress().steps, report);
    return report.metrics;
}

Schedule A2cTrainer::schedule() const {
    return {.lr = settings_.lr,
            .decay = settings_.lr_half_life > 0 ? 1.0 : 0.0,
            .scale = settings_.lr_half_life,
            .progress = static_cast<double>(progress().steps),
            .warmup = static_cast<double>(settings_.warmup),
            .earlier_updates = has_init() ? static_cast<std::uint64_t>(settings_.warmup) : 0};
}

void A2cTrainer::take_snapshot() {
    snapshot_ = trainer_.model_weights();
    snapshot_statistics_ = trainer_.state().statistics;
}

StepReport A2cTrainer::step(StepContext& context) {
    while (std::ssize(rollouts_) < context.workers())
        rollouts_.push_back(std::make_unique<Rollout>(network().backend(), settings_));
    for (const auto& rollout : rollouts_) rollout->stop_on(context.stop_flag());
    const Parameters& weights = trainer_.state().weights;
    const std::shared_ptr<const Network> folded = trainer_.folded(weights);
    const std::size_t shards = (settings_.games_per_step + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const Batch batch{shards, shards, [&](Shard& shard) {
                          play_and_learn(shard, folded ? *folded : network(), folded ? folded->parameters() : weights);
                      }};

    // The matches of an evaluation can be interrupted, so the learner then takes the new weights only after them.
    const std::uint64_t steps = progress().steps + 1;
    const std::uint64_t evaluation = evaluation_number(steps);
    std::optional<Trainer> copy;
    Trainer& trainer = evaluation > 0 ? copy.emplace(trainer_) : trainer_;
    const float rate = trainer.rate(schedule());
    const A2cTotals all(trainer.update(context, batch, schedule()));
    trainer.check(steps);

    const double loss = all.policy_loss.value() + settings_.value_weight * all.value_loss.value() -
                        settings_.entropy_weight * all.entropy.value();
    StepReport report{.games = all.games, .positions = all.plies};
    report.records = all.records;
    report.metrics = {per(loss, all.turns),
                      per(all.policy_loss.value(), all.turns),
                      per(all.value_loss.value(), all.turns),
                      per(all.entropy.value(), all.turns),
                      per(all.plies, all.games),
                      per(all.decisive, all.games),
                      per(all.resigned, all.games),
                      temperature(),
                      rate};
    report.metrics.resize(info().metrics.size());
    if (copy) {
        rate_model(context, *copy, steps, report);
        trainer_ = std::move(*copy);
        if (std::has_single_bit(evaluation)) take_snapshot();
    }
    gate_.record(all.audits, all.audits_lost);
    return report;
}

void A2cTrainer::save(TensorFile& state) const {
    trainer_.save(state);
    save_values(state, "state.snapshot", snapshot_);
    save_values(state, "state.snapshot_statistics", snapshot_statistics_);
    state.add<std::byte>("state.resignation", {sizeof gate_}, std::as_bytes(std::span(&gate_, 1)));
}

void A2cTrainer::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    trainer_.load(checkpoint);
    take_snapshot();  // for the layout
    load_values(state, "state.snapshot", snapshot_);
    load_values(state, "state.snapshot_statistics", snapshot_statistics_);
    gate_ = ByteReader(state.get<std::byte>("state.resignation", {sizeof gate_})).read<ResignationGate>();
}

}  // namespace chessrl
