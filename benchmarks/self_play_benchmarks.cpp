#include <benchmark/benchmark.h>

#include <chessrl/learn/alphazero/detail/alphazero_learner.hpp>

namespace chessrl {
namespace {

/// The default learner after some steps, so that its searches are those of a network with opinions.
template <Game G>
const Model& briefly_trained() {
    static const Model model = [] {
        AlphaZeroLearner<G> learner;
        Executor executor;
        StepContext context(executor);
        while (learner.progress().steps < 12) learner.advance(context);
        return learner.model();
    }();
    return model;
}

/// Passes positions on to a network, and keeps some of its batches.
template <Game G>
class RecordingPredictor final : public Predictor<G> {
public:
    using Batch = std::vector<std::pair<typename G::Position, std::vector<typename G::Move>>>;

    explicit RecordingPredictor(Predictor<G>& network) : network_(network) {}

    void add(const typename G::Position& position, std::span<const typename G::Move> moves) override {
        batches.back().push_back({position, {moves.begin(), moves.end()}});
        network_.add(position, moves);
    }
    const Predictions& run() override {
        batches.emplace_back();
        return network_.run();
    }

    std::vector<Batch> batches{1};

private:
    Predictor<G>& network_;
};

/// One chunk of the default's games, which have left their openings.
template <Game G>
struct SelfPlayChunk {
    SelfPlayChunk() {
        for (std::uint64_t seed = 0; std::ssize(games) < settings.games_per_chunk; ++seed) games.push_back({seed});
        for (int step = 0; step < 2; ++step) play(*predictor);
    }

    SelfPlayTotals play(Predictor<G>& on) {
        return self_play.play(on, games, games.size() * settings.moves_per_step, [](const auto&...) {});
    }

    AlphaZeroSettings settings;
    std::unique_ptr<Predictor<G>> predictor = model_predictors<G>(briefly_trained<G>())();
    MctsSelfPlay<G> self_play{{.search = settings.search,
                               .simulations = settings.simulations,
                               .opening_plies = settings.opening_plies,
                               .ply_cap = settings.ply_cap}};
    std::vector<SearchedGame> games;
};

/// Counts only the positions that go through the network, and none that the cache or the rules settle.
template <Game G>
void self_play_evaluations(benchmark::State& state) {
    SelfPlayChunk<G> chunk;
    std::uint64_t evaluations = 0;
    while (state.KeepRunning()) evaluations += chunk.play(*chunk.predictor).evaluations;
    state.SetItemsProcessed(static_cast<std::int64_t>(evaluations));
}
BENCHMARK(self_play_evaluations<Chess>);
BENCHMARK(self_play_evaluations<Draughts>);
BENCHMARK(self_play_evaluations<Connect4>);

/// The same network on such batches, with no search around it.
template <Game G>
void batched_evaluations(benchmark::State& state) {
    SelfPlayChunk<G> chunk;
    RecordingPredictor<G> recorder(*chunk.predictor);
    const std::uint64_t evaluations = chunk.play(recorder).evaluations;
    recorder.batches.pop_back();
    while (state.KeepRunning()) {
        for (const auto& batch : recorder.batches) {
            for (const auto& [position, moves] : batch) chunk.predictor->add(position, moves);
            benchmark::DoNotOptimize(chunk.predictor->run().value(0));
        }
    }
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(evaluations));
}
BENCHMARK(batched_evaluations<Chess>);
BENCHMARK(batched_evaluations<Draughts>);
BENCHMARK(batched_evaluations<Connect4>);

}  // namespace
}  // namespace chessrl
