#pragma once

#include <chessrl/games/record.hpp>
#include <chessrl/learn/td/td_settings.hpp>
#include <chessrl/models/encodings/piece_squares.hpp>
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
    /// Then the outcome is only a guess from the scores.
    bool adjudicated = false;
};

/// TD(lambda) targets: each ply's chance for its mover, from the scores at and after it, ending in the result. An
/// unfinished game ends in its last score. What lies a ply further ahead counts `discount` times as much.
std::vector<float> td_targets(std::span<const SelfPlayGame::Ply> plies, Result result, double lambda,
                              double discount = 1);

/// Ends a game that has little more to teach.
class Adjudicator {
public:
    explicit Adjudicator(const TdSettings& settings)
        : winning_score_(settings.adjudication_score), draw_plies_(settings.draw_plies) {}

    /// Takes each ply's score for White in turn, and gives the result if it is settled.
    Result judge(int score, int reversible_plies) {
        constexpr int winning_plies = 6;
        constexpr int level_score = 40;
        level_ = std::abs(score) < level_score && reversible_plies > 4 ? level_ + 1 : 0;
        for (const Color color : {white, black}) {
            ahead_[color] = (color == white ? score : -score) >= winning_score_ ? ahead_[color] + 1 : 0;
            if (ahead_[color] == winning_plies) return win_for(color);
        }
        return draw_plies_ > 0 && level_ == draw_plies_ ? Result::draw : Result::unfinished;
    }

private:
    int winning_score_;
    int draw_plies_;
    /// Plies in a row.
    std::array<int, 2> ahead_{};
    int level_ = 0;
};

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

/// Plays one game, which is left in `game`. Throws `Interrupted` soon after `stop` is set.
template <Game G>
SelfPlayGame play_self(Agent<G>& agent, GameState<G>& game, const TdSettings& settings, std::uint64_t soft_nodes,
                       Random random, const std::atomic<bool>* stop = nullptr) {
    const std::size_t board_size = PieceSquares::of<G>().packed_size();
    const bool is_ending = start_self_play(game, settings, random);
    const int ply_cap = is_ending ? std::min(settings.ending_plies, settings.ply_cap) : settings.ply_cap;
    agent.new_game(random.next());
    // The games that go on teach how to finish a won position.
    const bool may_adjudicate = random.below(8) != 0 && !is_ending;

    const Limits limits{.nodes = 20 * soft_nodes + 1000, .soft_nodes = soft_nodes, .stop = stop};
    SelfPlayGame played;
    Adjudicator adjudicator(settings);
    while (!(played.outcome = game.outcome()).over() && std::ssize(played.plies) < ply_cap) {
        const auto& position = game.position();
        const Color mover = game.side_to_move();
        const Decision<G> decision = agent.choose({game, limits});
        if (limits.stopped()) throw Interrupted{};
        const bool kept = !G::must_respond(position) && !G::is_noisy(position, decision.best());
        played.plies.push_back({mover, decision.score, kept});
        played.nodes += decision.nodes;
        if (kept) {
            played.boards.resize(played.boards.size() + board_size);
            PieceSquares::pack<G>(position, &played.boards[played.boards.size() - board_size]);
        }
        const Result settled =
            adjudicator.judge(mover == white ? decision.score : -decision.score, G::reversible_plies(position));
        game.play(decision.best());
        if (may_adjudicate && settled != Result::unfinished && !game.outcome().over()) {
            played.outcome = {settled, "adjudication"};
            played.adjudicated = true;
            break;
        }
    }
    return played;
}

}  // namespace chessrl
