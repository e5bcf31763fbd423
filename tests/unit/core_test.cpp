#include <chessrl/core/detail/math.hpp>
#include <chessrl/core/detail/sha256.hpp>

#include <cmath>
#include <set>

#include "support.hpp"

namespace chessrl::test {

TEST(Random, MatchesThePublishedSplitMix64Sequence) {
    Random random(1234567);
    for (const std::uint64_t expected : {6457827717110365317ULL, 3203168211198807973ULL, 9817491932198370423ULL}) {
        EXPECT_EQ(random.next(), expected);
    }
}

TEST(Random, KeyedStreamsDiffer) {
    std::set<std::uint64_t> firsts;
    for (std::uint64_t i = 0; i < 8000; ++i) firsts.insert(Random(i % 20, {i / 20 % 20, i / 400}).next());
    EXPECT_EQ(firsts.size(), 8000);
}

TEST(Math, PolynomialsAgreeWithLibm) {
    for (int i = -8000; i <= 8000; ++i) {
        const float x = static_cast<float>(i * std::abs(i)) / 8e5F;
        const double exact = x;
        ASSERT_NEAR(math::exp(x), std::exp(exact), 3e-7 * std::exp(exact));
        ASSERT_NEAR(math::tanh(x), std::tanh(exact), 4e-7 * std::abs(std::tanh(exact)));
        ASSERT_NEAR(math::sigmoid(x), 1 / (1 + std::exp(-exact)), 2e-7);
        const float y = math::exp(x);
        ASSERT_NEAR(math::log(y), std::log(static_cast<double>(y)), 3e-7 * std::abs(exact) + 1e-7);
    }
    EXPECT_TRUE(std::isnan(math::tanh(NAN)));
}

TEST(Math, KahanSumKeepsSmallTerms) {
    KahanSum sum;
    sum.add(1e16);
    for (int i = 0; i < 1000; ++i) sum.add(1);
    EXPECT_EQ(sum.value(), 1e16 + 1000);
}

TEST(Sha256, MatchesTheStandardsExample) {
    EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Settings, RoundTripThroughJson) {
    TdSettings first{.hidden = 48, .seed = UINT64_MAX, .chess960 = true, .lr = 0.1 + 0.2};
    TdSettings second;
    assign(second.describe(), parse_setting_values(to_json(first.describe())));
    EXPECT_EQ(second.seed, UINT64_MAX);
    EXPECT_EQ(second.lr, first.lr);
    EXPECT_EQ(to_json(second.describe()), to_json(first.describe()));
}

TEST(Settings, BadValuesAreRefusedByName) {
    TdSettings settings;
    const auto load = [&](std::string_view json) { assign(settings.describe(), parse_setting_values(json)); };
    EXPECT_REFUSED(load(R"({"hiden": 3})"), "unknown setting 'hiden'");
    EXPECT_REFUSED(load(R"({"hidden": 0})"), "hidden must be a whole number from 1");
    EXPECT_REFUSED(load(R"({"hidden": 1.5})"), "hidden");
    EXPECT_REFUSED(load(R"({"lambda": "nan"})"), "lambda");
    EXPECT_REFUSED(load(R"({"seed": -1})"), "seed");
    EXPECT_REFUSED(load(R"({"lr": 0.1, "lr": 0.2})"), "twice");
    EXPECT_REFUSED(load("[1]"), "one JSON object");
    EXPECT_REFUSED(load(std::string(100000, '[')), "nested");
    EXPECT_REFUSED(TdLearner<Chess>({.lambda = 2}), "lambda");
    load("\xEF\xBB\xBF{\"games-per-step\": 1e2}\r\n");
    EXPECT_EQ(settings.games_per_step, 100);
}

TEST(Files, AFailedReplacementKeepsTheOldContents) {
    const Scratch folder;
    replace_file(folder / "file", "old");
    const auto write_half = [](std::ostream& out) {
        out << "half";
        fail("no more");
    };
    EXPECT_REFUSED(replace_file(folder / "file", write_half), "no more");
    EXPECT_EQ(contents(folder / "file"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 1);
}

TEST(Files, AReplacementKeepsThePermissionsAndFollowsALink) {
    namespace fs = std::filesystem;
    const Scratch folder;
    replace_file(folder / "file", "old");
    fs::permissions(folder / "file", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("file", folder / "link");
    replace_file(folder / "link", "new");
    EXPECT_EQ(contents(folder / "file"), "new");
    EXPECT_EQ(fs::status(folder / "file").permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_REFUSED(replace_file(folder.path, ""), "not a regular file");
}

TEST(Files, OnlyOneWriterTakesANewName) {
    const Scratch folder;
    StagedFile first(folder / "file");
    StagedFile second(folder / "file");
    first.stream() << "first";
    second.stream() << "second";
    EXPECT_TRUE(first.commit_as_new());
    EXPECT_FALSE(second.commit_as_new());
    EXPECT_EQ(contents(folder / "file"), "first");
}

TEST(Files, LinesEndInAnyWay) {
    const Scratch folder;
    replace_file(folder / "file", "\xEF\xBB\xBFone\r\ntwo\rthree\n\nfour");
    EXPECT_THAT(lines_of(folder / "file"), testing::ElementsAre("one", "two", "three", "", "four"));
}

TEST(Threads, EveryTaskRunsOnceAndErrorsComeThrough) {
    ThreadExecutor executor(3);
    std::vector<int> runs(1000);
    executor.for_each(runs.size(), [&](std::size_t index, int worker) { runs[index] += worker < 3 ? 1 : 0; });
    EXPECT_THAT(runs, testing::Each(1));
    EXPECT_REFUSED(executor.for_each(10, [](std::size_t, int) { fail("from a task"); }), "from a task");
}

}  // namespace chessrl::test
