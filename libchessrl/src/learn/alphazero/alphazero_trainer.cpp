#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/profile.hpp>
#include <chessrl/learn/alphazero/alphazero_trainer.hpp>
#include <chessrl/learn/network_settings.hpp>

#include <numeric>

namespace chessrl {
namespace {

struct AlphaZeroStream {
    enum : std::uint8_t { initial_weights, first_games, sampling };
};

/// Over these first updates the rate rises from zero, so that Adam's first steps do not spoil an init model.
constexpr double alphazero_warmup = 100;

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
             {"replay", "Positions in replay"}}};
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
      network_(alphazero_network(game, settings, init, backend)),
      state_{{network_->parameters(), {.weight_decay = static_cast<float>(settings.weight_decay)}},
             network_->statistics()},
      replay_(settings.replay_share, settings.replay_limit),
      gradients_(network_->parameters().zeros()) {
    Random seeds(settings.seed, {AlphaZeroStream::first_games});
    while (std::ssize(games_) < settings.parallel_games) games_.push_back({seeds.next()});
}

float AlphaZeroTrainer::scheduled(double start, double exponent) const {
    return power_schedule(start, settings_.schedule_scale, exponent, static_cast<double>(replay_.total()));
}

SelfPlayOptions AlphaZeroTrainer::self_play_options() const {
    const float simulations = std::min(scheduled(settings_.simulations, settings_.simulations_growth), 1e6F);
    return {settings_.search,        static_cast<int>(simulations), settings_.full_share, settings_.cheap_simulations,
            settings_.opening_plies, settings_.temperature_plies,   settings_.ply_cap,    settings_.chess960};
}

const Parameters& AlphaZeroTrainer::playing_weights(const State& state) const {
    return settings_.averaging >= 1 ? state.trainable.average : state.trainable.weights;
}

Model AlphaZeroTrainer::model_of(const State& state) const {
    Model model = network_->model(playing_weights(state), state.statistics);
    settings_.search_for_play().store(model);
    return model;
}

std::size_t AlphaZeroTrainer::batch_chunks() const { return (settings_.batch + settings_.chunk - 1) / settings_.chunk; }

/// On a GPU the threads take turns, so they can share one graph, which takes most of the card's memory.
GradGraph& AlphaZeroTrainer::graph_for(Worker& worker, const StepContext& context) {
    GradGraph& graph = (network_->backend().on_host() ? worker : *workers_[0]).graph;
    graph.stop_on(context.stop_flag());
    return graph;
}

AlphaZeroTrainer::Worker& AlphaZeroTrainer::draw_chunk(std::uint64_t key, std::size_t chunk, int worker_index) {
    if (!workers_[worker_index]) workers_[worker_index] = std::make_unique<Worker>(*network_);
    Worker& worker = *workers_[worker_index];
    worker.inputs.clear();
    worker.policy_targets.clear();
    worker.value_targets.clear();

    Random random(settings_.seed, {AlphaZeroStream::sampling, progress().steps, key, chunk});
    const std::size_t size = settings_.batch * (chunk + 1) / batch_chunks() - settings_.batch * chunk / batch_chunks();
    for (std::size_t i = 0; i < size; ++i) {
        const GameReplay::Sample sample = replay_.draw(random);
        add_sample(sample, i % 2 == 1, network_->encoding(), worker.inputs);
        const auto total = static_cast<float>(std::accumulate(sample.policy.begin(), sample.policy.end(), 0));
        for (const std::uint8_t weight : sample.policy)
            worker.policy_targets.push_back(static_cast<float>(weight) / total);
        worker.value_targets.push_back(sample.value);
    }
    return worker;
}

void AlphaZeroTrainer::update(StepContext& context, State& state, Losses& losses) {
    Trainable& trainable = state.trainable;
    const auto gradient_chunk = [&](std::size_t chunk, int worker_index, ByteWriter& result) {
        const ProfileZone zone("alphazero: gradient");
        Worker& worker = draw_chunk(trainable.adam.steps, chunk, worker_index);
        const std::scoped_lock turn(network_->backend());
        GradGraph& graph = graph_for(worker, context);
        worker.gradients.zero();
        graph.reset(trainable.weights, &worker.gradients);
        const bool has_policies = !worker.policy_targets.empty();
        const Heads heads =
            network_->forward(graph, worker.inputs, {.policy = has_policies, .value = ValueForm::reward});

        const Var errors = heads.value - graph.constant(worker.value_targets, heads.value.shape);
        const Var value_loss = sum(errors * errors);
        Var loss = static_cast<float>(settings_.value_weight) * value_loss;
        Extent policy_part;
        if (has_policies) {
            const Var log_likelihood = sum(heads.policy * graph.constant(worker.policy_targets, heads.policy.shape));
            loss = loss - log_likelihood;
            policy_part = extent_of(log_likelihood);
        }
        context.append_to_result(chunk, graph.backend(), {extent_of(value_loss), policy_part});
        Losses own{.samples = worker.inputs.size()};
        for (std::size_t i = 0; i < own.samples; ++i)
            own.policies += worker.inputs.offsets[i + 1] > worker.inputs.offsets[i] ? 1 : 0;
        graph.backward(loss);
        result.write(own);
        return &worker.gradients;
    };
    const float share = 1 / static_cast<float>(settings_.batch);
    for (const Bytes& result : context.sum_chunks(batch_chunks(), gradient_chunk, share, gradients_)) {
        ByteReader in(result);
        auto part = in.read<Losses>();
        part.value = in.read<float>();
        if (part.policies > 0) part.policy = -in.read<float>();
        losses = {losses.policy + part.policy, losses.value + part.value, losses.policies + part.policies,
                  losses.samples + part.samples};
    }

    const ProfileZone zone("alphazero: optimizer");
    const float rate = scheduled(settings_.lr, -settings_.lr_decay);
    trainable.adam.step(trainable.weights, gradients_,
                        linear_schedule(0, rate, alphazero_warmup, static_cast<double>(trainable.adam.steps + 1)));
    if (settings_.averaging >= 1) trainable.update_average(trainable.adam.steps, settings_.averaging);
}

/// The weights that play may be an average, with moments of its own, so these are measured on a batch apart.
void AlphaZeroTrainer::measure_statistics(StepContext& context, State& state) {
    if (state.statistics.count() == 0) return;
    const auto measure = [&](std::size_t chunk, int worker_index, ByteWriter& /*result*/) {
        Worker& worker = draw_chunk(UINT64_MAX - 1, chunk, worker_index);
        const std::scoped_lock turn(network_->backend());
        GradGraph& graph = graph_for(worker, context);
        graph.reset(playing_weights(state));
        network_->forward(graph, worker.inputs, {.policy = !worker.policy_targets.empty(), .moments = &worker.moments});
        return &worker.moments;
    };
    Buffer moments = state.statistics.zeros();
    context.sum_chunks(batch_chunks(), measure, 1 / static_cast<float>(batch_chunks()), moments);
    state.statistics.values().blend(0.5F, moments, 0.5F);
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
    if (std::ssize(workers_) < context.workers()) workers_.resize(context.workers());
    if (!workers_[0]) workers_[0] = std::make_unique<Worker>(*network_);

    // Any chunk can be interrupted, so the updates work on a copy until the last one is done.
    State state = state_;
    Losses losses;
    const auto earned = static_cast<std::uint64_t>(settings_.reuse * static_cast<double>(replay_.total()));
    while ((state.trainable.adam.steps + 1) * settings_.batch <= earned) update(context, state, losses);
    if (losses.samples > 0) measure_statistics(context, state);
    check_divergence(progress().steps + 1, [&] { state.trainable.check_finite(); });

    const auto network = load_network_for_play(game_, model_of(state), network_->backend());
    const std::size_t chunks = (games_.size() + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const auto results = context.run_chunks(chunks, [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
        play_chunk(chunk, network, context.stop_flag(), result);
    });

    const ProfileZone zone("alphazero: merge");
    const float rate = scheduled(settings_.lr, -settings_.lr_decay);
    state_ = std::move(state);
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
    state_.trainable.save(state);
    replay_.save(state);
    Bytes games;
    ByteWriter out(games);
    for (const SearchedGame& game : games_) write_searched_game(out, game);
    state.add<std::byte>("state.games_under_way", {games.size()}, games);
}

void AlphaZeroTrainer::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    state_.trainable.load(state);
    checkpoint.fill(state_.statistics);
    replay_.load(state, [this](const SearchedGame& game) { return positions_of(game); });
    ByteReader in(*state.at("state.games_under_way").bytes);
    for (SearchedGame& game : games_) game = read_searched_game(in);
}

}  // namespace chessrl
