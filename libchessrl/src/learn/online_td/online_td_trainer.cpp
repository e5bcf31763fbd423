#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/online_td/detail/controllers.hpp>
#include <chessrl/learn/online_td/detail/online_td_trainer.hpp>

namespace chessrl {
namespace {

constexpr const char* games_under_way_key = "state.games_under_way";

JobInfo online_td_info(std::string_view game, std::string_view record_extension, const OnlineTdSettings& settings) {
    return {"online-td",
            std::string(game),
            std::string(record_extension),
            to_json(validated(settings).describe()),
            {{"online_loss", "Loss of the updates in the search"},
             {"outcome_loss", "Loss of the updates after a game"},
             {"heuristic_weight", "The heuristic's weight"},
             {"divergence", "Mean distance between network and heuristic"},
             {"lr", "Learning rate in the search"},
             {"nodes_per_second", "Nodes a second"},
             {"white_score", "White's score in a finished game"},
             {"game_plies", "Plies a game"},
             {"epochs", "Passes over a finished game"},
             {"network_lead", "The network's lead over the heuristic in predicting results"}},
            /*data_sha256=*/"",
            /*sequential=*/settings.parallel_games == 1,
            /*revision=*/2};
}

/// Sums over the games that ended in a step.
struct FinishedTotals {
    std::uint64_t games = 0;
    std::uint64_t with_result = 0;
    double white_points = 0;
    std::uint64_t plies = 0;
    std::uint64_t epochs = 0;

    void add(const EndedOnlineGame& game) {
        ++games;
        plies += game.plies;
        epochs += game.epochs;
        if (game.result == Result::unfinished) return;
        ++with_result;
        white_points += (1 + reward(game.result, white)) / 2.0;
    }
};

}  // namespace

OnlineTdTrainer::OnlineTdTrainer(const GameEncodings& game, std::string_view record_extension, int ply_limit,
                                 const OnlineTdSettings& settings, const Model* init, Backend& backend)
    : Learner(online_td_info(game.pieces.game(), record_extension, settings), init),
      settings_(validated(settings)),
      game_(game),
      ply_limit_(ply_limit),
      trainer_(game, first_online_network(game, settings_, init, backend),
               {.weight_decay = settings_.weight_decay, .averaging = settings_.averaging}),
      replay_(fresh_replay()),
      games_(first_games()),
      control_{static_cast<float>(settings.search.heuristic_weight)},
      next_(trainer_.state()) {}

Replay OnlineTdTrainer::fresh_replay() const {
    // Older targets came from a weaker network.
    constexpr double newest_share = 0.3;
    return {OnlineNetworkBase::sample_size(game_.pieces), newest_share,
            static_cast<std::size_t>(settings_.replay_limit)};
}

std::vector<OnlineGame> OnlineTdTrainer::first_games() const {
    std::vector<OnlineGame> games(settings_.parallel_games);
    for (std::uint64_t number = 0; OnlineGame & game : games) game.number = number++;
    return games;
}

OnlineTurn OnlineTdTrainer::play(std::size_t index, int worker, const OnlineStep& step, BoardObserver show) {
    try {
        return play_turn(*workers_[worker], games_[index], step, std::move(show));
    } catch (const OnlineNetworkBase::Unplayable& error) {
        check_divergence(step.number + 1, [&] { fail("{}", error.what()); });
        throw;
    }
}

std::vector<OnlineTurn> OnlineTdTrainer::play_alone(const OnlineStep& step) {
    const auto show = [&](const BoardEvent& event) { step.context.show([&] { return event; }); };
    OnlineNetworkBase& online = workers_[0]->network();
    online.use_threads(&step.context.executor());
    std::vector turns{play(0, 0, step, step.context.is_watched() ? show : BoardObserver())};
    next_ = online.state();
    return turns;
}

std::vector<OnlineTurn> OnlineTdTrainer::play_in_chunks(StepContext& context, const OnlineStep& step) {
    // Those who watch see the last search and move of the first game, once the chunks are done.
    std::vector<BoardEvent> events;
    const auto collect = [&](const BoardEvent& event) {
        if (!events.empty() && events.back().kind == BoardEvent::Kind::game) events.clear();
        events.push_back(event);
    };
    const auto results = context.run_chunks(games_.size(), [&](std::size_t index, int worker, ByteWriter& result) {
        play(index, worker, step, index == 0 && context.is_watched() ? collect : BoardObserver()).write(result);
        workers_[worker]->network().state().write(result);
    });
    for (const BoardEvent& event : events) context.show([&] { return event; });

    // A running mean of the games' weights and moments.
    const ProfileZone zone("online-td: merge");
    std::vector<OnlineTurn> turns;
    next_ = step.state;
    Trainable own = step.state;
    float trained = 0;
    for (const Bytes& bytes : results) {
        ByteReader result(bytes);
        turns.push_back(OnlineTurn::read(result));
        own.read(result);
        if (own.adam.steps == step.state.adam.steps) continue;
        const float share = 1 / ++trained;
        next_.weights.values().blend(1 - share, own.weights.values(), share);
        next_.adam.mean.blend(1 - share, own.adam.mean, share);
        next_.adam.square.blend(1 - share, own.adam.square, share);
        if (own.statistics.count() > 0) next_.statistics.values().blend(1 - share, own.statistics.values(), share);
        next_.adam.steps = std::max(next_.adam.steps, own.adam.steps);
    }
    return turns;
}

void OnlineTdTrainer::adjust(Control& control, const EndedOnlineGame& game) const {
    const auto initial = static_cast<float>(settings_.search.heuristic_weight);
    const auto smoothing = static_cast<float>(settings_.adaptive_weight_smoothing);
    if (game.has_errors) control.lead = next_lead(control.lead, game.network_error, game.heuristic_error);
    if (settings_.weight_controller == "prediction") {
        if (game.has_errors) control.weight = weight_by_lead(control.weight, initial, control.lead, smoothing);
    } else if (game.divergence) {
        control.weight = annealed_weight(control.weight, initial, static_cast<float>(*game.divergence), smoothing);
    }
}

StepReport OnlineTdTrainer::step(StepContext& context) {
    const Stopwatch watch;
    Control control = control_;
    if (just_changed("heuristic_weight")) control.weight = static_cast<float>(settings_.search.heuristic_weight);
    const OnlineStep step{
        .context = context,
        .settings = settings_,
        .number = progress().steps,
        .state = trainer_.state(),
        .replay = replay_,
        .heuristic_weight = control.weight,
        .rate = decayed_rate(settings_.lr, settings_.schedule_scale, settings_.lr_decay, progress().games),
        .ply_cap = std::min(settings_.ply_cap, ply_limit_)};
    const float first_rate = step.rate * games_[0].live_rate;
    const bool is_alone = games_.size() == 1;
    while (std::ssize(workers_) < (is_alone ? 1 : context.workers()))
        workers_.push_back(make_self_play(trainer_.shared_network(), settings_));
    std::vector<OnlineTurn> turns = is_alone ? play_alone(step) : play_in_chunks(context, step);

    OnlineTurn::Totals totals;
    for (const OnlineTurn& turn : turns) totals.add(turn.totals);
    if (settings_.averaging >= 1 && totals.in_search.updates > 0)
        next_.update_average(step.number + 1, settings_.averaging);
    check_divergence(step.number + 1, [&] {
        next_.check_finite();
        trainer_.network().check_playable(settings_.averaging >= 1 ? next_.average : next_.weights);
    });

    StepReport report{.positions = totals.nodes, .nodes = totals.nodes};
    FinishedTotals finished;
    for (std::size_t index = 0; OnlineTurn & turn : turns) {
        games_[index++] = std::move(turn.game);
        replay_.add(turn.samples);
        report.records += turn.records;
        for (const EndedOnlineGame& game : turn.finished) {
            adjust(control, game);
            finished.add(game);
        }
    }
    std::swap(trainer_.state(), next_);
    control_ = control;

    report.games = finished.games;
    report.metrics = {per(totals.in_search.sum, totals.in_search.updates),
                      per(totals.of_outcome.sum, totals.of_outcome.updates),
                      step.heuristic_weight,
                      per(totals.divergence_sum, totals.divergence_count),
                      first_rate,
                      static_cast<double>(totals.nodes) / std::max(watch.seconds(), 1e-9),
                      per(finished.white_points, finished.with_result),
                      per(finished.plies, finished.games),
                      per(finished.epochs, finished.games),
                      control.lead};
    return report;
}

Model OnlineTdTrainer::current_model() const {
    Model model = trainer_.model();
    SelectiveOptions options = settings_.search;
    options.heuristic_weight = control_.weight;
    options.store(model);
    return model;
}

void OnlineTdTrainer::save(TensorFile& state) const {
    trainer_.save(state);
    replay_.save(state);
    state.add<float>("state.control", {2}, std::array{control_.weight, control_.lead});
    const auto games = std::make_shared<Bytes>();
    for (ByteWriter out(*games); const OnlineGame& game : games_) game.write(out);
    state.add(games_under_way_key, {"U8", Shape{games->size()}, games});
}

void OnlineTdTrainer::load(const Model& checkpoint) {
    // The settings that are newer than the run have just taken their earlier values, so all is made anew.
    const TensorFile& state = checkpoint.file;
    workers_.clear();
    trainer_ = Trainer(game_, trainer_.shared_network(),
                       {.weight_decay = settings_.weight_decay, .averaging = settings_.averaging});
    trainer_.load(checkpoint);
    next_ = trainer_.state();
    replay_ = fresh_replay();
    replay_.load(state, [&](const std::byte* sample) { return game_.pieces.is_valid(sample); });
    const std::vector control = state.get<float>("state.control", {2});
    control_ = {control[0], control[1]};
    games_ = first_games();
    for (ByteReader in(*state.at(games_under_way_key).bytes); OnlineGame & game : games_) game = OnlineGame::read(in);
}

}  // namespace chessrl
