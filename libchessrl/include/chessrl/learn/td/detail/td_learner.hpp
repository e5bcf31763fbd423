#pragma once

#include <chessrl/learn/td/detail/td_trainer.hpp>
#include <chessrl/search/searchers.hpp>

namespace chessrl {

/// Learns a value network from the rules alone, by TD(lambda) on the scores of its own search. See docs/td.md.
template <Game G>
class TdLearner final : public TdTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit TdLearner(const TdSettings& settings = {}, const Model* init = nullptr, Backend& backend = cpu_backend())
        : TdTrainer(GameEncodings::of<G>(), G::record_extension, settings, init, backend) {
        check_shuffled_starts<G>(settings.chess960);
    }

private:
    [[nodiscard]] std::function<GamePlayer()> self_players(const Model& model, std::uint64_t soft_nodes,
                                                           const std::atomic<bool>* stop) const override {
        // The table is cleared for each game, so it is only as large as a game's searches can fill.
        const AgentOptions options{.hash_bytes = std::clamp<std::size_t>(512 * soft_nodes, 32 << 10, 16 << 20)};
        const SearchUse use = settings().head_start > 0 ? SearchUse::fine_tuning : SearchUse::learning_from_zero;
        const AgentFactory<G> make_agent = model_searchers<G>(model, use);
        return [=, this]() -> GamePlayer {
            const std::shared_ptr<Agent<G>> agent = make_agent(options);
            return [=, this](Random random, std::string* record) {
                GameState<G> game;
                SelfPlayGame played = play_self(*agent, game, settings(), soft_nodes, random, stop);
                if (record != nullptr) *record = record_of(game, played.outcome);
                return played;
            };
        };
    }

    [[nodiscard]] std::string record_of(const GameState<G>& game, const Outcome& outcome) const {
        return format_record(game, {"td self-play", std::to_string(progress().steps + 1), "td", "td", outcome});
    }
};

}  // namespace chessrl
