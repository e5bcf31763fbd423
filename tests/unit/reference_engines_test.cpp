#include <chessrl/match/detail/reference_engines.hpp>

#include "support.hpp"

namespace chessrl::test {

TEST(ReferenceEngines, AModelIsPlacedAmongThemByItsLeadOverTheBundledOne) {
    const std::string all = "glaurung, toga2, ethereal, stockfish-classical, stockfish.";
    EXPECT_THAT(expected_against_engines(2000), testing::EndsWith("expect it to beat " + all));
    EXPECT_THAT(expected_against_engines(-2000), testing::EndsWith("expect it to lose to " + all));
    EXPECT_THAT(expected_against_engines(0), testing::ContainsRegex("beat glaurung.*ethereal; .*lose to .*stockfish"));
}

}  // namespace chessrl::test
