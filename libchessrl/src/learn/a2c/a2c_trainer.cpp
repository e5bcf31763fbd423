#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/math.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/a2c/a2c_trainer.hpp>
#include <chessrl/learn/network_settings.hpp>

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

/// Adds up the totals of the chunks, and appends their sample games to `records`.
Rollout::Totals merge_chunks(std::span<const Bytes> results, std::string& records) {
    using Totals = Rollout::Totals;
    Totals all;
    KahanSum policy_loss;
    KahanSum value_loss;
    KahanSum entropy;
    std::string record;
    for (const Bytes& bytes : results) {
        ByteReader chunk(bytes);
        const auto totals = chunk.read<Totals>();
        for (const auto count : {&Totals::games, &Totals::plies, &Totals::turns, &Totals::decisive, &Totals::resigned,
                                 &Totals::audits, &Totals::audits_lost})
            all.*count += totals.*count;
        policy_loss.add(totals.policy_loss);
        value_loss.add(totals.value_loss);
        entropy.add(totals.entropy);
        chunk.read_list(record);
        records += record;
    }
    all.policy_loss = policy_loss.value();
    all.value_loss = value_loss.value();
    all.entropy = entropy.value();
    return all;
}

std::unique_ptr<Network> first_a2c_network(const GameEncodings& game, const A2cSettings& settings, const Model* init,
                                           Backend& backend) {
    const NetworkDesign design{.network = settings.network,
                               .widths = {settings.hidden1, settings.hidden2},
                               .view = view_of_setting(settings.view)};
    auto network = starting_network(game, design, init, a2c_stream(settings, A2cStream::initial_weights), backend);
    if (!network->has_policy())
        fail("a2c needs a network with a policy, and the network {} has none", network->architecture());
    refuse_batch_normalisation(*network, "a2c");
    check_network_settings(settings, *network, init != nullptr, {"network", "hidden1", "hidden2", "view"});
    return network;
}

}  // namespace

A2cTrainer::A2cTrainer(const GameEncodings& game, std::string_view record_extension, const A2cSettings& settings,
                       const Model* init, Backend& backend)
    : Learner(a2c_info(game.pieces.game(), record_extension, settings), init),
      settings_(validated(settings)),
      network_(first_a2c_network(game, settings_, init, backend)),
      state_(network_->parameters(), {}),
      snapshot_(network_->parameters()),
      gradients_(snapshot_.zeros()) {}

float A2cTrainer::temperature() const {
    return linear_schedule(settings_.temperature, settings_.final_temperature, settings_.anneal_steps,
                           static_cast<double>(progress().steps));
}

std::uint64_t A2cTrainer::evaluation_number(std::uint64_t steps) const {
    const std::uint64_t every = settings_.eval_every;
    return every > 0 && steps % every == 0 ? steps / every : 0;
}

const Buffer& A2cTrainer::games_chunk(std::size_t chunk, Rollout& rollout, ByteWriter& result) const {
    const std::uint64_t step = progress().steps;
    const std::size_t games =
        std::min<std::size_t>(settings_.games_per_chunk, settings_.games_per_step - chunk * settings_.games_per_chunk);
    std::string record;
    {
        const ProfileZone zone("a2c: games");
        rollout.start(games, temperature(), gate_.open(), a2c_stream(settings_, A2cStream::moves, step, chunk));
        play_games(rollout, a2c_stream(settings_, A2cStream::games, step, chunk),
                   chunk == 0 && is_sampled(step + 1) ? &record : nullptr);
    }
    const Buffer& gradients = rollout.learn();
    result.write(rollout.totals());
    result.write_list(record);
    return gradients;
}

void A2cTrainer::rate_weights(StepContext& context, const Parameters& weights, std::uint64_t steps,
                              StepReport& report) const {
    const Evaluation evaluation{network_->model(weights), steps, network_->model(snapshot_), context.stop_flag()};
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
    rate_weights(context, state_.average, progress().steps, report);
    return report.metrics;
}

void A2cTrainer::update(Trainable& state, std::uint64_t turns) {
    const ProfileZone zone("a2c: update");
    gradients_.blend(1 / static_cast<float>(std::max<std::uint64_t>(turns, 1)), gradients_, 0);
    state.adam.step(state.weights, gradients_, rate());
    if (settings_.averaging >= 1) {
        state.update_average(state.adam.steps, settings_.averaging);
    } else {
        state.average.values() = state.weights.values();
    }
    check_divergence(progress().steps + 1, [&] { state.check_finite(); });
}

float A2cTrainer::rate() const {
    if (settings_.lr_half_life == 0) return static_cast<float>(settings_.lr);
    return power_schedule(settings_.lr, settings_.lr_half_life, -1, static_cast<double>(progress().steps));
}

StepReport A2cTrainer::step(StepContext& context) {
    while (std::ssize(rollouts_) < context.workers())
        rollouts_.push_back(std::make_unique<Rollout>(*network_, state_.weights, settings_));
    const std::size_t game_chunks =
        (settings_.games_per_step + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const auto play = [&](std::size_t chunk, int worker, ByteWriter& result) {
        rollouts_[worker]->stop_on(context.stop_flag());
        return &games_chunk(chunk, *rollouts_[worker], result);
    };
    StepReport report;
    const Rollout::Totals all = merge_chunks(context.sum_chunks(game_chunks, play, 1, gradients_), report.records);

    const double loss =
        all.policy_loss + settings_.value_weight * all.value_loss - settings_.entropy_weight * all.entropy;
    report.games = all.games;
    report.positions = all.plies;
    report.metrics = {per(loss, all.turns),
                      per(all.policy_loss, all.turns),
                      per(all.value_loss, all.turns),
                      per(all.entropy, all.turns),
                      per(all.plies, all.games),
                      per(all.decisive, all.games),
                      per(all.resigned, all.games),
                      temperature(),
                      rate()};
    report.metrics.resize(info().metrics.size());

    const std::uint64_t steps = progress().steps + 1;
    if (const std::uint64_t number = evaluation_number(steps); number > 0) {
        // The matches can be interrupted, so the learner takes the new weights only after them.
        Trainable updated = state_;
        update(updated, all.turns);
        rate_weights(context, updated.average, steps, report);
        state_ = std::move(updated);
        if (std::has_single_bit(number)) snapshot_ = state_.average;
    } else {
        update(state_, all.turns);
    }
    gate_.record(all.audits, all.audits_lost);
    return report;
}

void A2cTrainer::save(TensorFile& state) const {
    state_.save(state);
    state.add<float>("state.snapshot", {snapshot_.values().size()}, snapshot_.values().to_host());
    state.add<std::byte>("state.resignation", {sizeof gate_}, std::as_bytes(std::span(&gate_, 1)));
}

void A2cTrainer::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    state_.load(state);
    snapshot_.values().upload(state.get<float>("state.snapshot", {snapshot_.values().size()}));
    gate_ = ByteReader(state.get<std::byte>("state.resignation", {sizeof gate_})).read<ResignationGate>();
}

}  // namespace chessrl
