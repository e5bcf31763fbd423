#include <chessrl/learn/runs/detail/history.hpp>

#include "support.hpp"

namespace chessrl::test {

TEST(History, FollowsAFileThatGrowsAndStartsAgainWhenItIsCut) {
    const Scratch folder;
    History history(folder / "m.csv");
    EXPECT_TRUE(history.update(1));
    const auto losses = [&] {
        history.update(1);
        std::vector<double> values;
        for (const auto& [seconds, value] : history.columns().at(1).by_seconds.points())
            values.push_back(seconds + value);
        return values;
    };
    AppendFile file(folder / "m.csv");
    file.append("step,seconds,loss\r\n1,10,0.5\r\n2,20,\n3,30,0.2");
    EXPECT_THAT(losses(), testing::ElementsAre(10.5));
    file.append("5\n");
    EXPECT_THAT(losses(), testing::ElementsAre(10.5, 30.25));
    replace_file(folder / "m.csv", "step,seconds,loss\n1,10,0.5\n2,20,0.75\n3,30,0.125\n");
    EXPECT_THAT(losses(), testing::ElementsAre(10.5, 20.75, 30.125));
    replace_file(folder / "m.csv", "a,b\n");
    EXPECT_REFUSED(history.update(1), "columns step and seconds");
}

TEST(History, ThinsALongFileInSeveralCalls) {
    const Scratch folder;
    std::string text = "step,seconds,twice\n";
    for (int step = 1; step <= 100'000; ++step) text += fmt::format("{},0,{}\n", step, 2 * step);
    replace_file(folder / "m.csv", text);
    History history(folder / "m.csv");
    int calls = 1;
    while (!history.update(0)) ++calls;
    EXPECT_GT(calls, 2);
    const auto points = history.columns().at(1).by_step.points();
    EXPECT_LE(points.size(), 512);
    EXPECT_GT(points.back().step, 99'500);
    for (const auto& [step, value] : points) EXPECT_EQ(value, 2 * step);
}

}  // namespace chessrl::test
