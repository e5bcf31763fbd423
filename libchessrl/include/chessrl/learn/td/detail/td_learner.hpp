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
        const AgentOptions options{.hash_bytes = hash_bytes_for(soft_nodes, 16 << 20)};
        Limits limits = soft_limits(soft_nodes);
        limits.stop = stop;
        return [=, this, make_agent = searchers(model)]() -> GamePlayer {
            const std::shared_ptr<Agent<G>> agent = make_agent(options);
            return [=, this](Random random, bool with_leaves, std::string* record) {
                GameState<G> game;
                SelfPlayGame played = play_self(*agent, game, settings(), limits, random, with_leaves);
                if (record != nullptr) *record = record_of(game, played.outcome);
                return played;
            };
        };
    }

    [[nodiscard]] LessonGame lesson_game(const Model& model, const StepContext& context) const override {
        const auto teachers = std::make_shared<std::vector<std::unique_ptr<Agent<G>>>>(context.workers());
        Limits limits = soft_limits(nodes_of_sample_games);
        limits.stop = context.stop_flag();
        return [=, this, make_agent = searchers(model)](Random random, int worker, Bytes& samples) {
            auto& teacher = (*teachers)[worker];
            if (!teacher) teacher = make_agent({.hash_bytes = hash_bytes_for(nodes_of_sample_games)});
            ByteWriter out(samples);
            const std::size_t board_size = PieceSquares::of<G>().packed_size();
            teach_game<G>(*teacher, settings(), limits, true, random,
                          [&](const typename G::Position& position, int score) {
                              PieceSquares::pack<G>(position, out.extend(board_size));
                              out.write((1 + score_to_value(score)) / 2);
                          });
        };
    }

    [[nodiscard]] AgentFactory<G> searchers(const Model& model) const {
        return model_searchers<G>(model,
                                  settings().head_start > 0 ? SearchUse::fine_tuning : SearchUse::learning_from_zero);
    }

    [[nodiscard]] std::string record_of(const GameState<G>& game, const Outcome& outcome) const {
        return format_record(game, {"td self-play", std::to_string(progress().steps + 1), "td", "td", outcome});
    }
};

}  // namespace chessrl
