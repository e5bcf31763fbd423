#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/search/detail/scoring_agent.hpp>

// Opponents to measure against. Their behaviour is pinned by tests and never changes, and they ignore limits.

namespace chessrl {

template <Game G>
class RandomAgent final : public ScoringAgent<G> {
public:
    int keep_best(const GameState<G>& /*game*/, typename G::MoveList& /*moves*/) override { return 0; }

private:
    [[nodiscard]] int depth() const override { return 0; }
};

/// Wins at once if it can, and otherwise maximises material after its move.
template <Game G>
class GreedyAgent final : public ScoringAgent<G> {
public:
    int keep_best(const GameState<G>& game, typename G::MoveList& moves) override {
        return isa::run([&] {
            return this->keep_highest(moves, -win_score, [&](std::size_t i, int /*best*/) {
                const auto next = G::play(game.position(), moves[i]);
                const bool wins =
                    G::count_moves(next) == 0 && G::outcome_without_moves(next).result == win_for(game.side_to_move());
                return wins ? win_score - 1 : -G::material(next);
            });
        });
    }
};

/// The exact minimax value at a fixed depth, on material and advancement. Beyond that depth only captures are
/// followed, and the mover may decline them unless the rules compel it. The game's end is recognised everywhere.
template <Game G>
class MinimaxAgent final : public ScoringAgent<G> {
public:
    explicit MinimaxAgent(int depth) : depth_(depth) {}

    /// It heeds no limit. Only a request to stop ends it early, with any legal move.
    Decision<G> choose(const Request<G>& request) override {
        limits_ = request.limits;
        const Decision<G> decision = ScoringAgent<G>::choose(request);
        limits_ = {};
        return decision;
    }

    typename G::MoveList best_moves(const Request<G>& request) override {
        limits_ = request.limits;
        const auto moves = ScoringAgent<G>::best_moves(request);
        limits_ = {};
        return moves;
    }

    int keep_best(const GameState<G>& game, typename G::MoveList& moves) override {
        earlier_.assign(game.earlier().begin(), game.earlier().end());
        earlier_.push_back(G::hash(game.position()));
        return isa::dispatch([&]<class Target>(Target) {
            return this->keep_highest(moves, -win_score, [&](std::size_t i, int best) {
                return -value<Target>(G::play(game.position(), moves[i]), 1, -win_score, -best + 1);
            });
        });
    }

private:
    template <class Target>
    int value(const typename G::Position& position, int ply, int alpha, int beta) {
        return Target::call([=, this, &position] { return expand<Target>(position, ply, alpha, beta); });
    }

    /// Plain alpha-beta, which changes no value inside the window.
    template <class Target>
    CHESSRL_INLINE int expand(const typename G::Position& position, int ply, int alpha, int beta) {
        if (limits_.stopped()) return 0;
        typename G::MoveList moves;
        G::legal_moves(position, moves);
        const Outcome outcome = outcome_of<G>(position, earlier_, !moves.empty());
        if (outcome.over()) return reward(outcome.result, G::side_to_move(position)) * (win_score - ply);

        const auto captures_end = std::partition(moves.begin(), moves.end(),
                                                 [&](auto move) { return Tactics<G>::is_capture(position, move); });
        if (ply >= depth_) {
            moves.set_end(captures_end);
            if (moves.empty() || !G::captures_are_compulsory)
                alpha = std::max(alpha, G::material(position) + G::advancement(position));
        }
        earlier_.push_back(G::hash(position));
        for (auto* move = moves.begin(); move != moves.end() && alpha < beta; ++move) {
            for (auto* other = move + 1; other < captures_end; ++other) {
                if (G::noisy_rank(position, *other) > G::noisy_rank(position, *move)) std::swap(*other, *move);
            }
            alpha = std::max(alpha, -value<Target>(G::play(position, *move), ply + 1, -beta, -alpha));
        }
        earlier_.pop_back();
        return alpha;
    }

    [[nodiscard]] int depth() const override { return depth_; }

    int depth_;
    Limits limits_;
    std::vector<std::uint64_t> earlier_;
};

}  // namespace chessrl
