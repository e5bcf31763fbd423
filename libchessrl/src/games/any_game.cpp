#include <chessrl/games/detail/any_game.hpp>
#include <chessrl/games/detail/record.hpp>

namespace chessrl {

#define CHESSRL_DEFINE(G) template class GameInProgressOf<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

template std::deque<GameStarter>& detail::game_parts<GameStarter>();

AnyGame::AnyGame(std::string_view game, std::optional<std::string_view> position, bool shuffled)
    : AnyGame(for_game<GameStarter>(game).start(position, shuffled)) {}

AnyPositions::AnyPositions(std::string_view game, std::size_t expected) {
    with_built_in_game(game, [&]<class G>(G) { positions_.emplace<Positions<G>>().list.reserve(expected); });
}

void AnyPositions::add(const AnyGame& game) {
    std::visit([&]<class G>(Positions<G>& positions) { positions.list.push_back(game.as<G>().position()); },
               positions_);
}

std::size_t AnyPositions::size() const {
    return std::visit([](const auto& positions) { return positions.list.size(); }, positions_);
}

void AnyPositions::expect(std::string_view game) const {
    const std::string_view own = std::visit([]<class G>(const Positions<G>&) { return G::name; }, positions_);
    if (own != game) fail("the positions are of {}, not of {}", own, game);
}

}  // namespace chessrl
