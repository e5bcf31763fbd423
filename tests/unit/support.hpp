#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chessrl/chessrl.hpp>
#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/output_files.hpp>

#include <cstdlib>

/// Expects an `Error` whose message holds `cause`.
#define EXPECT_REFUSED(statement, cause) \
    EXPECT_THAT(::chessrl::test::refusal([&] { (void)(statement); }), ::testing::HasSubstr(cause))

/// Declares `name` as the path of a public data file, or skips the test.
#define REQUIRE_DATA(name, file)                                                                             \
    if (std::getenv("CHESSRL_DATA") == nullptr) GTEST_SKIP() << "CHESSRL_DATA is not set; needs " << (file); \
    const std::filesystem::path name = std::filesystem::path(std::getenv("CHESSRL_DATA")) / (file)

namespace chessrl::test {

std::string refusal(const std::function<void()>& work);

std::string contents(const std::filesystem::path& path);
std::vector<std::string> lines_of(const std::filesystem::path& path);
std::string bytes_of(const Model& model);
std::vector<float> random_floats(std::size_t count, Random& random, float bound = 1);

/// A folder that is removed with all in it.
struct Scratch {
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::filesystem::path operator/(const char* name) const { return path / name; }

    std::filesystem::path path;
};

/// Calls `visit(game)` at every position of seeded random games, the last ones included.
template <Game G>
void for_random_positions(int games, std::uint64_t seed, const std::function<void(const GameState<G>&)>& visit) {
    Random random(seed);
    for (int index = 0; index < games && !::testing::Test::HasFailure(); ++index) {
        GameState<G> game(start_position<G>(index % 2 == 1, random));
        for (visit(game); !game.outcome().over(); visit(game)) game.play(random.pick(game.legal_moves()));
    }
}

template <Game G>
GameState<G> game_at(std::string_view position, std::string_view moves = "") {
    GameState<G> game(G::parse_position(position));
    for (const std::string_view move : split_words(moves)) game.play(move);
    return game;
}

}  // namespace chessrl::test
