#include <chessrl/core/profile.hpp>
#include <chessrl/learn/online_td/controllers.hpp>
#include <chessrl/learn/online_td/online_td_trainer.hpp>

#include <numeric>

namespace chessrl {
namespace {

/// The network's first weights take stream 0.
struct OnlineStream {
    enum : std::uint8_t { opening = 1, exploration, outcome_order };
};

constexpr std::size_t outcome_batch = 32;

JobInfo online_td_info(std::string_view game, std::string_view record_extension, OnlineTdSettings settings) {
    return {"online-td",
            std::string(game),
            std::string(record_extension),
            to_json(validated(std::move(settings)).describe()),
            {{"online_loss", "Squared error against the search"},
             {"outcome_loss", "Squared error against the outcome"},
             {"heuristic_weight", "The heuristic's weight"},
             {"divergence", "Mean distance between network and heuristic"},
             {"lr", "Learning rate in the search"},
             {"nodes_per_second", "Nodes a second"},
             {"white_score", "White's score in a finished game"},
             {"game_plies", "Plies a game"},
             {"epochs", "Passes over a finished game"}},
            /*data_sha256=*/"",
            /*sequential=*/true};
}

}  // namespace

OnlineTdTrainer::OnlineTdTrainer(std::shared_ptr<OnlineNetworkBase> online, std::string_view game,
                                 std::string_view record_extension, const OnlineTdSettings& settings, const Model* init)
    : Learner(online_td_info(game, record_extension, settings), init),
      settings_(settings),
      online_(std::move(online)),
      state_(online_->state()),
      run_{.weight = static_cast<float>(settings.search.heuristic_weight)} {}

Random OnlineTdTrainer::opening_random() const { return {settings_.seed, {OnlineStream::opening, progress().games}}; }

float OnlineTdTrainer::rate() const {
    return decayed_rate(settings_.lr, settings_.schedule_scale, settings_.lr_decay, progress().games);
}

int OnlineTdTrainer::end_game(StepContext& context, Result result, int plies, RunState& run) {
    Scaling scaling{settings_.post_game_epochs, 1};
    if (settings_.adaptive_scaling)
        scaling = adaptive_scaling(run.online_positions, plies, scaling.epochs, settings_.update_ratio);
    if (result == Result::unfinished || run.weight == 1) scaling.epochs = 0;

    std::vector<int> order(plies);
    std::iota(order.begin(), order.end(), 0);
    Random random(settings_.seed, {OnlineStream::outcome_order, progress().games});
    online_->set_rate_and_batch(rate(), outcome_batch);
    for (int epoch = 0; epoch < scaling.epochs; ++epoch) {
        random.shuffle(std::span(order));
        for (const int ply : order) {
            context.check_stop();
            train_on_outcome(ply, result);
        }
        online_->update();
    }

    if (const auto divergence = per(run.divergence_sum, run.divergence_count)) {
        run.weight =
            annealed_weight(run.weight, static_cast<float>(settings_.search.heuristic_weight),
                            static_cast<float>(*divergence), static_cast<float>(settings_.adaptive_weight_smoothing));
    }
    run = {.weight = run.weight, .live_rate = scaling.live_rate};
    return scaling.epochs;
}

StepReport OnlineTdTrainer::step(StepContext& context) {
    const Stopwatch watch;
    RunState run = run_;
    if (just_changed("heuristic_weight")) run.weight = static_cast<float>(settings_.search.heuristic_weight);
    const float live_rate = rate() * run.live_rate;
    online_->discard_pending();
    online_->state() = state_;
    online_->use_threads(&context.executor());
    online_->stop_on(context.stop_flag());
    online_->set_rate_and_batch(live_rate, settings_.batch);

    SelectiveOptions options = settings_.search;
    options.heuristic_weight = run.weight;
    const Searched searched =
        search_move(context, options, Random(settings_.seed, {OnlineStream::exploration, progress().steps}), run.moves);
    online_->update();
    const auto in_search = online_->take_losses();
    run.divergence_sum += static_cast<float>(searched.divergence.sum.value());
    run.divergence_count += searched.divergence.count;
    run.online_positions += searched.interior_nodes;
    const double speed = static_cast<double>(searched.nodes) / std::max(watch.seconds(), 1e-9);

    StepReport report{.positions = searched.nodes};
    std::optional<double> white_score;
    int epochs = 0;
    if (const auto& outcome = searched.outcome) {
        epochs = end_game(context, outcome->result, searched.plies, run);
        report.games = 1;
        if (outcome->over()) white_score = (1 + reward(outcome->result, white)) / 2.0;
        if (is_sampled(progress().games + 1)) report.records = record(*outcome);
    }
    const auto of_outcome = online_->take_losses();

    Trainable& updated = online_->state();
    if (settings_.averaging > 0 && in_search.updates > 0)
        updated.update_average(progress().steps + 1, settings_.averaging);
    check_divergence(progress().steps + 1, [&] {
        updated.check_finite();
        online_->network().check_playable(settings_.averaging > 0 ? updated.average : updated.weights);
    });
    std::swap(state_, updated);
    run_ = std::move(run);
    report.metrics = {per(in_search.sum, in_search.updates),
                      per(of_outcome.sum, of_outcome.updates),
                      options.heuristic_weight,
                      per(searched.divergence.sum.value(), searched.divergence.count),
                      live_rate,
                      speed,
                      white_score,
                      per(searched.plies, report.games),
                      per(epochs, report.games)};
    return report;
}

Model OnlineTdTrainer::current_model() const {
    Model model = online_->network().model(settings_.averaging > 0 ? state_.average : state_.weights);
    SelectiveOptions options = settings_.search;
    options.heuristic_weight = run_.weight;
    options.store(model);
    return model;
}

void OnlineTdTrainer::save(TensorFile& state) const {
    state_.save(state);
    state.add<std::uint32_t>("state.moves", {run_.moves.size()}, run_.moves);
    state.add<float>("state.controllers", {3}, std::array{run_.weight, run_.live_rate, run_.divergence_sum});
    state.metadata["state.divergence_count"] = std::to_string(run_.divergence_count);
    state.metadata["state.online_positions"] = std::to_string(run_.online_positions);
}

void OnlineTdTrainer::load(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    online_->load(checkpoint);
    state_ = online_->state();
    state_.load(state);
    const std::vector controllers = state.get<float>("state.controllers", {3});
    run_ = {state.get<std::uint32_t>("state.moves", {state.at("state.moves").shape.size()}),
            controllers[0],
            controllers[1],
            controllers[2],
            state.count("state.divergence_count"),
            state.count("state.online_positions")};
}

}  // namespace chessrl
