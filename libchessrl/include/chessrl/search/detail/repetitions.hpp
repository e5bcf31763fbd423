#pragma once

#include <chessrl/search/detail/agent.hpp>

namespace chessrl::detail {

/// The positions of the game and of the line that a search is following, to find those that repeat.
template <Game G>
class Repetitions {
public:
    using Position = typename G::Position;

    void start(const GameState<G>& game) {
        const auto earlier = game.earlier();
        root_ = std::min<std::size_t>(earlier.size(), G::reversible_plies(game.position()));
        first_ = 0;
        hashes_.resize(root_ + max_ply + 1);
        std::ranges::copy(earlier.last(root_), hashes_.begin());
    }

    /// Makes room for a line that is longer than `max_ply`.
    void reserve(std::size_t plies) { hashes_.resize(std::max(hashes_.size(), root_ + plies + 1)); }

    CHESSRL_INLINE void enter(const Position& position, int ply) { hashes_[root_ + ply] = G::hash(position); }

    /// Runs the search that follows a pass at this ply. A pass is no move, so nothing before it can be repeated.
    CHESSRL_INLINE int after_pass(int ply, auto search) {
        const int outer = std::exchange(first_, static_cast<int>(root_) + ply + 1);
        const int score = search();
        first_ = outer;
        return score;
    }

    /// A position that comes back within the tree can be forced again. One from the game must have occurred twice.
    [[nodiscard]] CHESSRL_INLINE bool is_draw(const Position& position, int ply) const {
        const int here = static_cast<int>(root_) + ply;
        const int reach = std::min(G::reversible_plies(position), here - first_);
        bool seen = false;
        for (int back = 4; back <= reach; back += 2) {
            if (hashes_[here - back] != G::hash(position)) continue;
            if (back < ply || seen) return true;
            seen = true;
        }
        return false;
    }

private:
    /// The game's positions as far back as one could repeat, then the current line's from `root_`.
    std::vector<std::uint64_t> hashes_;
    std::size_t root_ = 0;
    /// The earliest of them that counts.
    int first_ = 0;
};

}  // namespace chessrl::detail
