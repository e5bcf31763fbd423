// The one scale of strength, and the file that keeps its games.

#include <fmt/ranges.h>

#include <chessrl/match/ratings.hpp>

#include "support.hpp"

namespace chessrl::test {
namespace {

std::vector<PlayerSpec> named_players(std::initializer_list<const char*> names) {
    std::vector<PlayerSpec> players;
    for (const char* name : names) players.emplace_back(name);
    return players;
}

}  // namespace

// With CHESSRL_THOROUGH=1, this measures the levels again, and prints the lines for src/match/scale.cpp.
TEST(Scale, TheBuiltInFiguresAreThoseOfTheBundledModels) {
    constexpr std::size_t built_in_levels = 16;
    for (const char* game : {"chess", "draughts", "international"}) {
        const std::string model = sha256(default_model(game)).substr(0, 16);
        if (Scale::measured_model(game) == model) continue;
        ADD_FAILURE() << "the levels of " << game << " were measured with another model";
        if (std::getenv("CHESSRL_THOROUGH") == nullptr) continue;
        KeptGames kept;
        Scale scale(find_game(game), kept, {});
        const auto lead = [&](const Entrant& upper, std::size_t level) {
            scale.play(upper, scale.level(level), 200);
            return Scale::gap_of(scale.between(upper, scale.level(level)));
        };
        std::vector<double> elo{0};
        while (elo.size() <= built_in_levels) elo.push_back(elo.back() + lead(scale.level(elo.size()), elo.size() - 1));
        const Entrant bundled = scale.entrant(PlayerSpec("default"), {.nodes = RatingOptions::usual_nodes}, 0);
        const double bundled_elo = (elo[14] + lead(bundled, 14) + elo[15] + lead(bundled, 15)) / 2;
        fmt::print("{{\"{}\", \"{}\", {:.0f}, {{{:.0f}}}}},\n", game, model, bundled_elo,
                   fmt::join(std::span(elo).subspan(1), ", "));
    }
}

TEST(Ratings, KnownPlayersComeInOrderAndEqualOnesAreTied) {
    const auto table =
        rate(find_game("draughts"), named_players({"depth:3", "random", "depth:1", "depth:1"}), {{.pairs = 60}});
    EXPECT_EQ(table[0].worst_rank, 1);
    EXPECT_EQ(table[1].best_rank, 4);
    EXPECT_THAT(table[2].tied_with, testing::ElementsAre(3));
    EXPECT_NEAR(table[1].rough_elo, 0, 100);

    const MatchResult direct = match<Draughts>(DepthPlayer{3}, DepthPlayer{1}, {.pairs = 200});
    EXPECT_NEAR(table[0].rough_elo - table[2].rough_elo, direct.elo(), 150);
}

TEST(Ratings, KeptGamesAreNotPlayedAgain) {
    const Scratch folder;
    int games = 0;
    const auto rated = [&](std::uint64_t nodes) {
        const MatchOptions options{.pairs = 10, .limits = {.nodes = nodes}, .on_game = [&](auto&&...) { ++games; }};
        games = 0;
        return rate(find_game("draughts"), named_players({"default"}),
                    {options, std::make_shared<KeptGames>(folder / "kept")})[0];
    };
    const RatedPlayer first = rated(30);
    EXPECT_EQ(games, first.games);
    EXPECT_NEAR(rated(30).rough_elo, first.rough_elo, 0.1);
    EXPECT_EQ(games, 0);
    rated(31);
    EXPECT_GT(games, 0);
}

TEST(KeptGames, TwoProgramsThatPlayTheSameGamesCountThemOnce) {
    const Scratch folder;
    KeptGames one(folder / "kept");
    KeptGames other(folder / "kept");
    MatchResult won;
    won.add_pair(1, 0);
    one.add("b", "a", won, true);
    other.add("b", "a", won, true);
    one.add("b", "a", won, true);
    one.add("b", "c", won, false);
    const KeptGames later(folder / "kept");
    EXPECT_EQ(later.between("a", "b").losses, 2);
    EXPECT_EQ(later.between("b", "c").games(), 0);

    replace_file(folder / "mine", "name,elo\n");
    EXPECT_REFUSED(KeptGames(folder / "mine"), "no rating wrote");
}

TEST(Ratings, ATimeLimitEndsAGameThatIsUnderWay) {
    const auto table = rate(find_game("chess"), named_players({"material"}),
                            {.match = {.limits = {.nodes = 1'000'000'000'000}}, .seconds = 0.05});
    EXPECT_EQ(table[0].games, 0);
    EXPECT_FALSE(table[0].elo || table[0].elo_low || table[0].elo_high);
}

}  // namespace chessrl::test
