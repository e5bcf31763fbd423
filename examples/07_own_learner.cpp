// A learner of your own: it fits a value network to the results of greedy games. `train` brings threads, checkpoints,
// resume, metrics and curves, and under mpirun the ranks share the chunks.
// Usage: example_07_own_learner [STEPS]

#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/learn/train.hpp>
#include <chessrl/learn/trainable.hpp>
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
          network_(PieceSquares::of<Draughts>(), 16, Random(settings.seed)),
          state_(network_.parameters(), {}) {}

private:
    static constexpr std::size_t games_per_step = 32;

    /// Plays a game and adds its gradient. It only reads the learner, and its randomness comes from its index.
    float learn_from_game(std::size_t index, Buffer& gradients) const {
        Random random(settings_.seed, {progress().steps, index});
        GreedyAgent<Draughts> agent;
        agent.new_game(random.next());
        GameState<Draughts> game;
        SparseBatch boards;
        while (!game.outcome().over()) {
            network_.add_board<Draughts>(game.position(), boards);
            game.play(agent.choose({game}).best());
        }
        std::vector<float> targets;
        for (Color mover = white; std::ssize(targets) < game.plies(); mover = !mover)
            targets.push_back(static_cast<float>(1 + reward(game.outcome().result, mover)) / 2);

        GradGraph graph;
        graph.reset(state_.weights, &gradients);
        const Var logits = network_.forward(graph, boards);
        const Var loss = logistic_loss(logits, graph.constant(targets, logits.shape));
        graph.backward(loss);
        return graph.item(loss);
    }

    StepReport step(StepContext& context) override {
        Buffer mean = state_.weights.zeros();
        std::vector<Buffer> gradients(context.workers(), mean);
        const auto chunk = [&](std::size_t index, int worker, ByteWriter& result) {
            gradients[worker].zero();
            result.write(learn_from_game(index, gradients[worker]));
            return &gradients[worker];
        };
        double loss = 0;
        for (const Bytes& result : context.sum_chunks(games_per_step, chunk, 1.0F / games_per_step, mean))
            loss += ByteReader(result).read<float>();
        // The learner changes only now, when the step can no longer be interrupted.
        state_.adam.step(state_.weights, mean, static_cast<float>(settings_.lr));
        return {.games = games_per_step, .metrics = {loss / games_per_step}};
    }

    [[nodiscard]] Model current_model() const override { return network_.model(state_.weights); }
    void save(TensorFile& state) const override { state_.save(state); }
    void load(const Model& checkpoint) override { state_.load(checkpoint.file); }

    PlayoutSettings settings_;
    Nnue network_;
    Trainable state_;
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
