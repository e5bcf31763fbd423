#include <chessrl/learn/runs/detail/history.hpp>

#include <cmath>
#include <thread>

#include "support.hpp"

namespace chessrl::test {

/// A user's own learner: it adds up random numbers from four chunks.
class Counter final : public Learner {
public:
    explicit Counter(float start = 0, std::vector<Metric> metrics = {{"total, so far", "Total <of all>"}})
        : Learner({"counter", "chess", "pgn", "{}", std::move(metrics)}), total_(start) {}

    std::function<void(std::uint64_t step, std::size_t chunk)> in_chunk = [](std::uint64_t, std::size_t) {};
    std::uint64_t diverge_at = UINT64_MAX;

private:
    StepReport step(StepContext& context) override {
        const std::uint64_t step = progress().steps;
        const auto results = context.run_chunks(4, [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
            in_chunk(step, chunk);
            result.write(Random(1, {step, chunk}).uniform());
        });
        for (const Bytes& result : results) total_ += ByteReader(result).read<float>();
        if (step == diverge_at) total_ = NAN;
        const std::string record = fmt::format("[Site \"?\"] [Round \"{}\"] *\n", step);
        return {1, 4, MetricValues(info().metrics.size(), total_), is_sampled(step + 1) ? record : ""};
    }
    [[nodiscard]] Model current_model() const override {
        Model model{"chess"};
        model.file.add<float>("total", {1}, std::array{total_});
        return model;
    }
    void save(TensorFile& /*state*/) const override {}
    void load(const Model& checkpoint) override { total_ = checkpoint.file.get<float>("total", {1})[0]; }

    float total_;
};

static TrainResult count(const TrainOptions& options) {
    Counter learner;
    return train(learner, options);
}

/// The files of two runs are the same, but for the column of seconds.
static void expect_same_run(const std::filesystem::path& a, const std::filesystem::path& b) {
    for (const char* file : {"model.safetensors", "checkpoint.safetensors", "config.json", "games.pgn", "curves.svg"}) {
        EXPECT_TRUE(contents(a / file) == contents(b / file)) << file;
    }
    const auto rows = [](const std::filesystem::path& folder) {
        std::vector<std::string> lines = lines_of(folder / "metrics.csv");
        for (std::string& line : lines) {
            const std::vector<std::string_view> cells = split(line, ',');
            std::vector<std::string> timeless(cells.begin(), cells.end());
            timeless[1] = timeless[4] = "";
            line = join(timeless, ",");
        }
        return lines;
    };
    EXPECT_EQ(rows(a), rows(b));
}

TEST(Driver, AnInterruptedStepLeavesNoTrace) {
    const Scratch folder;
    count({.out = folder / "whole", .steps = 9});
    Counter learner;
    std::atomic<bool> stop = false;
    learner.in_chunk = [&](std::uint64_t step, std::size_t chunk) { stop = step == 4 && chunk == 1; };
    const TrainResult result = train(learner, {.out = folder / "parts", .steps = 9, .threads = 1, .stop = &stop});
    EXPECT_TRUE(result.interrupted);
    EXPECT_EQ(result.progress.steps, 4);
    count({.out = folder / "parts", .steps = 9, .resume = true});
    expect_same_run(folder / "whole", folder / "parts");
}

TEST(Driver, RowsAfterTheLastCheckpointAreNotRepeated) {
    const Scratch folder;
    count({.out = folder / "whole", .steps = 9});
    count({.out = folder / "parts", .steps = 3});
    Counter learner;
    learner.diverge_at = 6;
    EXPECT_REFUSED(train(learner, {.out = folder / "parts", .steps = 9, .resume = true}), "not finite at step 7");
    EXPECT_THAT(Model::load(folder / "parts" / "checkpoint.safetensors").recipe, testing::HasSubstr("\"steps\":3"));
    count({.out = folder / "parts", .steps = 9, .resume = true});
    expect_same_run(folder / "whole", folder / "parts");
}

TEST(Driver, ARunIsNeverOverwrittenUnasked) {
    const Scratch folder;
    count({.out = folder.path, .steps = 5});
    replace_file(folder / "notes.txt", "mine");
    const std::string model = contents(folder / "model.safetensors");
    EXPECT_REFUSED(count({.out = folder.path, .steps = 1}), "already holds a run");
    EXPECT_REFUSED(count({.out = folder.path, .steps = 1, .resume = true}), "5 steps already");
    TdLearner<Chess> other;
    EXPECT_REFUSED(train(other, {.out = folder.path, .steps = 9, .resume = true}), "learner is \"counter\"");
    std::filesystem::remove(folder / "checkpoint.safetensors");
    EXPECT_REFUSED(count({.out = folder.path, .steps = 9, .resume = true}), "no checkpoint");
    EXPECT_EQ(contents(folder / "model.safetensors"), model);
    EXPECT_EQ(lines_of(folder / "metrics.csv").size(), 6);

    count({.out = folder.path, .steps = 1, .force = true});
    EXPECT_EQ(lines_of(folder / "metrics.csv").size(), 2);
    EXPECT_EQ(contents(folder / "notes.txt"), "mine");
}

TEST(Driver, ARunThatReplacesAnotherLeavesItWholeUntilItsFirstStepIsDone) {
    const Scratch folder;
    count({.out = folder / "run", .steps = 5});
    std::filesystem::copy(folder / "run", folder / "copy");
    Counter learner;
    learner.diverge_at = 0;
    EXPECT_REFUSED(train(learner, {.out = folder / "run", .force = true}), "not finite");
    expect_same_run(folder / "run", folder / "copy");
}

TEST(Driver, ARenamedFolderKeepsItsRun) {
    const Scratch folder;
    count({.out = folder / "whole", .steps = 9});
    const auto rename = [&](const StepEvent& event) {
        if (event.job.progress().steps != 3) return;
        std::filesystem::rename(folder / "run", folder / "moved");
        count({.out = folder / "run", .steps = 1});
    };
    const TrainResult result = count({.out = folder / "run", .steps = 9, .on_step = rename});
    EXPECT_EQ(result.location.filename(), "moved");
    expect_same_run(folder / "whole", folder / "moved");
    EXPECT_EQ(recipe_of(Model::load(folder / "run" / "model.safetensors")).steps, 1);
}

TEST(Driver, TheLogShowsThatTheMinutesWereSpent) {
    const Scratch folder;
    const auto dawdle = [](const StepEvent&) { std::this_thread::sleep_for(std::chrono::milliseconds(70)); };
    const TrainResult result = count({.out = folder.path, .minutes = 0.001, .on_step = dawdle});
    EXPECT_GE(spent_at(folder.path, result.progress.steps).seconds, 0.06);
}

TEST(Driver, MetricsAreMatchedByName) {
    const Scratch folder;
    count({.out = folder.path, .steps = 1});
    replace_file(folder / "metrics.csv",
                 "\xEF\xBB\xBFnote;step;seconds;games;positions;total, so far\r\nmine;1;0,5;1;4;1,5");
    Counter learner(0, {{"new", "New"}, {"total, so far", "Total"}});
    train(learner, {.out = folder.path, .steps = 2, .resume = true});
    EXPECT_THAT(
        lines_of(folder / "metrics.csv"),
        testing::ElementsAre("note,step,seconds,games,positions,\"total, so far\",cpu_seconds,nodes,new",
                             "mine,1,0.5,1,4,1.5,,,", testing::MatchesRegex(",2,[0-9.]+,2,8,[0-9.]+,,,[0-9.]+")));
}

/// A job with no model: it adds up the numbers of its steps, and is kept in memory.
class Adder final : public Job {
public:
    Adder() : Job({"adder", "chess", "pgn", "{}", {}}) {}
    std::uint64_t total = 0;

private:
    StepReport step(StepContext& /*context*/) override {
        total += progress().steps + 1;
        return {};
    }
    [[nodiscard]] TensorFile write_state() const override {
        return {.metadata = {{"total", std::to_string(total)}}, .tensors = {}};
    }
    void read_state(const TensorFile& state) override { total = state.count("total"); }
};

TEST(Driver, AJobNeedsNoModel) {
    struct Memory final : JobStore {
        Memory(const Job& job, TensorFile& kept) : job(&job), kept(&kept) {}
        [[nodiscard]] std::filesystem::path location() const override { return "memory"; }
        void add(const StepReport& /*report*/, double /*seconds*/) override {}
        void save() override { *kept = job->state(); }
        const Job* job;
        TensorFile* kept;
    };
    TensorFile kept;
    Adder first;
    run_job(first, {.steps = 4}, [&] { return std::make_unique<Memory>(first, kept); });
    Adder second;
    second.resume_from(kept);
    run_job(second, {.steps = 10}, [&] { return std::make_unique<Memory>(second, kept); });
    EXPECT_EQ(kept.count("total"), 55);
}

TEST(Driver, TwoRunsCannotShareAFolder) {
    const Scratch folder;
    std::string second;
    count({.out = folder.path, .steps = 1, .on_step = [&](const StepEvent&) {
               second = refusal([&] { count({.out = folder.path, .force = true}); });
           }});
    EXPECT_THAT(second, testing::HasSubstr("another run"));
}

TEST(Driver, ACountKeepsAllItsDigits) {
    const Scratch folder;
    Counter learner(123456792.0F);  // so large that the terms leave it as it is
    train(learner, {.out = folder.path, .steps = 1});
    EXPECT_THAT(lines_of(folder / "metrics.csv")[1], testing::EndsWith(",123456792"));
}

TEST(Driver, ReportsStayBoundedAndKeepTextAsText) {
    const Scratch folder;
    count({.out = folder.path, .steps = 20000, .threads = 1});
    EXPECT_LT(lines_of(folder / "games.pgn").size(), 100);
    EXPECT_EQ(lines_of(folder / "metrics.csv")[0], "step,seconds,games,positions,cpu_seconds,nodes,\"total, so far\"");
    EXPECT_LT(contents(folder / "curves.svg").size(), 20000);
    EXPECT_THAT(contents(folder / "curves.svg"), testing::HasSubstr("Total &#60;of all&#62;"));
}

}  // namespace chessrl::test
