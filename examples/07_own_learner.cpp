// A learner of your own: it fits a value network to the results of greedy games. It supplies only its data and its
// loss. `Trainer` makes the updates, and `train` brings threads, ranks, checkpoints, resume, metrics and curves.
// Usage: example_07_own_learner [STEPS]

#include <chessrl/learn/train.hpp>
#include <chessrl/learn/trainer.hpp>
#include <chessrl/match/match.hpp>

using namespace chessrl;

namespace {

struct PlayoutSettings {
    std::uint64_t seed = 1;
    double lr = 0.01;

    SettingList describe() { return {{"seed", seed, "The source of all randomness"}, {"lr", lr, 0, 1, "Adam's rate"}}; }
};

class PlayoutLearner final : public Learner {
public:
    explicit PlayoutLearner(PlayoutSettings settings = {})
        : Learner({"playouts", "draughts", "pdn", to_json(validated(settings).describe()), {{"loss", "Loss"}}}),
          settings_(settings),
          trainer_(GameEncodings::of<Draughts>(),
                   make_network(GameEncodings::of<Draughts>(), {"nnue", {16}}, Random(settings.seed))) {}

private:
    static constexpr std::size_t games_per_step = 32;

    /// Plays one game and learns its result. It only reads the learner, and its randomness comes from its index.
    void learn_from_game(Shard& shard) const {
        GreedyAgent<Draughts> agent;
        agent.new_game(Random(settings_.seed, {progress().steps, shard.index}).next());
        GameState<Draughts> game;
        while (!game.outcome().over()) {
            shard.network().encoding().add<Draughts>(game.position(), {}, shard.inputs);
            game.play(agent.choose({game}).best());
        }
        for (Color mover = white; std::ssize(shard.targets) < game.plies(); mover = !mover)
            shard.targets.push_back(static_cast<float>(1 + reward(game.outcome().result, mover)) / 2);

        const Var logits = shard.forward(shard.inputs).value;
        shard.minimise_mean(logistic_loss(logits, shard.graph().constant(shard.targets, logits.shape)));
    }

    StepReport step(StepContext& context) override {
        const Batch games{
            .size = games_per_step, .shards = games_per_step, .loss = [&](Shard& shard) { learn_from_game(shard); }};
        return {.games = games_per_step, .metrics = {trainer_.update(context, games, {.lr = settings_.lr}).loss()}};
    }

    [[nodiscard]] Model current_model() const override { return trainer_.model(); }
    void save(TensorFile& state) const override { trainer_.save(state); }
    void load(const Model& checkpoint) override { trainer_.load(checkpoint); }

    PlayoutSettings settings_;
    Trainer trainer_;
};

}  // namespace

int main(int argc, char** argv) try {
    PlayoutLearner learner;
    Cluster* cluster = launched_cluster();
    const TrainResult run = train(learner, {.steps = argc > 1 ? std::stoull(argv[1]) : 200, .cluster = cluster});
    if (!leads(cluster)) return 0;
    const MatchResult result =
        match<Draughts>(AlphaBetaPlayer(learner.model()), GreedyPlayer{}, {.limits = {.depth = 1}});
    fmt::print("{} against greedy: {}\n", run.model.string(), result);
    return result.score() > 0.5 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
