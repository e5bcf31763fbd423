#pragma once

#include <chessrl/games/record.hpp>
#include <chessrl/learn/online_td/online_td_trainer.hpp>

namespace chessrl {

/// Plays itself with a selective search, and trains its network at each interior node. See docs/online-td.md.
template <Game G>
class OnlineTdLearner final : public OnlineTdTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit OnlineTdLearner(const OnlineTdSettings& settings = {}, const Model* init = nullptr,
                             Backend& backend = cpu_backend())
        : OnlineTdLearner(std::make_shared<OnlineNetwork<G>>(settings, init, backend), settings, init) {}

private:
    OnlineTdLearner(std::shared_ptr<OnlineNetwork<G>> online, const OnlineTdSettings& settings, const Model* init)
        : OnlineTdTrainer(online, G::name, G::record_extension, settings, init), online_(std::move(online)) {
        check_shuffled_starts<G>(settings.chess960);
    }

    /// Sets the game to its opening and `moves`.
    void replay(std::span<const std::uint32_t> moves) {
        Random random = opening_random();
        play_random_opening(game_, settings().opening_plies + static_cast<int>(random.below(2)), settings().chess960,
                            random);
        searched_.clear();
        for (const std::uint32_t index : moves) {
            const auto legal = game_.legal_moves();
            if (index + std::size_t{1} > legal.size() || G::count_moves(G::play(game_.position(), legal[index])) == 0)
                fail("the checkpoint's game is damaged");
            searched_.push_back(game_.position());
            game_.play(legal[index]);
        }
    }

    Searched search_move(StepContext& context, const SelectiveOptions& options, Random random,
                         std::vector<std::uint32_t>& moves) override {
        replay(moves);
        Searched searched;
        const auto for_white = [](Color mover, float value) { return mover == white ? value : -value; };
        Selective<G> search(online_, options, [&](const typename Selective<G>::Backup& node) {
            context.check_stop();
            ++searched.interior_nodes;
            if (options.heuristic_weight < 1) online_->train_towards(node.position, node.value);
            context.show([&] {
                return BoardEvent::of<G>(BoardEvent::Kind::thinking, game_.position(), node.line,
                                         for_white(G::side_to_move(node.position), node.value), node.best);
            });
        });
        const Decision<G> decision = search.choose({game_});
        const bool explores = !is_decisive(decision.score) && random.uniform() < settings().exploration;
        const auto move = explores ? random.pick(search.considered()) : decision.best();

        const auto legal = game_.legal_moves();
        moves.push_back(static_cast<std::uint32_t>(std::ranges::find(legal, move) - legal.begin()));
        const float value = for_white(game_.side_to_move(), score_to_value(decision.score));
        searched_.push_back(game_.position());
        game_.play(move);
        context.show([&] { return BoardEvent::of<G>(BoardEvent::Kind::game, game_.start(), game_.moves(), value); });

        searched.nodes = decision.nodes;
        searched.divergence = search.divergence();
        searched.plies = static_cast<int>(moves.size());
        if (game_.outcome().over()) {
            searched.outcome = game_.outcome();
        } else if (searched.plies >= std::min(settings().ply_cap, G::ply_limit)) {
            searched.outcome = {Result::unfinished, "cutoff"};
        }
        return searched;
    }

    void train_on_outcome(int ply, Result result) override {
        online_->train_towards(searched_[ply], static_cast<float>(reward(result, G::side_to_move(searched_[ply]))));
    }

    [[nodiscard]] std::string record(const Outcome& outcome) const override {
        return format_record(
            game_, {"online-td self-play", std::to_string(progress().games + 1), "online-td", "online-td", outcome});
    }

    std::shared_ptr<OnlineNetwork<G>> online_;
    /// Scratch for one step: the game, and its positions that were searched.
    GameState<G> game_;
    std::vector<typename G::Position> searched_;
};

}  // namespace chessrl
