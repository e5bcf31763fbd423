#include <chessrl/match/detail/player_spec.hpp>

#include "support.hpp"

namespace chessrl::test {

TEST(PlayerCatalog, AModelPlaysInAWayThatTheProgramRegistered) {
    std::string asked;
    register_player<Draughts>({"shallow", "MODEL"}, [&](const PlayerRequest& request) {
        asked += request.model.value().game + ' ';
        return Player<Draughts>(DepthPlayer{1}).make_agent;
    });
    const PlayerSpec prefixed("shallow:builtin:default");
    EXPECT_EQ(prefixed.name(), "shallow:default");
    EXPECT_EQ(match<Draughts>(prefixed.player<Draughts>(), RandomPlayer{}, {.pairs = 1}).games(), 2);
    EXPECT_REFUSED(prefixed.player<Chess>(), "shallow does not play chess");

    Model model = default_model(Draughts::name);
    model.plays = "shallow";
    std::ignore = PlayerSpec(model, "stored").player<Draughts>();
    EXPECT_EQ(asked, "draughts draughts ");
    model.plays = "greedy";
    EXPECT_REFUSED(PlayerSpec(model, "stored"), "cannot play by");
}

TEST(PlayerCatalog, ANameStandsForOneKind) {
    for (const char* name : {"random", "uci", "default", "level", "builtin", "a:b", ""})
        EXPECT_THROW(register_player<Draughts>({name}, {}), Error) << name;
}

}  // namespace chessrl::test
