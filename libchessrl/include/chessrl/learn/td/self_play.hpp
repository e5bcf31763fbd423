#pragma once

#include <chessrl/games/record.hpp>
#include <chessrl/learn/td/td_settings.hpp>
#include <chessrl/models/piece_squares.hpp>
#include <chessrl/search/agent.hpp>

namespace chessrl {

/// A game of self-play, as the trainer needs it.
struct SelfPlayGame {
    struct Ply {
        Color mover;
        /// The search's, for the mover.
        int score;
        /// Whether the position is quiet enough to learn from.
        bool kept;
    };

    std::vector<Ply> plies;
    /// The packed boards of the kept plies.
    Bytes boards;
    /// Unfinished if the game reached the ply cap.
    Outcome outcome;
    std::uint64_t nodes = 0;
};

/// TD(lambda) targets: each ply's chance for its mover, from the scores at and after it, ending in the result. An
/// unfinished game ends in its last score.
std::vector<float> td_targets(std::span<const SelfPlayGame::Ply> plies, Result result, double lambda);

/// Plays one game, which is left in `game`.
template <Game G>
SelfPlayGame play_self(Agent<G>& agent, GameState<G>& game, const TdSettings& settings, std::uint64_t soft_nodes,
                       Random random) {
    constexpr int plies_to_adjudicate = 6;
    const std::size_t board_size = PieceSquares::of<G>().packed_size();
    play_random_opening(game, settings.opening_plies + static_cast<int>(random.below(4)), settings.chess960, random);
    agent.new_game(random.next());
    // The games that go on teach how to finish a won position.
    const bool may_adjudicate = random.below(8) != 0;

    SelfPlayGame played;
    std::array<int, 2> plies_ahead{};
    while (!(played.outcome = game.outcome()).over() && std::ssize(played.plies) < settings.ply_cap) {
        const auto& position = game.position();
        const Color mover = game.side_to_move();
        const Decision<G> decision = agent.choose({game, {.nodes = 20 * soft_nodes + 1000, .soft_nodes = soft_nodes}});
        const bool kept = !G::must_respond(position) && !G::is_noisy(position, decision.best());
        played.plies.push_back({mover, decision.score, kept});
        played.nodes += decision.nodes;
        if (kept) {
            played.boards.resize(played.boards.size() + board_size);
            PieceSquares::pack<G>(position, &played.boards[played.boards.size() - board_size]);
        }
        game.play(decision.best());

        for (const Color color : {white, black}) {
            const bool ahead = (color == mover ? decision.score : -decision.score) >= settings.adjudication_score;
            plies_ahead[color] = ahead ? plies_ahead[color] + 1 : 0;
            if (may_adjudicate && plies_ahead[color] == plies_to_adjudicate) {
                played.outcome = {win_for(color), "adjudication"};
                return played;
            }
        }
    }
    return played;
}

}  // namespace chessrl
