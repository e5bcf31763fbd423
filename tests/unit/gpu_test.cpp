#include <chessrl/learn/runs/detail/run_request.hpp>

#include "gpu_support.hpp"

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
    static Backend& own() { return find_device("cuda:own"); }

    /// Two steps on each device, and one more after each has taken the other's checkpoint.
    static void expect_to_follow_the_cpu(const SettingValues& given) {
        SCOPED_TRACE(testing::PrintToString(given));
        const SmallLearners learners;
        ThreadExecutor threads(2);
        const auto loss = [&](Learner& learner) {
            StepContext context(threads);
            return learner.advance(context).metrics[0].value_or(0);
        };
        const auto on_gpu = learners.make(given, exact());
        // The config adds the sizes that a GPU gets. It leaves out a setting that has the value of an earlier release.
        SettingValues settings = parse_setting_values(on_gpu->config());
        for (const auto& setting : given) {
            if (!last_value(settings, setting.first)) settings.push_back(setting);
        }
        const auto on_cpu = learners.make(settings, cpu_backend());
        for (int step = 0; step < 2; ++step) {
            const double expected = loss(*on_cpu);
            EXPECT_NEAR(loss(*on_gpu), expected, 5e-3 * std::abs(expected) + 1e-5);
        }
        for (const auto& [from, to] : {std::pair(on_gpu.get(), &cpu_backend()), std::pair(on_cpu.get(), &exact())}) {
            const auto moved = learners.make(settings, *to);
            moved->restore(from->checkpoint());
            const double expected = loss(*from);
            EXPECT_NE(expected, 0);
            EXPECT_NEAR(loss(*moved), expected, 5e-3 * std::abs(expected) + 1e-5);
        }
    }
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
    cases.push_back({"long broadcast", {{9, 3, 11, 5}, {3, 1, 5}}, [](const Inputs& x) { return x[0] * x[1]; }});
    return cases;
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
    expect_like_the_cpu(exact(), large_cases(), 1e-4);
    expect_like_the_cpu(own(), large_cases(), 2e-2);
}

/// The arenas grow in the first run and are merged in the second. The fourth is captured as a graph, and replayed.
TEST_F(Gpu, TheLibrariesAgreeWithTheCpuAndRepeat) {
    expect_like_the_cpu(fast(), library_cases(), 2e-2, 4);
    expect_like_the_cpu(fast(), {packed_layers_case()}, 3e-2, 4);
    // A rounded sum near zero can fall on the other side of a ReLU, which changes its whole gradient.
    expect_like_the_cpu(fast(), {packed_tower_case(1, 17)}, 0.1, 4);
    if (is_emulated()) return;
    expect_like_the_cpu(fast(), {packed_tower_case(1100, 128), packed_tower_case(33, 48)}, 0.1, 4);
    // At the sizes of real training, the libraries pick other algorithms.
    std::vector<OpCase> large = library_cases();
    large[0].shapes = {{512, 8, 8, 128}, {3, 3, 128, 128}, {128}, {512, 8, 8, 128}};
    large[1].shapes = {{32768, 128}, {128, 32}, {32}};
    for (Backend* backend : {&fast(), &own()}) expect_like_the_cpu(*backend, large, 2e-2, 4);
}

TEST_F(Gpu, APackedResultGivesItsValueAndItsGradientAsFloats) {
    const OpCase op{"", {{2, 8, 8, 16}, {3, 3, 16, 16}}, {}};
    const auto results_on = [&, values = values_for(op)](Backend& backend) {
        GradGraph graph(backend);
        const Var x = graph.variable(values[0], op.shapes[0]);
        const Var w = graph.variable(values[1], op.shapes[1]);
        const Var inner = convolve(x, w, {.may_stay_packed = true});
        const Var y = convolve(inner, w);
        std::vector<std::vector<float>> results(4, std::vector<float>(x.size()));
        backend.download(results[0].data(), y.value, y.size() * sizeof(float));  // with no check before it
        const Var loss = sum(y * y);
        for (int twice = 0; twice < 2; ++twice) graph.backward(loss);
        graph.read(inner, results[1]);
        graph.read_gradient(inner, results[2]);
        graph.read_gradient(x, results[3]);
        graph.reset();
        EXPECT_REFUSED(convolve(inner, w), "after its graph was reset");
        return results;
    };
    const auto expected = results_on(cpu_backend());
    for (std::size_t i = 0; const auto& result : results_on(fast()))
        EXPECT_LT(relative_error(result, expected[i++]), 2e-2);
}

TEST_F(Gpu, AReadbackHasTheValuesOfItsStart) {
    Buffer first(exact(), 2);
    Buffer second(exact(), 1);
    first.upload(std::array{1.0F, 2.0F});
    second.upload(std::array{3.0F});
    Readback readback;
    readback.start(exact(), {second.extent()});  // given up by the next start
    readback.start(exact(), {first.extent(), Extent{}, second.extent()});
    first.zero();
    EXPECT_THAT(first.to_host(), testing::ElementsAre(0, 0));
    const std::span<const float> values = readback.finish();
    EXPECT_THAT(std::vector(values.begin(), values.end()), testing::ElementsAre(1, 2, 3));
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
    for (const char* run : {"td hidden=8 games_per_step=2 reuse=1 batch=32",
                            "a2c hidden1=8 hidden2=8 games_per_step=2 ply_cap=6 eval_every=0",
                            "online-td hidden=8 top_n=2 parallel_games=2 moves_per_step=1",
                            "supervised blocks=1 channels=4 batch=4 chunk=2 validation=0",
                            "supervised channels=4 move_units=4 batch=4 chunk=2 validation=0",
                            "supervised preset=td channels=4 batch=8 chunk=4 validation=0"})
        expect_to_follow_the_cpu(SmallLearners::settings_of(run));
}

TEST_F(Gpu, EveryPresetOfNnueFollowsTheCpu) {
    for (const std::string preset : NnueSettings::presets) {
        expect_to_follow_the_cpu(SmallLearners::settings_of(
            "nnue hidden=8 batch=16 shards=2 validate_every=2 shuffle_buffer=1024 preset=" + preset));
    }
}

TEST_F(Gpu, AlphaZeroFollowsTheCpuWithEveryKindOfLayer) {
    const std::string small = "alphazero simulations=2 parallel_games=2 moves_per_step=2 ply_cap=2 reuse=1 batch=4 ";
    expect_to_follow_the_cpu(SmallLearners::settings_of(small + "widths=8,8"));
    SettingValues layers = SmallLearners::settings_of(small + "game=connect-four");
    layers.emplace_back("network", R"({"encoding": "planes", "layers": [
        {"name": "stem", "type": "conv", "outputs": 4, "norm": "batch", "activation": "relu"},
        {"name": "gated", "type": "squeeze_excite", "outputs": 2},
        {"type": "add", "inputs": ["stem", "gated"]},
        {"type": "layer_norm", "activation": "relu"},
        {"type": "cell_policy"},
        {"type": "pool"},
        {"type": "dense", "outputs": 1},
        {"type": "value"}]})");
    expect_to_follow_the_cpu(layers);
}

TEST_F(Gpu, AnyNumberOfThreadsGivesTheSameBytes) {
    const SmallLearners learners;
    for (const char* run :
         {"supervised blocks=0 channels=16 batch=24 chunk=8 validation=0", "nnue hidden=8 batch=32 shuffle_buffer=1024",
          "alphazero widths=8,8 simulations=2 parallel_games=3 games_per_chunk=1 moves_per_step=1 "
          "ply_cap=1 reuse=1 batch=3 chunk=1"}) {
        const auto trained = [&](int workers) {
            const auto learner = learners.make(SmallLearners::settings_of(run), fast());
            ThreadExecutor threads(workers);
            StepContext context(threads);
            for (int step = 0; step < 2; ++step) learner->advance(context);
            return bytes_of(learner->checkpoint());
        };
        EXPECT_TRUE(trained(1) == trained(3)) << run;
    }
}

TEST_F(Gpu, ANewRunGetsLargerSizesAndKeepsThemOnTheCpu) {
    const SmallLearners learners;
    const auto setting = [](const Learner& learner, const char* name) {
        return last_value(parse_setting_values(learner.config()), name).value();
    };
    const auto made = [&](const char* run, Backend& backend) {
        return learners.make(SmallLearners::settings_of(run), backend);
    };
    EXPECT_EQ(setting(*made("supervised", cpu_backend()), "chunk"), "128");
    EXPECT_EQ(setting(*made("supervised", fast()), "chunk"), "512");
    EXPECT_EQ(setting(*made("supervised chunk=7", fast()), "chunk"), "7");
    EXPECT_EQ(setting(*made("supervised preset=v1", fast()), "batch"), "128");

    // With a preset among its settings, the same command still goes on with the run.
    RunRequest request{.settings = SmallLearners::settings_of("alphazero preset=classic"), .backend = &fast()};
    TrainOptions options{.out = learners.folder / "run", .steps = 0};
    train(*prepare_run(request, options).learner, options);
    request.backend = &cpu_backend();
    options.resume = true;
    const PreparedRun resumed = prepare_run(request, options);
    EXPECT_EQ(setting(*resumed.learner, "games_per_chunk"), "256");
    EXPECT_NO_THROW(train(*resumed.learner, options));
}

TEST_F(Gpu, WeightsThatCannotPlayNeverBecomeACheckpoint) {
    const SmallLearners learners;
    const auto learner = learners.make(SmallLearners::settings_of("nnue hidden=8 shuffle_buffer=1024"), exact());
    Model checkpoint = learner->checkpoint();
    const Shape shape = checkpoint.file.at("state.average").shape;
    checkpoint.file.tensors.erase("state.average");
    checkpoint.file.add<float>("state.average", shape, std::vector(shape.size(), 1e6F));
    learner->restore(checkpoint);
    EXPECT_REFUSED(learner->checkpoint(), "training diverged");
}

TEST_F(Gpu, AShardedUpdateOfAPlainNetworkFollowsTheCpu) {
    const auto trained = [](Backend& backend) {
        const NnueDesign design{.hidden = 32, .linear_path = false, .output_buckets = 2};
        Trainer trainer(GameEncodings::of<Draughts>(),
                        std::make_shared<Nnue>(PieceSquares::of<Draughts>(), design, Random(1), backend),
                        {.max_weight = 0.05});
        const auto loss = [&](Shard& shard) {
            GameState<Draughts> game;
            for (std::size_t sample = shard.first; sample < shard.last; ++sample) {
                Random random(sample);
                play_random_opening(game, static_cast<int>(sample % 40), false, random);
                shard.network().encoding().add<Draughts>(game.position(), {}, shard.inputs);
                shard.targets.push_back(random.uniform());
            }
            minimise_value_loss(shard, shard.inputs, shard.targets);
        };
        Executor executor;
        StepContext context(executor);
        trainer.update(context, {128, 2, loss}, {.lr = 0.01});
        trainer.check(1);
        const Trainable& state = trainer.state();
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
