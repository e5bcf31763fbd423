#include <chessrl/match/detail/game_catalog.hpp>

namespace chessrl {

template std::deque<GameEntryPart>& detail::game_parts<GameEntryPart>();

AnyGame GameEntry::start(std::optional<std::string_view> position, bool shuffled, std::string_view moves) const {
    return after_moves(AnyGame(about_.name, position, shuffled), moves);
}

const GameEntry& find_game(std::string_view name) { return *for_game<GameEntryPart>(name).entry; }

const GameEntry& game_of(RecordFiles& files) { return find_game(files.game()); }

}  // namespace chessrl
