#include <chessrl/learn/jobs/detail/job_games.hpp>

namespace chessrl {

template std::deque<JobGames>& detail::game_parts<JobGames>();

Scorers::Scorers(const PlayerSpec& player, std::string_view game, std::uint64_t nodes)
    : name_(player.name()), options_{.hash_bytes = hash_bytes_for(nodes)} {
    player.require_scores(game);
    make_ = for_game<JobGames>(game).scorers(player);
}

}  // namespace chessrl
