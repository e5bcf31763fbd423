#pragma once

#include <chessrl/core/detail/isa.hpp>
#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/learn/jobs/detail/step_context.hpp>
#include <chessrl/learn/td/detail/self_play.hpp>

// A teacher labels positions for a pupil, which is known as distillation. docs/own-engine.md explains what it is for.

namespace chessrl {

/// Plays one of a teacher's games from a random stream, and appends its samples. `worker` is that of a chunk.
using LessonGame = std::function<void(Random random, int worker, Bytes& samples)>;

/// Samples from a teacher's games, in random order. They depend on the stream alone, and not on threads or ranks.
class Lessons {
public:
    Lessons() = default;
    /// Plays games until they have given `count` samples, which then come `passes` times.
    Lessons(StepContext& context, const LessonGame& play, std::size_t sample_size, std::size_t count, Random random,
            std::size_t passes = 1);

    [[nodiscard]] std::size_t size() const { return order_.size(); }
    const std::byte* operator[](std::size_t index) const { return &samples_[order_[index] * sample_size_]; }

private:
    std::size_t sample_size_ = 0;
    Bytes samples_;
    std::vector<std::uint32_t> order_;
};

namespace detail {

/// Plays a random move, and then whatever is forced or wins material. False if that leads to no quiet position.
template <Game G>
CHESSRL_INLINE bool wander(typename G::Position& position, Random& random) {
    constexpr int most_plies = 8;
    typename G::MoveList moves;
    for (int plies = 0; plies < most_plies; ++plies) {
        moves.clear();
        if (plies == 0 || Tactics<G>::must_respond(position)) {
            G::legal_moves(position, moves);
            if (moves.empty()) return false;
            // A search tries few moves that lose material, so such a move is drawn again once.
            const auto move = random.pick(moves);
            position = G::play(position, G::see_ge(position, move, 0) ? move : random.pick(moves));
            continue;
        }
        Tactics<G>::noisy_moves(position, moves);
        const auto rank = [&](auto move) {
            return G::see_ge(position, move, 1) ? G::noisy_rank(position, move) : INT32_MIN;
        };
        const auto best = std::ranges::max_element(moves, {}, rank);
        if (best == moves.end() || rank(*best) == INT32_MIN) return true;
        position = G::play(position, *best);
    }
    return false;
}

}  // namespace detail

/// A search limit that gives varied games at the least cost.
inline constexpr std::uint64_t nodes_of_sample_games = 10;

/// Has the teacher play a game as `td` does, and calls `emit(position, score)` with what it teaches.
///
/// With `is_static`, that is its static score of many quiet positions a few random moves away from the game, which is
/// where a search evaluates. Such a label costs about twice what learning it does. Otherwise it is the search's score
/// of each quiet position of the game.
template <Game G>
void teach_game(Agent<G>& teacher, const TdSettings& settings, const Limits& limits, bool is_static, Random random,
                const std::function<void(const typename G::Position&, int)>& emit) {
    constexpr int walks = 8;
    constexpr int steps_of_walk = 3;
    GameState<G> game;
    const SelfPlayGame played = play_self(teacher, game, settings, limits, Random(random.next()));
    const std::size_t opening = game.moves().size() - played.plies.size();
    auto position = game.start();
    for (std::size_t ply = 0; ply < game.moves().size(); position = G::play(position, game.moves()[ply++])) {
        if (!is_static) {
            const SelfPlayGame::Ply* searched = ply >= opening ? &played.plies[ply - opening] : nullptr;
            if (searched != nullptr && searched->kept && searched->has_score) emit(position, searched->score);
            continue;
        }
        for (int walk = 0; ply + 2 >= opening && walk < walks; ++walk) {
            auto nearby = position;
            for (int step = 0; step < steps_of_walk && isa::run([&] { return detail::wander<G>(nearby, random); });
                 ++step)
                emit(nearby, teacher.static_score(nearby).value_or(0));
        }
    }
}

}  // namespace chessrl
