#pragma once

#include <chessrl/search/history.hpp>

#include <algorithm>
#include <utility>

namespace chessrl {

/// Yields the legal moves, likeliest first, and generates each group only when it is reached: the hash move, noisy
/// moves that do not lose material, the killer and the other quiet moves by history, then the losing noisy moves.
template <Game G>
class MovePicker {
public:
    using Move = typename G::Move;

    /// With `good_noisy_only`, it stops after the second group.
    CHESSRL_INLINE MovePicker(const typename G::Position& position, const MoveHistory<G>& history,
                              const MoveContext<G>& context, std::uint16_t hash_key, std::uint16_t killer_key,
                              bool good_noisy_only)
        : position_(position),
          history_(history),
          context_(context),
          killer_key_(killer_key),
          good_noisy_only_(good_noisy_only) {
        if (const auto move = hash_key != 0 ? G::find_move(position, hash_key) : std::nullopt) {
            first_ = *move;
            has_first_ = true;
        }
    }

    void skip_quiet_moves() { skip_quiet_ = true; }

    /// Drops the quiet moves that are ranked and still to come, except the forcing ones.
    CHESSRL_INLINE void keep_forcing_moves() {
        if (stage_ != Stage::quiet || std::exchange(only_forcing_, true)) return;
        const std::size_t end = std::exchange(ranked_end_, cursor_);
        for (std::size_t i = cursor_; i < end; ++i) {
            if (G::is_forcing(position_, ranked_move(i))) ranks_[ranked_end_++] = ranks_[i];
        }
    }

    /// Whether the move last given is a noisy one that loses material.
    [[nodiscard]] bool losing() const { return stage_ == Stage::losing; }

    /// False when no move is left.
    CHESSRL_INLINE bool next(Move& move) {
        switch (stage_) {
            case Stage::first:
                stage_ = Stage::generate_noisy;
                if (has_first_) {
                    move = first_;
                    return true;
                }
                [[fallthrough]];
            case Stage::generate_noisy:
                G::noisy_moves(position_, moves_);
                rank([&](Move noisy) {
                    return 16 * G::noisy_rank(position_, noisy) + history_.noisy_score(position_, noisy) / 16;
                });
                stage_ = Stage::noisy;
                [[fallthrough]];
            case Stage::noisy:
                while (take_best(move)) {
                    if (G::exchange_at_least(position_, move, 0)) return true;
                    ranks_[losing_end_++] = ranks_[cursor_ - 1];
                }
                if (good_noisy_only_) return false;
                if (!skip_quiet_) G::quiet_moves(position_, moves_);
                rank([&](Move quiet) {
                    return G::move_key(quiet) == killer_key_ ? 30000 : history_.quiet_score(position_, quiet, context_);
                });
                stage_ = Stage::quiet;
                [[fallthrough]];
            case Stage::quiet:
                if (!skip_quiet_ && take_best(move)) return true;
                stage_ = Stage::losing;
                cursor_ = 0;
                [[fallthrough]];
            case Stage::losing:
                if (cursor_ == losing_end_) return false;
                move = ranked_move(cursor_++);
                return true;
        }
        return false;
    }

private:
    enum class Stage : std::uint8_t { first, generate_noisy, noisy, quiet, losing };

    /// A rank has the move's score above its index, so that no two are equal and the largest is found without branches.
    static constexpr int index_range = 1 << 12;
    static_assert(G::MoveList::capacity <= index_range);

    [[nodiscard]] Move ranked_move(std::size_t i) const { return moves_[~ranks_[i] & (index_range - 1)]; }

    CHESSRL_INLINE void rank(auto score) {
        ranked_end_ = moves_.size();
        for (std::size_t i = cursor_; i < moves_.size(); ++i) {
            ranks_[i] = score(moves_[i]) * index_range + (index_range - 1 - static_cast<int>(i));
        }
    }

    CHESSRL_INLINE bool take_best(Move& move) {
        while (cursor_ < ranked_end_) {
            int best = ranks_[cursor_];
            for (std::size_t i = cursor_ + 1; i < ranked_end_; ++i) {
                const int other = ranks_[i];
                ranks_[i] = std::min(best, other);
                best = std::max(best, other);
            }
            ranks_[cursor_] = best;
            move = ranked_move(cursor_++);
            if (!has_first_ || first_ != move) return true;
        }
        return false;
    }

    const typename G::Position& position_;
    const MoveHistory<G>& history_;
    const MoveContext<G>& context_;
    Move first_{};
    bool has_first_ = false;
    std::uint16_t killer_key_;
    bool good_noisy_only_;
    bool skip_quiet_ = false;
    bool only_forcing_ = false;
    Stage stage_ = Stage::first;
    std::size_t cursor_ = 0;
    std::size_t ranked_end_ = 0;
    std::size_t losing_end_ = 0;
    typename G::MoveList moves_;
    std::array<int, G::MoveList::capacity> ranks_;
};

}  // namespace chessrl
