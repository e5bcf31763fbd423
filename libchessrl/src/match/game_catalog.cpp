#include <chessrl/match/game_catalog.hpp>

namespace chessrl {
namespace {

std::vector<std::unique_ptr<GameEntry>>& registered_games() {
    static std::vector<std::unique_ptr<GameEntry>> catalog = [] {
        std::vector<std::unique_ptr<GameEntry>> built_in;
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_ADD(G) built_in.push_back(std::make_unique<GameEntryOf<G>>());
        CHESSRL_FOR_EACH_GAME(CHESSRL_ADD)
#undef CHESSRL_ADD
        return built_in;
    }();
    return catalog;
}

}  // namespace

const std::vector<std::unique_ptr<GameEntry>>& game_catalog() { return registered_games(); }

const GameEntry& find_game(std::string_view name) {
    std::vector<std::string> names;
    for (const auto& game : game_catalog()) {
        if (game->about().name == name) return *game;
        names.emplace_back(game->about().name);
    }
    fail("unknown game {}; the games are {}", quote(name), join(names, ", "));
}

const GameEntry& game_of(RecordFiles& files) {
    const std::string variant = files.variant();
    for (const auto& game : game_catalog()) {
        if (game->about().name == variant) return *game;
    }
    return find_game(files.game());
}

void add_to_catalog(std::unique_ptr<GameEntry> game) {
    const std::string_view name = game->about().name;
    if (name != lower_case(trim(name))) fail("a game's name must be in lower case, and {} is not", quote(name));
    if (std::ranges::any_of(game_catalog(), [&](const auto& known) { return known->about().name == name; }))
        fail("there is already a game {}", quote(name));
    registered_games().push_back(std::move(game));
}

}  // namespace chessrl
