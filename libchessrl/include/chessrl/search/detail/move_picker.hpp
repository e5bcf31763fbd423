#pragma once

#include <chessrl/games/detail/tactics.hpp>
#include <chessrl/search/detail/history.hpp>
#include <chessrl/search/detail/selectivity.hpp>

#include <algorithm>
#include <utility>

namespace chessrl {

/// One copy of the static exchange evaluation serves the whole search, which then fits the processor's caches better.
template <Game G, class Target>
CHESSRL_INLINE bool see_ge(const typename G::Position& position, typename G::Move move, int threshold) {
    return Target::call([&position, move, threshold] { return G::see_ge(position, move, threshold); });
}

/// Yields the legal moves, likeliest first, and generates each group only when it is reached: the hash move, noisy
/// moves that do not lose material, the killer and the other quiet moves by history, then the losing noisy moves.
template <Game G, class Target>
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
        for (std::size_t i = 0; i < moves_.size(); ++i)
            ranks_[i] = Tactics<G>::is_forcing(position_, moves_[i]) ? ranks_[i] : taken;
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
                Target::call([this] { Tactics<G>::noisy_moves(position_, moves_); });
                rank([&](Move noisy) {
                    return 16 * G::noisy_rank(position_, noisy) + history_.noisy_score(position_, noisy) / 16;
                });
                stage_ = Stage::noisy;
                [[fallthrough]];
            case Stage::noisy:
                while (take_best(move)) {
                    const int history = good_noisy_only_ ? 0 : history_.noisy_score(position_, move);
                    if (see_ge<G, Target>(position_, move, detail::selectivity::good_noisy_threshold(history)))
                        return true;
                    losing_.push_back(move);
                }
                if (good_noisy_only_) return false;
                moves_.clear();
                if (!skip_quiet_) Target::call([this] { Tactics<G>::quiet_moves(position_, moves_); });
                rank([&](Move quiet) { return quiet_rank(quiet); });
                stage_ = Stage::quiet;
                [[fallthrough]];
            case Stage::quiet:
                if (!skip_quiet_ && take_best(move)) return true;
                stage_ = Stage::losing;
                [[fallthrough]];
            case Stage::losing:
                if (next_losing_ == losing_.size()) return false;
                move = losing_[next_losing_++];
                return true;
        }
        return false;
    }

private:
    enum class Stage : std::uint8_t { first, generate_noisy, noisy, quiet, losing };

    /// A rank has the move's score above its index, so that no two are equal and the largest is found without branches.
    static constexpr int index_range = 1 << 12;
    static_assert(G::MoveList::capacity <= index_range);

    /// The rank of a move that has been given, and of the places after the last move.
    static constexpr int taken = INT32_MIN;
    static constexpr std::size_t lanes = 8;
    using Ranks = int __attribute__((vector_size(lanes * sizeof(int))));

    [[nodiscard]] CHESSRL_INLINE int quiet_rank(Move move) const {
        using namespace detail::selectivity;
        const int kind = fits_bitboards<G> ? G::mover_kind(position_, move) : 0;
        const auto has = [](std::uint64_t squares, int square) {
            return fits_bitboards<G> ? static_cast<int>(squares >> square & 1) : 0;
        };
        const std::uint64_t danger = context_.threats.by_cheaper[kind];
        return history_.quiet_score(position_, move, context_) +
               (has(danger, G::from(move)) - has(danger, G::to(move))) * escape_bonus +
               has(context_.threats.safe_checks[kind], G::to(move)) * check_bonus +
               (G::move_key(move) == killer_key_ ? killer_bonus : 0);
    }

    CHESSRL_INLINE void rank(auto score) {
        for (std::size_t i = 0; i < moves_.size(); ++i)
            ranks_[i] = score(moves_[i]) * index_range + (index_range - 1 - static_cast<int>(i));
        const Ranks padding = Ranks{} + taken;
        std::memcpy(&ranks_[moves_.size()], &padding, sizeof padding);
    }

    [[nodiscard]] CHESSRL_INLINE int best_rank() const {
        Ranks best = Ranks{} + taken;
        const auto take_larger = [&](const Ranks& other) { best = other > best ? other : best; };
        for (std::size_t i = 0; i < moves_.size(); i += lanes) {
            Ranks block;
            std::memcpy(&block, &ranks_[i], sizeof block);
            take_larger(block);
        }
        take_larger(__builtin_shufflevector(best, best, 4, 5, 6, 7, 0, 1, 2, 3));
        take_larger(__builtin_shufflevector(best, best, 2, 3, 0, 1, 6, 7, 4, 5));
        take_larger(__builtin_shufflevector(best, best, 1, 0, 3, 2, 5, 4, 7, 6));
        return best[0];
    }

    CHESSRL_INLINE bool take_best(Move& move) {
        for (int best = best_rank(); best != taken; best = best_rank()) {
            const int index = ~best & (index_range - 1);
            ranks_[index] = taken;
            move = moves_[index];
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
    /// The group under way.
    typename G::MoveList moves_;
    alignas(Ranks) std::array<int, G::MoveList::capacity + lanes> ranks_;
    typename G::MoveList losing_;
    std::size_t next_losing_ = 0;
};

}  // namespace chessrl
