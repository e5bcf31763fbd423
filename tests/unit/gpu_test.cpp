#include <chessrl/learn/catalog.hpp>

#include <fstream>

#include "op_support.hpp"

// These run on a card if there is one, and also in a program of their own on the emulator in tests/emulator/.

namespace chessrl::test {

class Gpu : public testing::Test {
protected:
    void SetUp() override {
        const std::string cause = refusal([] { find_device("cuda"); });
        // Only a build or a machine without a card may skip. Any other failure to start is a fault.
        for (const char* absence : {"this build has no CUDA", "there is no GPU to use", "compute capability"}) {
            if (cause.find(absence) != std::string::npos && !is_emulated()) GTEST_SKIP() << cause;
        }
        ASSERT_NO_THROW(find_device("cuda"));
    }

    static bool is_emulated() { return std::filesystem::read_symlink("/proc/self/exe").filename() == "emulated_tests"; }
    static Backend& exact() { return find_device("cuda:float32"); }
    static Backend& fast() { return find_device("cuda"); }
};

/// Sizes that take several blocks, slices and parts, and that fill no tile.
static std::vector<OpCase> large_cases() {
    const auto product = [](const Inputs& x) { return dense(x[0], x[1], x[2], Activation::tanh); };
    const auto normalised = [](const Inputs& x) { return batch_norm(x[0], x[1], {x[1], x[0], true}).output; };
    std::vector<OpCase> cases = convolution_cases();
    cases.push_back({"wide convolution", {{1, 8, 8, 67}, {3, 3, 67, 130}}, cases[0].apply});
    cases.push_back({"wide dense", {{70, 40}, {40, 67}, {67}}, product});
    cases.push_back({"long dense", {{2100, 16}, {16, 17}, {17}}, product});
    cases.push_back({"large batch_norm", {{17, 8, 8, 5}, {5}}, normalised});
    return cases;
}

/// The root of the squared differences over the squared values.
static double relative_error(std::span<const float> values, std::span<const float> expected) {
    double errors = 0;
    double squares = 1e-30;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        errors += (values[i] - expected[i]) * (values[i] - expected[i]);
        squares += expected[i] * expected[i];
    }
    return std::sqrt(errors / squares);
}

TEST_F(Gpu, EveryOpAgreesWithTheCpuAndRepeats) {
    const std::vector<OpCase> on_cpu = op_cases();
    for (std::size_t i = 0; const OpCase& op : op_cases(exact())) {
        SCOPED_TRACE(op.name);
        const auto results = run_op(exact(), op, values_for(op));
        expect_all_near(results, run_op(cpu_backend(), on_cpu[i++], values_for(op)), 1e-3F);
        for (int replay = 0; replay < 2; ++replay) EXPECT_TRUE(run_op(exact(), op, values_for(op)) == results);
    }
}

TEST_F(Gpu, LargeOpsAgreeInBothPrecisions) {
    for (const OpCase& op : large_cases()) {
        const auto expected = run_op(cpu_backend(), op, values_for(op));
        for (const auto& [backend, tolerance] : {std::pair(&exact(), 1e-4), std::pair(&fast(), 2e-2)}) {
            const auto results = run_op(*backend, op, values_for(op));
            for (std::size_t i = 1; i < expected.size(); ++i)
                EXPECT_LT(relative_error(results[i], expected[i]), tolerance) << op.name << ", input " << i;
        }
    }
}

TEST_F(Gpu, OptimizersAndLargeCopiesAgreeWithTheCpu) {
    const auto trained = [](Backend& backend) {
        Random random(1);
        Parameters weights(backend);
        weights.randomise(weights.add("w", {100}), 1, random);
        Buffer gradients = weights.zeros();
        Adam adam(weights, {.weight_decay = 0.1F});
        Sgd sgd(weights, {.momentum = 0.9F, .weight_decay = 0.1F});
        for (int step = 0; step < 8; ++step) {
            gradients.upload(random_floats(100, random));
            clip_gradients(gradients, static_cast<float>(step + 1));
            step % 2 == 0 ? adam.step(weights, gradients, 0.1F) : sgd.step(weights, gradients, 0.1F);
        }
        return std::vector{weights.values().to_host(), gradients.to_host()};
    };
    expect_all_near(trained(exact()), trained(cpu_backend()), 1e-5F);

    Random random(2);
    const std::vector<float> values = random_floats(2'200'000, random);
    Buffer buffer(exact(), values.size());
    buffer.upload(values);
    EXPECT_TRUE(Buffer(buffer).to_host() == values);
}

TEST_F(Gpu, LearnersFollowTheCpuAndTheirCheckpointsMove) {
    const std::vector<SettingValues> runs{
        {{"learner", "td"}, {"hidden", "8"}, {"games_per_step", "2"}, {"reuse", "1"}, {"batch", "32"}},
        {{"learner", "a2c"},
         {"hidden1", "8"},
         {"hidden2", "8"},
         {"games_per_step", "2"},
         {"games_per_chunk", "2"},
         {"ply_cap", "6"},
         {"eval_every", "0"}},
        {{"learner", "online-td"}, {"hidden", "8"}, {"depth", "2"}, {"top_n", "2"}},
        {{"learner", "alphazero"},
         {"widths", "8,8"},
         {"simulations", "2"},
         {"parallel_games", "2"},
         {"moves_per_step", "2"},
         {"ply_cap", "2"},
         {"games_per_chunk", "2"},
         {"chunk", "8"},
         {"batch", "8"}},
        {{"learner", "supervised"},
         {"blocks", "1"},
         {"channels", "4"},
         {"batch", "4"},
         {"chunk", "2"},
         {"validation", "0"}},
    };
    const Scratch folder;
    const std::filesystem::path games = folder / "games.pgn";
    std::ofstream(games) << "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
    ThreadExecutor threads(2);
    for (const SettingValues& settings : runs) {
        SCOPED_TRACE(settings[0].second);
        const auto make = [&](Backend& backend) {
            TrainingData data({games});
            return make_learner(settings, nullptr, settings[0].second == "supervised" ? &data : nullptr, backend);
        };
        const auto loss = [&](Learner& learner) {
            StepContext context(threads);
            return learner.advance(context).metrics[0].value_or(0);
        };
        const auto on_cpu = make(cpu_backend());
        const auto on_gpu = make(exact());
        for (int step = 0; step < 2; ++step) EXPECT_NEAR(loss(*on_gpu), loss(*on_cpu), 1e-2);
        for (const auto& [from, to] : {std::pair(on_gpu.get(), &cpu_backend()), std::pair(on_cpu.get(), &exact())}) {
            const auto moved = make(*to);
            moved->restore(from->checkpoint());
            EXPECT_NEAR(loss(*moved), loss(*from), 1e-2);
        }
    }
}

TEST_F(Gpu, AShardedUpdateOfAPlainNetworkFollowsTheCpu) {
    const auto trained = [](Backend& backend) {
        const Nnue network(PieceSquares::of<Draughts>(), {.hidden = 32, .plain = true, .output_buckets = 2}, Random(1),
                           backend);
        const auto source = [&](std::size_t first, std::size_t last, ValueUpdate::Samples& samples) {
            for (GameState<Draughts> game; first < last; ++first) {
                Random random(first);
                play_random_opening(game, static_cast<int>(first % 40), false, random);
                network.encoding().add<Draughts>(game.position(), {}, samples.inputs);
                samples.targets.push_back(random.uniform());
            }
        };
        Trainable state(network.parameters(), {});
        Executor executor;
        StepContext context(executor);
        ValueUpdate().apply(context, network, state, {128, 2, source}, {.rate = 0.01F, .clip = 0.05F});
        network.check_playable(state.weights);
        return std::pair(state.adam.mean.to_host(), std::ranges::max(state.weights.values().to_host()));
    };
    const auto [gradient, largest] = trained(exact());
    EXPECT_LT(relative_error(gradient, trained(cpu_backend()).first), 1e-4);
    EXPECT_EQ(largest, 0.05F);

    const Nnue network(PieceSquares::of<Draughts>(), 2, Random(1), exact());
    Parameters huge = network.parameters();
    huge.set(huge.find("hidden.bias"), std::array{1e6F, 0.0F});
    EXPECT_REFUSED(network.check_playable(huge), "too large");
}

TEST_F(Gpu, TheTreeSearchEvaluatesOnIt) {
    const Model model = make_network(GameEncodings::of<Chess>(), {"resnet", {4}, 1}, Random(1))->model();
    const auto search = [&](Backend& backend) {
        const auto agent = mcts_agents<Chess>(model_predictors<Chess>(model, backend))({});
        return agent->choose({GameState<Chess>(), {.nodes = 12}}).best();
    };
    EXPECT_EQ(search(exact()), search(cpu_backend()));
    PlayerSpec random("random");
    EXPECT_REFUSED(use_device("cuda", {&random}), "only mcts:");
}

TEST_F(Gpu, RunningOutOfMemoryLeavesTheCardUsable) {
    EXPECT_THROW(Buffer(exact(), std::size_t{1} << 40), OutOfDeviceMemory);
    EXPECT_THAT(Buffer(exact(), 3).to_host(), testing::ElementsAre(0, 0, 0));
}

}  // namespace chessrl::test
