#pragma once

#include <chessrl/games/detail/record.hpp>
#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/learn/td/detail/td_settings.hpp>
#include <chessrl/match/detail/game_loop.hpp>
#include <chessrl/models/encodings/detail/piece_squares.hpp>
#include <chessrl/search/detail/score_units.hpp>

namespace chessrl {

/// A game of self-play, as the trainer needs it.
struct SelfPlayGame {
    struct Ply {
        Color mover;
        /// The search's, for the mover.
        int score;
        /// Whether the position is quiet enough to learn from.
        bool kept;
        /// An outside engine may give none for a forced move.
        bool has_score = true;
        /// Only with the leaves: the length of the best line, and whether its end is quiet.
        std::uint8_t leaf_plies = 0;
        bool leaf_kept = false;
    };

    std::vector<Ply> plies;
    /// The packed board of each ply, and if asked for, that at the end of its best line.
    Bytes boards;
    Bytes leaves;
    /// Unfinished if the game reached the ply cap.
    Outcome outcome;
    std::uint64_t nodes = 0;
    /// Then the outcome is only a guess from the scores.
    bool adjudicated = false;
    /// For White, if the game has a margin of victory and was played out.
    std::optional<int> final_score{};
};

/// TD(lambda) targets: each ply's chance for its mover, from the scores at and after it, ending in the result. An
/// unfinished game ends in its last score. What lies a ply further ahead counts `discount` times as much. White's
/// `final_score` takes the place of the result.
std::vector<float> td_targets(std::span<const SelfPlayGame::Ply> plies, Result result, double lambda,
                              double discount = 1, std::optional<int> final_score = {});

/// Ends a game that has little more to teach.
inline Adjudicator td_adjudicator(const TdSettings& settings) {
    return Adjudicator({.win_score = settings.adjudication_score,
                        .win_plies = 6,
                        .draw_score = 39,
                        .draw_plies = settings.draw_plies,
                        .calm_after = 5});
}

/// Sets up a game of self-play, and returns whether it starts from an ending.
template <Game G>
bool start_self_play(GameState<G>& game, const TdSettings& settings, Random& random) {
    if constexpr (G::has_random_endings) {
        if (random.uniform() < settings.ending_share) {
            do {
                game.reset(G::random_ending(random));
            } while (game.outcome().over());
            return true;
        }
    }
    play_random_opening(game, settings.opening_plies + static_cast<int>(random.below(4)), settings.chess960, random);
    return false;
}

/// Plays one game, which is left in `game`. Throws `Interrupted` soon after the limits' `stop` is set.
template <Game G>
SelfPlayGame play_self(Agent<G>& agent, GameState<G>& game, const TdSettings& settings, const Limits& limits,
                       Random random, bool with_leaves = false) {
    const std::size_t board_size = PieceSquares::of<G>().packed_size();
    const bool is_ending = start_self_play(game, settings, random);
    const int ply_cap = is_ending ? std::min(settings.ending_plies, settings.ply_cap) : settings.ply_cap;
    agent.new_game(random.next());
    // The games that go on teach how to finish a won position.
    const bool may_adjudicate = random.below(8) != 0 && !is_ending;

    SelfPlayGame played;
    const auto decide = [&]() -> std::optional<Decision<G>> {
        const auto& position = game.position();
        Decision<G> decision = agent.choose({game, limits});
        if (limits.stopped()) throw Interrupted{};
        const bool kept = Tactics<G>::is_quiet(position, decision.best());
        played.plies.push_back({game.side_to_move(), decision.score, kept, decision.has_score()});
        played.nodes += decision.nodes;
        PieceSquares::pack<G>(position, ByteWriter(played.boards).extend(board_size));
        if (with_leaves) {
            auto leaf = position;
            for (const auto move : decision.line) leaf = G::play(leaf, move);
            PieceSquares::pack<G>(leaf, ByteWriter(played.leaves).extend(board_size));
            played.plies.back().leaf_plies = static_cast<std::uint8_t>(decision.line.size());
            played.plies.back().leaf_kept = !Tactics<G>::must_respond(leaf) && G::count_moves(leaf) > 0;
        }
        return decision;
    };
    played.outcome = play_game<G>(game, {&agent, &agent}, may_adjudicate ? td_adjudicator(settings) : Adjudicator(),
                                  ply_cap, decide);
    played.adjudicated = played.outcome.reason == "adjudication";
    if (G::typical_margin > 0 && G::count_moves(game.position()) == 0)
        played.final_score = (game.side_to_move() == white ? 1 : -1) * margin_score<G>(game.position());
    return played;
}

}  // namespace chessrl
