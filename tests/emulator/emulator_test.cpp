// What only the emulator can show: other machines, and how often the host turns to the card.

#include "emulator.hpp"

#include <thread>

#include "gpu_support.hpp"

namespace chessrl::test {

using emulator::machine;
using testing::HasSubstr;

/// A backend lasts as long as the process, so a test that needs a new one has a card of its own.
class GpuMachine : public testing::Test {
protected:
    static constexpr std::array launcher_variables{"SLURM_LOCALID", "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"};

    void SetUp() override { TearDown(); }
    void TearDown() override {
        machine = {};
        for (const char* name : launcher_variables) unsetenv(name);
        emulator::take_counts();
    }

    /// The counts of one step, once the arenas have their sizes and the graphs are captured.
    static emulator::Counts counts_of_a_step(const std::string& run) {
        const SmallLearners learners;
        const auto learner = learners.make(SmallLearners::settings_of(run), find_device("cuda"));
        Executor one_thread;
        StepContext context(one_thread);
        for (int step = 0; step < 5; ++step) learner->advance(context);
        emulator::take_counts();
        learner->advance(context);
        const emulator::Counts counts = emulator::take_counts();
        fmt::print("{}: {} kernels, {} launches, {} graphs, {} waits\n", run, counts.kernels, counts.launches,
                   counts.graph_launches, counts.waits);
        return counts;
    }
};

TEST_F(GpuMachine, RanksTakeTheCardsInTurn) {
    machine.cards = 3;
    EXPECT_EQ(&find_device("cuda"), &find_device(" CUDA:0 "));
    // Each launcher's variable outweighs those before it, as when mpirun runs inside a job of Slurm.
    for (int rank = 2; const char* name : launcher_variables) {
        setenv(name, std::to_string(rank).c_str(), 1);
        EXPECT_THAT(find_device("cuda:float32").description(), HasSubstr(fmt::format("card {} ", rank++ % 3)));
    }
    EXPECT_THAT(find_device("cuda:2:float32").description(), HasSubstr("card 2 "));
    EXPECT_REFUSED(find_device("cuda:3"), "there is no card 3; the last one is cuda:2");
    for (const char* name : {"cuda:", "cuda:-1", "cuda:own:1", "cuda:1:", "cuda1", "cuda:float32:own", "cpu:own"})
        EXPECT_REFUSED(find_device(name), "unknown device");
}

/// The emulator stops if a thread uses a stream of another card than its own.
TEST_F(GpuMachine, AnyThreadCanUseAnyCard) {
    for (const char* name : {"cuda:1", "cuda:0"}) {
        Backend& backend = find_device(name);
        std::jthread([&] { expect_like_the_cpu(backend, {library_cases()[0]}, 2e-2); }).join();
    }
}

TEST_F(GpuMachine, EachFailureToStartNamesItsCause) {
    const std::vector<std::pair<emulator::Machine, const char*>> cases{
        {{.on_counting = cudaErrorNoDevice}, "there is no GPU to use: the driver finds no card"},
        {{.driver_version = 0, .on_counting = cudaErrorInsufficientDriver}, "libcuda.so.1, is not installed"},
        {{.driver_version = 12040, .on_counting = cudaErrorInsufficientDriver},
         "supports CUDA 12.4, and this build uses 13.0"},
        {{.on_counting = cudaErrorStubLibrary}, "the toolkit's stub"},
        {{.on_counting = cudaErrorSystemDriverMismatch}, "kernel module and libcuda.so.1 have different versions"},
        {{.on_counting = cudaErrorSystemNotReady}, "does not start: an emulated error (cudaErrorSystemNotReady)"},
        {{.generation = 7}, "compute capability 7.0"},
        {{.on_choosing = cudaErrorDevicesUnavailable}, "cudaErrorDevicesUnavailable"},
        {{.generation = 8, .on_loading = cudaErrorNoKernelImageForDevice}, "CUDAARCHS=80"},
        {{.driver_version = 12080, .on_loading = cudaErrorUnsupportedPtxVersion}, "supports CUDA 12.8"},
    };
    for (const auto& [broken, cause] : cases) {
        machine = broken;
        EXPECT_REFUSED(find_device("cuda:3"), cause);
    }
    machine = {};
    EXPECT_NO_THROW(find_device("cuda:3"));
}

TEST_F(GpuMachine, LargeOpsGoToTheLibrariesAndSmallOnesDoNot) {
    expect_like_the_cpu(find_device("cuda"), library_cases(), 2e-2);
    const emulator::Counts large = emulator::take_counts();
    EXPECT_EQ(std::tuple(large.convolutions, large.filter_gradients, large.products), std::tuple(2, 1, 3));

    expect_like_the_cpu(find_device("cuda"), {convolution_cases()[2]}, 2e-2);
    expect_like_the_cpu(find_device("cuda:own"), {library_cases()[0]}, 2e-2);
    EXPECT_EQ(emulator::take_counts().convolutions, 0);
}

TEST_F(GpuMachine, BoardsStayPackedFromLayerToLayer) {
    const auto kernels_of = [](int layers) {
        const OpCase op{"", {{1, 8, 8, 16}, {3, 3, 16, 16}, {16}}, [=](const Inputs& x) {
                            Var y = x[0];
                            for (int layer = 0; layer < layers; ++layer)
                                y = convolve_normalised(y, x[1], x[2], {.relu = true, .may_stay_packed = true}).output;
                            return y;
                        }};
        run_op(find_device("cuda"), op, values_for(op));
        return emulator::take_counts().kernels;
    };
    // Forward: the filters, the convolution, two for the moments, and the epilogue. Backward: two for the sums, the
    // gradient of the convolution's result, the two convolutions, and adding to the weights' gradient. An arena that
    // grows clears its new block.
    EXPECT_THAT(kernels_of(3) - kernels_of(2), testing::AllOf(testing::Ge(5 + 6), testing::Le(5 + 6 + 2)));
}

TEST_F(GpuMachine, OurKernelsStandInForALibraryThatCannotHelp) {
    machine = {.has_libraries = false};
    EXPECT_THAT(find_device("cuda:4").description(), HasSubstr("no cuDNN (libcudnn.so.9: "));
    expect_like_the_cpu(find_device("cuda:4"), {library_cases()[0]}, 2e-2);
    machine = {.libraries_have_algorithms = false};
    expect_like_the_cpu(find_device("cuda:5"), library_cases(), 2e-2);
    const emulator::Counts counts = emulator::take_counts();
    EXPECT_EQ(counts.convolutions + counts.filter_gradients + counts.products, 0);
}

TEST_F(GpuMachine, WorkThatCannotBeCapturedRunsWithoutAGraph) {
    machine.libraries_can_be_captured = false;
    expect_like_the_cpu(find_device("cuda:6"), {library_cases()[0]}, 2e-2, 5);
    const emulator::Counts counts = emulator::take_counts();
    EXPECT_GT(counts.captures, 0);
    EXPECT_EQ(counts.convolutions, 10);
}

TEST_F(GpuMachine, AFailureAtTheEndOfATurnIsNotLost) {
    Backend& backend = find_device("cuda:7");
    Buffer buffer(backend, 1);
    {
        const std::scoped_lock turn(backend);
        buffer.zero();
        machine.on_launching = cudaErrorLaunchOutOfResources;
    }
    machine = {};
    EXPECT_REFUSED(buffer.to_host(), "cudaLaunchKernel failed");
}

/// More than the queue's pinned memory holds, with no wait of the caller's in between.
TEST_F(GpuMachine, UploadsSurviveUntilTheCardHasThem) {
    std::vector<Buffer> buffers;
    for (int i = 0; i < 9; ++i) buffers.emplace_back(find_device("cuda"), 1'500'000);
    for (float value = 1; Buffer & buffer : buffers) buffer.upload(std::vector(buffer.size(), value++));
    for (float value = 1; const Buffer& buffer : buffers) {
        float last = 0;
        buffer.download({&last, 1}, buffer.size() - 1);
        EXPECT_EQ(last, value++);
    }
}

TEST_F(GpuMachine, AStepWaitsOnceAndReplaysItsKernelsAsGraphs) {
    constexpr int chunks = 4;
    for (const char* run : {"supervised blocks=1 channels=2 batch=4 chunk=1 validation=0",
                            "nnue hidden=8 batch=32 shuffle_buffer=1024"}) {
        SCOPED_TRACE(run);
        const emulator::Counts counts = counts_of_a_step(run);
        EXPECT_EQ(counts.waits, 1);
        EXPECT_EQ(counts.idle_waits, 0) << "the last backward pass runs while the host goes on";
        EXPECT_EQ(counts.pinned_allocations, 0);
        EXPECT_LE(counts.launches, 2 * chunks);
        EXPECT_LE(counts.graph_launches, 2 * chunks + 2);
        EXPECT_THAT(counts.kernels, testing::AllOf(testing::Gt(50 * chunks), testing::Lt(200 * chunks)));
    }
}

/// Each thread makes the same turn, with pauses in which the others would come between its kernels.
TEST_F(GpuMachine, TurnsKeepTheGraphsOfSeveralThreadsAlike) {
    Backend& backend = find_device("cuda");
    std::vector<Buffer> buffers(4, Buffer(backend, 1));
    const auto turn = [&](Buffer& buffer) {
        const std::scoped_lock lock(backend);
        for (int i = 0; i < 5; ++i, std::this_thread::yield()) buffer.zero(), buffer.blend(1, buffer, 1);
    };
    for (int i = 0; i < 2; ++i) turn(buffers[0]);
    emulator::take_counts();
    {
        std::vector<std::jthread> threads;
        for (Buffer& buffer : buffers) threads.emplace_back([&] { turn(buffer), turn(buffer); });
    }
    const emulator::Counts counts = emulator::take_counts();
    EXPECT_EQ(std::tuple(counts.graph_launches, counts.launches, counts.captures), std::tuple(8, 0, 0));
}

TEST_F(GpuMachine, ABatchOfLeavesWaitsOnce) {
    const Model model = make_network(GameEncodings::of<Chess>(), {"resnet", {2}, 0}, Random(1))->model();
    const auto predictor = model_predictors<Chess>(model, find_device("cuda"))();
    const GameState<Chess> game;
    for (int batch = 0; batch < 5; ++batch) {
        emulator::take_counts();
        predictor->add(game.position(), game.legal_moves());
        predictor->run();
    }
    const emulator::Counts counts = emulator::take_counts();
    EXPECT_EQ(std::tuple(counts.waits, counts.graph_launches, counts.launches), std::tuple(1, 1, 0));
}

}  // namespace chessrl::test
