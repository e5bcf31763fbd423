#include <chessrl/games/detail/catalog.hpp>

#include <algorithm>

namespace chessrl {
namespace {

std::vector<std::string>& known_game_names() {
#define CHESSRL_NAME(G) std::string(G::name),
    static std::vector<std::string> names{CHESSRL_FOR_EACH_GAME(CHESSRL_NAME)};
#undef CHESSRL_NAME
    return names;
}

}  // namespace

const std::vector<std::string>& game_names() { return known_game_names(); }

bool is_built_in_game(std::string_view name) {
#define CHESSRL_NAME(G) G::name,
    return std::ranges::count(std::array{CHESSRL_FOR_EACH_GAME(CHESSRL_NAME)}, name) > 0;
#undef CHESSRL_NAME
}

std::size_t detail::game_number(std::string_view name) {
    const auto found = std::ranges::find(game_names(), name);
    if (found == game_names().end()) fail("unknown game {}; the games are {}", quote(name), join(game_names(), ", "));
    return found - game_names().begin();
}

void detail::add_game_name(std::string_view name) {
    if (name != lower_case(trim(name))) fail("a game's name must be in lower case, and {} is not", quote(name));
    if (std::ranges::count(game_names(), name) > 0) fail("there is already a game {}", quote(name));
    known_game_names().emplace_back(name);
}

}  // namespace chessrl
