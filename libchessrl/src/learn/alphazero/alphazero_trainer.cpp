#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/alphazero/detail/alphazero_trainer.hpp>
#include <chessrl/learn/detail/network_settings.hpp>

#include <numeric>

namespace chessrl {
namespace {

struct AlphaZeroStream {
    enum : std::uint8_t { initial_weights, first_games, sampling };
};

JobInfo alphazero_info(const GameEncodings& game, std::string_view record_extension,
                       const AlphaZeroSettings& settings) {
    return {"alphazero",
            std::string(game.pieces.game()),
            std::string(record_extension),
            to_json(validated(settings).describe()),
            {{"loss", "Total loss"},
             {"policy_loss", "Cross-entropy against the search's policy"},
             {"value_loss", "Squared error of the value"},
             {"draw_rate", "Share of games not decided"},
             {"game_plies", "Searched plies a game"},
             {"move_simulations", "Simulations a move"},
             {"evaluated_share", "Share of simulations that needed the network"},
             {"leaf_batch", "Positions in a batch of self-play"},
             {"lr", "Learning rate"},
             {"replay", "Positions in replay"}},
            /*data_sha256=*/"",
            /*sequential=*/false,
            /*revision=*/2};
}

std::unique_ptr<Network> alphazero_network(const GameEncodings& game, const AlphaZeroSettings& settings,
                                           const Model* init, Backend& backend) {
    auto network = starting_network(game, settings.design(), init,
                                    Random(settings.seed, {AlphaZeroStream::initial_weights}), backend);
    if (!network->has_policy())
        fail("alphazero needs a network with a policy, and {} has none", network->architecture());
    check_network_settings(settings, *network, init != nullptr, {"network", "widths", "blocks", "view", "relations"});
    return network;
}

}  // namespace

AlphaZeroTrainer::AlphaZeroTrainer(const GameEncodings& game, std::string_view record_extension,
                                   const AlphaZeroSettings& settings, const Model* init, Backend& backend)
    : Learner(alphazero_info(game, record_extension, settings), init),
      settings_(settings),
      game_(game),
      trainer_(game, alphazero_network(game, settings, init, backend),
               {.weight_decay = settings.weight_decay, .averaging = settings.averaging}),
      replay_(settings.replay_share, settings.replay_limit) {
    Random seeds(settings.seed, {AlphaZeroStream::first_games});
    while (std::ssize(games_) < settings.parallel_games) games_.push_back({seeds.next()});
}

Schedule AlphaZeroTrainer::schedule() const {
    return {.lr = settings_.lr,
            .decay = settings_.lr_decay,
            .scale = settings_.schedule_scale,
            .progress = static_cast<double>(replay_.total()),
            .warmup = static_cast<double>(settings_.warmup),
            .earlier_updates = has_init() ? static_cast<std::uint64_t>(settings_.warmup) : 0};
}

SelfPlayOptions AlphaZeroTrainer::self_play_options() const {
    const float simulations =
        std::min(power_schedule(settings_.simulations, settings_.schedule_scale, settings_.simulations_growth,
                                static_cast<double>(replay_.total())),
                 1e6F);
    return {settings_.search,        static_cast<int>(simulations), settings_.full_share, settings_.cheap_simulations,
            settings_.opening_plies, settings_.temperature_plies,   settings_.ply_cap,    settings_.chess960};
}

Model AlphaZeroTrainer::model_of(const Trainer& trainer) const {
    Model model = trainer.model();
    settings_.search_for_play().store(model);
    return model;
}

/// The loss is the value's squared error, and the policy's cross-entropy against that of the search.
void AlphaZeroTrainer::loss(std::uint64_t update, Shard& shard) const {
    const ProfileZone zone("alphazero: gradient");
    Random random(settings_.seed, {AlphaZeroStream::sampling, progress().steps, update, shard.index});
    std::vector<float> policy_targets;
    std::uint64_t policies = 0;
    for (std::size_t i = 0; i < shard.samples; ++i) {
        const GameReplay::Sample sample = replay_.draw(random);
        add_sample(sample, i, shard.network().encoding(), shard.inputs);
        const auto total = static_cast<float>(std::accumulate(sample.policy.begin(), sample.policy.end(), 0));
        for (const std::uint8_t weight : sample.policy) policy_targets.push_back(static_cast<float>(weight) / total);
        policies += sample.policy.empty() ? 0 : 1;
        shard.targets.push_back(sample.value);
    }
    shard.result.write(policies);

    const Heads heads = shard.forward(shard.inputs, {.policy = policies > 0, .value = ValueForm::reward});
    const Var errors = heads.value - shard.graph().constant(shard.targets, heads.value.shape);
    const Var value_loss = sum(errors * errors);
    const Var weighted = static_cast<float>(settings_.value_weight) * value_loss;
    if (policies == 0) return shard.minimise(weighted, {extent_of(value_loss)});
    const Var log_likelihood = sum(heads.policy * shard.graph().constant(policy_targets, heads.policy.shape));
    shard.minimise(weighted - log_likelihood, {extent_of(value_loss), extent_of(log_likelihood)});
}

void AlphaZeroTrainer::update(StepContext& context, Trainer& trainer, Losses& losses) const {
    const Batch batch{static_cast<std::size_t>(settings_.batch),
                      static_cast<std::size_t>((settings_.batch + settings_.chunk - 1) / settings_.chunk),
                      [&](Shard& shard) { loss(trainer.state().adam.steps, shard); }};
    for (ShardResult& shard : trainer.update(context, batch, schedule()).shards) {
        const auto policies = shard.written.read<std::uint64_t>();
        losses.value += shard.reported.read<float>();
        if (policies > 0) losses.policy -= shard.reported.read<float>();
        losses.policies += policies;
    }
    losses.samples += batch.size;
}

/// The result is the totals, the games that go on, and then each game that ended, with its positions and any record.
void AlphaZeroTrainer::play_chunk(std::size_t chunk, const std::shared_ptr<const Network>& network,
                                  const std::atomic<bool>* stop, ByteWriter& result) const {
    const ProfileZone zone("alphazero: self-play");
    const std::size_t first = chunk * settings_.games_per_chunk;
    const std::span own =
        std::span(games_).subspan(first, std::min<std::size_t>(settings_.games_per_chunk, games_.size() - first));
    std::vector<SearchedGame> games(own.begin(), own.end());

    Bytes finished;
    std::uint64_t count = 0;
    const auto keep = [&](const SearchedGame& game, const std::function<std::string()>& record) {
        ByteWriter out(finished);
        write_searched_game(out, game);
        out.write_list(positions_of(game));
        const bool is_sample = chunk == 0 && count == 0 && is_sampled(progress().steps + 1);
        out.write_list(is_sample ? record() : std::string());
        ++count;
    };
    result.write(play(network, games, games.size() * settings_.moves_per_step, keep, stop));
    for (const SearchedGame& game : games) write_searched_game(result, game);
    result.write(count);
    std::ranges::copy(finished, result.extend(finished.size()));
}

StepReport AlphaZeroTrainer::step(StepContext& context) {
    // Any chunk can be interrupted, so the updates work on a copy until the last one is done.
    Trainer trainer = trainer_;
    Losses losses;
    const auto earned = static_cast<std::uint64_t>(settings_.reuse * static_cast<double>(replay_.total()));
    while ((trainer.state().adam.steps + 1) * settings_.batch <= earned) update(context, trainer, losses);
    trainer.check(progress().steps + 1);

    const auto network = load_network_for_play(game_, model_of(trainer), trainer.network().backend());
    const std::size_t chunks = (games_.size() + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const auto results = context.run_chunks(chunks, [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
        play_chunk(chunk, network, context.stop_flag(), result);
    });

    const ProfileZone zone("alphazero: merge");
    trainer_ = std::move(trainer);
    const float rate = trainer_.rate(schedule());
    StepReport report;
    SelfPlayTotals totals;
    std::uint64_t undecided = 0;
    std::uint64_t plies = 0;
    for (std::size_t next_game = 0; const Bytes& result : results) {
        ByteReader in(result);
        totals += in.read<SelfPlayTotals>();
        const std::size_t end = std::min(next_game + settings_.games_per_chunk, games_.size());
        while (next_game < end) games_[next_game++] = read_searched_game(in);
        for (auto left = in.read<std::uint64_t>(); left > 0; --left) {
            const SearchedGame game = read_searched_game(in);
            Bytes positions;
            std::string record;
            in.read_list(positions);
            in.read_list(record);
            replay_.add(game, value_targets(game, settings_.lambda), std::move(positions));
            report.records += record;
            ++report.games;
            undecided += game.last_reward.value_or(0) == 0 ? 1 : 0;
            plies += game.turns.size();
        }
    }
    report.positions = totals.moves;
    report.metrics = {per(losses.policy + settings_.value_weight * losses.value, losses.samples),
                      per(losses.policy, losses.policies),
                      per(losses.value, losses.samples),
                      per(undecided, report.games),
                      per(plies, report.games),
                      per(totals.simulations, totals.moves),
                      per(totals.evaluations, totals.simulations),
                      per(totals.evaluations, totals.batches),
                      rate,
                      replay_.size()};
    return report;
}

void AlphaZeroTrainer::save(TensorFile& state) const {
    trainer_.save(state);
    replay_.save(state);
    Bytes games;
    ByteWriter out(games);
    for (const SearchedGame& game : games_) write_searched_game(out, game);
    state.add<std::byte>("state.games_under_way", {games.size()}, games);
}

void AlphaZeroTrainer::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    trainer_.load(checkpoint);
    replay_.load(state, [this](const SearchedGame& game) { return positions_of(game); });
    ByteReader in(*state.at("state.games_under_way").bytes);
    for (SearchedGame& game : games_) game = read_searched_game(in);
}

}  // namespace chessrl
