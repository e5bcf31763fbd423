#pragma once

#include <chessrl/learn/td/td_trainer.hpp>
#include <chessrl/search/searchers.hpp>

namespace chessrl {

/// Learns a value network from the rules alone, by TD(lambda) on the scores of its own search. See docs/td.md.
template <Game G>
class TdLearner final : public TdTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit TdLearner(const TdSettings& settings = {}, const Model* init = nullptr, Backend& backend = cpu_backend())
        : TdTrainer(PieceSquares::of<G>(), G::record_extension, settings, init, backend) {
        check_shuffled_starts<G>(settings.chess960);
    }

private:
    [[nodiscard]] std::function<GamePlayer()> self_players(const Model& model,
                                                           std::uint64_t soft_nodes) const override {
        // The table is cleared for each game, so it is only as large as a game's searches can fill.
        const AgentOptions options{.hash_bytes = std::clamp<std::size_t>(512 * soft_nodes, 32 << 10, 16 << 20)};
        return [this, options, soft_nodes, make_agent = model_searchers<G>(model)]() -> GamePlayer {
            return
                [this, soft_nodes, agent = std::shared_ptr(make_agent(options))](Random random, std::string* record) {
                    GameState<G> game;
                    SelfPlayGame played = play_self(*agent, game, settings(), soft_nodes, random);
                    if (record != nullptr) {
                        *record = format_record(
                            game, {"td self-play", std::to_string(progress().steps + 1), "td", "td", played.outcome});
                    }
                    return played;
                };
        };
    }
};

}  // namespace chessrl
