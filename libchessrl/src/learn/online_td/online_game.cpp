#include <chessrl/learn/job.hpp>
#include <chessrl/learn/online_td/detail/controllers.hpp>
#include <chessrl/learn/online_td/detail/online_game.hpp>
#include <chessrl/learn/td/detail/self_play.hpp>

#include <cmath>

namespace chessrl {
namespace {

/// The network's first weights take stream 0.
struct OnlineStream {
    enum : std::uint8_t { opening = 1, exploration, outcome_order, sampling };
};

constexpr std::size_t outcome_batch = 32;

/// Plays one `OnlineTurn`.
class TurnPlayer {
public:
    TurnPlayer(OnlineSelfPlayBase& self_play, const OnlineGame& game, const OnlineStep& step)
        : self_play_(self_play), online_(self_play.network()), step_(step), settings_(step.settings), turn_{game} {}

    OnlineTurn play(BoardObserver show) && {
        const std::uint64_t games = settings_.parallel_games;
        const std::uint64_t turn_number = step_.number * games + turn_.game.number % games;
        online_.start_from(step_.state);
        online_.stop_on(step_.context.stop_flag());
        online_.draw_from(step_.replay, Random(settings_.seed, {OnlineStream::sampling, turn_number}));
        SelectiveOptions options = settings_.search;
        options.heuristic_weight = step_.heuristic_weight;
        self_play_.begin_step(step_.context, options, std::move(show));

        Random random(settings_.seed, {OnlineStream::exploration, turn_number});
        set_up();
        for (int move = 0; move < settings_.moves_per_step; ++move) play_move(random);
        finish_updates();
        turn_.samples = online_.take_samples();
        return std::move(turn_);
    }

private:
    void set_up() {
        self_play_.set_up(Random(settings_.seed, {OnlineStream::opening, turn_.game.number}), turn_.game.plies);
        online_.set_rate_and_batch(step_.rate * turn_.game.live_rate, settings_.batch);
    }

    void finish_updates() {
        online_.update();
        turn_.totals.add({.in_search = online_.take_losses()});
    }

    void play_move(Random& random) {
        const auto searched = self_play_.play_move(settings_.exploration, random);
        const double divergence = searched.divergence.sum.value();
        turn_.totals.add(
            {.nodes = searched.nodes, .divergence_sum = divergence, .divergence_count = searched.divergence.count});
        OnlineGame& game = turn_.game;
        game.plies.push_back(searched.ply);
        game.divergence_sum += static_cast<float>(divergence);
        game.divergence_count += searched.divergence.count;
        game.online_positions += searched.learned_nodes;
        if (searched.outcome.over()) {
            end_game(searched.outcome);
        } else if (std::ssize(game.plies) >= step_.ply_cap) {
            end_game({Result::unfinished, "cutoff"});
        }
    }

    void end_game(const Outcome& outcome) {
        finish_updates();
        const OnlineGame& game = turn_.game;
        Scaling scaling{settings_.post_game_epochs, 1};
        if (settings_.adaptive_scaling) {
            const auto learned = std::ranges::count(game.plies, 1U, &OnlinePly::is_learned);
            scaling = adaptive_scaling(game.online_positions, learned, scaling.epochs, settings_.update_ratio);
        }
        if ((!outcome.over() && settings_.lambda == 1) || step_.heuristic_weight == 1) scaling.epochs = 0;
        train_on_outcome(outcome.result, scaling.epochs);

        EndedOnlineGame finished{outcome.result, static_cast<int>(game.plies.size()), scaling.epochs,
                                 per(game.divergence_sum, game.divergence_count)};
        if (outcome.over() && step_.heuristic_weight < 1) measure_errors(finished);
        turn_.finished.push_back(finished);
        if (is_sampled(game.number + 1)) turn_.records += self_play_.record(game.number + 1, outcome);
        turn_.game = {.number = game.number + settings_.parallel_games, .live_rate = scaling.live_rate};
        set_up();
    }

    void train_on_outcome(Result result, int epochs) {
        std::vector<SelfPlayGame::Ply> plies;
        std::vector<std::size_t> order;
        for (const OnlinePly& ply : turn_.game.plies) {
            if (ply.is_learned != 0) order.push_back(plies.size());
            plies.push_back({self_play_.mover(plies.size()), ply.score, ply.is_learned != 0});
        }
        const std::vector<float> chances = td_targets(plies, result, settings_.lambda);

        Random random(settings_.seed, {OnlineStream::outcome_order, turn_.game.number});
        online_.set_rate_and_batch(step_.rate, outcome_batch);
        for (int epoch = 0; epoch < epochs; ++epoch) {
            random.shuffle(std::span(order));
            for (const std::size_t ply : order) {
                step_.context.check_stop();
                self_play_.train_towards(ply, 2 * chances[ply] - 1);
            }
            online_.update();
        }
        turn_.totals.add({.of_outcome = online_.take_losses()});
    }

    /// The values were noted during the game, before the network had seen its result.
    void measure_errors(EndedOnlineGame& finished) const {
        const std::size_t judged = turn_.game.plies.size() - 1;  // the last move ended the game
        finished.has_errors = judged > 0;
        for (std::size_t ply = 0; ply < judged; ++ply) {
            const auto share_of_error = [&](float value) {
                const float miss = (value - static_cast<float>(reward(finished.result, self_play_.mover(ply)))) / 2;
                return miss * miss / static_cast<float>(judged);
            };
            finished.network_error += share_of_error(turn_.game.plies[ply].network_value);
            finished.heuristic_error += share_of_error(turn_.game.plies[ply].heuristic_value);
        }
    }

    OnlineSelfPlayBase& self_play_;
    OnlineNetworkBase& online_;
    const OnlineStep& step_;
    const OnlineTdSettings& settings_;
    OnlineTurn turn_;
};

}  // namespace

void OnlineGame::write(ByteWriter& out) const {
    out.write(number);
    out.write(live_rate);
    out.write(divergence_sum);
    out.write(divergence_count);
    out.write(online_positions);
    out.write_list(plies);
}

OnlineGame OnlineGame::read(ByteReader& in) {
    OnlineGame game{in.read<std::uint64_t>(), in.read<float>(), in.read<float>(), in.read<std::uint64_t>(),
                    in.read<std::uint64_t>()};
    in.read_list(game.plies);
    const auto is_sound = [](const OnlinePly& ply) {
        return ply.score >= -win_score && ply.score <= win_score &&
               std::isfinite(ply.network_value + ply.heuristic_value);
    };
    if (!std::isfinite(game.live_rate + game.divergence_sum) || !std::ranges::all_of(game.plies, is_sound))
        fail("the checkpoint's game is damaged");
    return game;
}

void OnlineTurn::Totals::add(const Totals& other) {
    nodes += other.nodes;
    in_search = {in_search.sum + other.in_search.sum, in_search.updates + other.in_search.updates};
    of_outcome = {of_outcome.sum + other.of_outcome.sum, of_outcome.updates + other.of_outcome.updates};
    divergence_sum += other.divergence_sum;
    divergence_count += other.divergence_count;
}

void OnlineTurn::write(ByteWriter& out) const {
    game.write(out);
    out.write(totals);
    out.write_list(finished);
    out.write_list(samples);
    out.write_list(records);
}

OnlineTurn OnlineTurn::read(ByteReader& in) {
    OnlineTurn turn{OnlineGame::read(in), in.read<Totals>()};
    in.read_list(turn.finished);
    in.read_list(turn.samples);
    in.read_list(turn.records);
    return turn;
}

OnlineTurn play_turn(OnlineSelfPlayBase& self_play, const OnlineGame& game, const OnlineStep& step,
                     BoardObserver show) {
    return TurnPlayer(self_play, game, step).play(std::move(show));
}

}  // namespace chessrl
