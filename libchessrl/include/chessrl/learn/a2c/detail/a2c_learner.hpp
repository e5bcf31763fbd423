#pragma once

#include <chessrl/learn/a2c/detail/a2c_trainer.hpp>
#include <chessrl/learn/vector_env.hpp>
#include <chessrl/match/match.hpp>

namespace chessrl {

/// Learns a policy and a value by advantage actor-critic, with no search. See docs/a2c.md.
template <Game G>
class A2cLearner final : public A2cTrainer {
public:
    /// Starts from random weights, or from those of `init`.
    explicit A2cLearner(const A2cSettings& settings = {}, const Model* init = nullptr, Backend& backend = cpu_backend())
        : A2cTrainer(GameEncodings::of<G>(), G::record_extension, settings, init, backend) {
        check_shuffled_starts<G>(settings.chess960);
    }

private:
    /// The evaluations show what the policy itself has learned, mates included.
    static AgentFactory<G> bare_policy(const Model& model) { return policy_agents<G>(model, {.sees_endings = false}); }
    struct Table {
        /// The side that `greedy` or `random` plays, if any.
        std::optional<Color> scripted;
        bool greedy = false;
        bool finished = false;
    };

    void play_games(Rollout& rollout, Random random, std::string* record) const override {
        VectorEnv<G> env(rollout.totals().games, {.seed = random.next(),
                                                  .ply_cap = settings().ply_cap,
                                                  .opening_plies = settings().opening_plies,
                                                  .chess960 = settings().chess960,
                                                  .auto_reset = false});
        std::vector<Table> tables(env.size());
        for (Table& table : tables) {
            const double draw = random.uniform();
            table.greedy = draw < settings().greedy_share;
            if (table.greedy || 1 - draw <= settings().random_share)
                table.scripted = random.below(2) == 0 ? white : black;
        }
        GreedyAgent<G> greedy;
        greedy.new_game(random.next());

        InputBatch observations;
        std::size_t playing = env.size();
        const auto finish = [&](std::size_t i, Outcome outcome) {
            rollout.finish(observations, question(env, i), outcome.result);
            tables[i].finished = true;
            --playing;
            if (i == 0 && record != nullptr) *record = record_of(env.game(i), tables[i], outcome);
        };
        std::vector<std::uint32_t> choices(env.size());
        std::vector<Rollout::Question> questions;
        while (playing > 0) {  // NOLINT(bugprone-infinite-loop): `finish` counts down
            observe(env, tables, observations);
            questions.clear();
            for (std::size_t i = 0; i < env.size(); ++i) {
                choices[i] = 0;  // a resigned game goes on unheeded
                if (tables[i].finished) continue;
                if (env.done(i)) {
                    finish(i, env.game(i).outcome());
                } else if (tables[i].scripted == env.game(i).side_to_move()) {
                    const auto moves = env.legal_moves(i);
                    const auto move = tables[i].greedy ? greedy.choose({env.game(i)}).best() : random.pick(moves);
                    choices[i] = static_cast<std::uint32_t>(std::ranges::find(moves, move) - moves.begin());
                } else {
                    questions.push_back(question(env, i));
                }
            }
            if (!questions.empty()) rollout.choose(observations, questions, choices);
            for (const Rollout::Question& asked : questions) {
                if (choices[asked.game] != Rollout::resign) continue;
                finish(asked.game, {win_for(!asked.turn.mover), "resignation"});
                choices[asked.game] = 0;
            }
            env.step(choices);
        }
    }

    /// Describing moves takes time, so a position comes with its moves only if the policy is to choose among them.
    void observe(const VectorEnv<G>& env, std::span<const Table> tables, InputBatch& observations) const {
        observations.clear();
        isa::run([&] {
            for (std::size_t i = 0; i < env.size(); ++i) {
                const GameState<G>& game = env.game(i);
                const bool chooses = !tables[i].finished && !env.done(i) && tables[i].scripted != game.side_to_move();
                const auto moves = env.legal_moves(i);
                network().encoding().template add<G>(game.position(), moves.first(chooses ? moves.size() : 0),
                                                     observations);
            }
        });
    }

    static Rollout::Question question(const VectorEnv<G>& env, std::size_t i) {
        const GameState<G>& game = env.game(i);
        return {i, {.ply = env.steps(i), .mover = game.side_to_move(), .material = G::material(game.position())}};
    }

    [[nodiscard]] std::string record_of(const GameState<G>& game, const Table& table, Outcome outcome) const {
        const char* opponent = table.greedy ? "greedy" : "random";
        const auto name = [&](Color color) { return table.scripted == color ? opponent : "a2c"; };
        return format_record(game,
                             {"a2c training", std::to_string(progress().steps + 1), name(white), name(black), outcome});
    }

    MatchResult play_evaluation(const Evaluation& evaluation, Opponent opponent, std::string* record) const override {
        const std::array<Player<G>, 3> opponents{RandomPlayer{}, GreedyPlayer{},
                                                 Player<G>{"snapshot", bare_policy(evaluation.snapshot)}};
        MatchOptions options{.pairs = settings().eval_pairs,
                             .chess960 = settings().chess960,
                             .seed = Random(settings().seed, {evaluation.steps}).next(),
                             .threads = 1};
        options.stop = evaluation.stop;
        if (record != nullptr) {
            options.on_game = [&](const MatchGame& game, const MatchResult&) {
                if (game.index == 0) *record = game.record;
            };
        }
        const Player<G> player{fmt::format("a2c after {} steps", evaluation.steps), bare_policy(evaluation.model)};
        return match<G>(player, opponents[static_cast<std::size_t>(opponent)], options);
    }
};

#define CHESSRL_DECLARE(G) extern template class A2cLearner<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
