#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/math.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/a2c/a2c_trainer.hpp>

#include <algorithm>

namespace chessrl {
namespace {

enum class A2cStream : std::uint8_t { initial_weights, moves, games };

Random a2c_stream(const A2cSettings& settings, A2cStream stream, std::uint64_t step = 0, std::uint64_t chunk = 0) {
    return {settings.seed, {static_cast<std::uint64_t>(stream), step, chunk}};
}

constexpr std::size_t opponent_count = 3;

LearnerInfo a2c_info(const BoardState& encoding, std::string_view record_extension, const A2cSettings& settings) {
    if (settings.greedy_share + settings.random_share > 1) fail("greedy_share and random_share add up to more than 1");
    return {"a2c",
            std::string(encoding.game),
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

ActorCritic first_actor_critic(const BoardState& encoding, const A2cSettings& settings, const Model* init,
                               Backend& backend) {
    const std::array<std::size_t, 2> sizes{static_cast<std::size_t>(settings.hidden1),
                                           static_cast<std::size_t>(settings.hidden2)};
    if (init == nullptr)
        return {encoding, sizes[0], sizes[1], a2c_stream(settings, A2cStream::initial_weights), backend};
    if (const auto given = ActorCritic::hidden_sizes(*init); given != sizes) {
        fail("hidden1 and hidden2 are {} and {}, but the init model has {} and {}", sizes[0], sizes[1], given[0],
             given[1]);
    }
    return {encoding, *init, backend};
}

}  // namespace

A2cTrainer::A2cTrainer(const BoardState& encoding, std::string_view record_extension, const A2cSettings& settings,
                       const Model* init, Backend& backend)
    : Learner(a2c_info(encoding, record_extension, settings), init),
      settings_(settings),
      network_(first_actor_critic(encoding, settings, init, backend)),
      state_(network_.parameters(), {}),
      snapshot_(network_.parameters()),
      gradients_(snapshot_.zeros()) {}

float A2cTrainer::temperature() const {
    return linear_schedule(settings_.temperature, settings_.final_temperature, settings_.anneal_steps,
                           static_cast<double>(progress().steps));
}

std::uint64_t A2cTrainer::evaluation_number() const {
    const std::uint64_t every = settings_.eval_every;
    return every > 0 && progress().steps % every == 0 ? progress().steps / every + 1 : 0;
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

void A2cTrainer::evaluation_chunk(Opponent opponent, ByteWriter& result) const {
    const ProfileZone zone("a2c: evaluation");
    std::string record;
    result.write(evaluate(current_model(), opponent, network_.model(snapshot_),
                          is_sampled(evaluation_number()) ? &record : nullptr));
    result.write_list(record);
}

Rollout::Totals A2cTrainer::update(std::span<const Bytes> results, StepReport& report) {
    const ProfileZone zone("a2c: merge and update");
    Rollout::Totals all;
    std::array<KahanSum, 3> losses;
    std::string record;
    for (const Bytes& bytes : results) {
        ByteReader chunk(bytes);
        const auto totals = chunk.read<Rollout::Totals>();
        using T = Rollout::Totals;
        for (const auto count :
             {&T::games, &T::plies, &T::turns, &T::decisive, &T::resigned, &T::audits, &T::audits_lost})
            all.*count += totals.*count;
        losses[0].add(totals.policy_loss);
        losses[1].add(totals.value_loss);
        losses[2].add(totals.entropy);
        chunk.read_list(record);
        report.records += record;
    }
    all.policy_loss = losses[0].value();
    all.value_loss = losses[1].value();
    all.entropy = losses[2].value();

    gradients_.blend(1 / static_cast<float>(std::max<std::uint64_t>(all.turns, 1)), gradients_, 0);
    state_.adam.step(state_.weights, gradients_, rate());
    if (settings_.averaging >= 1) {
        state_.update_average(state_.adam.steps, settings_.averaging);
    } else {
        state_.average.values() = state_.weights.values();
    }
    gate_.record(all.audits, all.audits_lost);
    return all;
}

float A2cTrainer::rate() const {
    if (settings_.lr_half_life == 0) return static_cast<float>(settings_.lr);
    return power_schedule(settings_.lr, settings_.lr_half_life, -1, static_cast<double>(progress().steps));
}

StepReport A2cTrainer::step(StepContext& context) {
    while (std::ssize(rollouts_) < context.workers())
        rollouts_.push_back(std::make_unique<Rollout>(network_, state_.weights, settings_));
    const std::size_t matches = evaluation_number() > 0 ? opponent_count : 0;
    const std::size_t game_chunks =
        (settings_.games_per_step + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const auto play = [&](std::size_t chunk, int worker, ByteWriter& result) -> const Buffer* {
        if (chunk >= matches) return &games_chunk(chunk - matches, *rollouts_[worker], result);
        evaluation_chunk(static_cast<Opponent>(chunk), result);
        return nullptr;
    };
    const auto results = context.sum_chunks(matches + game_chunks, play, 1, gradients_);

    if (std::has_single_bit(evaluation_number())) snapshot_ = state_.average;
    StepReport report;
    const Rollout::Totals all = update(results.subspan(matches), report);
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
    const std::size_t scores = report.metrics.size();
    report.metrics.resize(scores + 2 * opponent_count);
    std::string record;
    for (std::size_t i = 0; i < matches; ++i) {
        ByteReader chunk(results[i]);
        const auto match = chunk.read<MatchResult>();
        report.metrics[scores + i] = match.score();
        report.metrics[scores + opponent_count + i] = match.elo();
        chunk.read_list(record);
        report.records += record;
    }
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
