#pragma once

#include <chessrl/search/detail/agent.hpp>

#include <bit>

namespace chessrl {

/// Remembers what the search found out about positions. Copies share the entries, and may be on other threads.
class HashTable {
public:
    /// Flags: the true score is at most, at least, or exactly the stored one.
    enum Bound : std::uint8_t { none, upper, lower, exact };

    struct Hit {
        Bound bound = none;
        int score = 0;
        int depth = 0;
        std::uint16_t move_key = 0;
        /// Whether the position has been on a principal variation.
        bool was_pv = false;
        /// Whether the table keeps mates, and this one is proved. It then holds at any depth.
        bool is_kept_mate = false;

        /// Whether the stored score settles a search with this window.
        [[nodiscard]] bool settles(int alpha, int beta) const {
            return ((bound & lower) != 0 && score >= beta) || ((bound & upper) != 0 && score <= alpha);
        }
        /// A static score, moved to the stored one where the bound shows it to be wrong.
        [[nodiscard]] int refine(int guess) const {
            return !is_decisive(score) && (bound & (score > guess ? lower : upper)) != 0 ? score : guess;
        }
    };

    /// Uses the largest power of two of bytes that fits.
    explicit HashTable(std::size_t bytes);

    void clear();
    /// From now on, the entries so far give way to any new one.
    void new_search() { age_ += age_step; }
    /// For a copy, which then takes part in the original's search.
    void join_search(const HashTable& original) { age_ = original.age_; }
    /// While this is on, a proved mate gives way only to another. A search turns it on once its root has a mate, so
    /// that a shorter search of a later move still finds the way. At other times such entries would only fill the
    /// table.
    void keep_mates(bool on) { keeps_mates_ = on; }
    /// The thousandths of the entries that are of this search, from a sample.
    [[nodiscard]] int fill() const;

    /// It must be inlined at once. Otherwise GCC finds that the function has no effect, and drops each call.
    CHESSRL_INLINE void prefetch(std::uint64_t hash) const { __builtin_prefetch(&entries_[hash & mask_]); }

    /// Its bound is `none` if nothing is known. `ply` is the distance from the root.
    [[nodiscard]] CHESSRL_INLINE Hit probe(std::uint64_t hash, int ply) const {
        const Entry entry = entry_at(hash);
        if (entry.check != hash >> 48) return {};
        return {static_cast<Bound>(entry.flags & exact),
                shift_mate(entry.score, -ply),
                entry.depth,
                entry.move_key,
                (entry.flags & pv_flag) != 0,
                is_kept_mate(entry)};
    }

    /// A much deeper entry of this search keeps its place, unless the new score is exact.
    CHESSRL_INLINE void store(std::uint64_t hash, int ply, Hit hit) {
        const Entry entry = entry_at(hash);
        const bool same = entry.check == hash >> 48;
        const Entry next{static_cast<std::uint16_t>(hash >> 48),
                         same && hit.move_key == 0 ? entry.move_key : hit.move_key,
                         static_cast<std::int16_t>(shift_mate(hit.score, ply)), static_cast<std::uint8_t>(hit.depth),
                         static_cast<std::uint8_t>(age_ | (hit.was_pv ? pv_flag : 0) | hit.bound)};
        if (is_kept_mate(entry)) {
            if (!is_kept_mate(next) || (same && std::abs(next.score) < std::abs(entry.score))) return;
        } else if (is_current(entry) && hit.bound != exact && hit.depth + 3 < entry.depth && !is_kept_mate(next)) {
            return;
        }
        __atomic_store_n(&entries_[hash & mask_], std::bit_cast<std::uint64_t>(next), __ATOMIC_RELAXED);
    }

private:
    struct Entry {
        std::uint16_t check;
        std::uint16_t move_key;
        std::int16_t score;
        std::uint8_t depth;
        /// The bound, the `pv_flag`, and above them the age.
        std::uint8_t flags;
    };
    static constexpr int pv_flag = 4;
    static constexpr int age_step = 8;

    [[nodiscard]] bool is_current(Entry entry) const { return (entry.flags & -age_step) == age_; }

    [[nodiscard]] CHESSRL_INLINE bool is_kept_mate(Entry entry) const {
        return keeps_mates_ && is_mate(entry.score) && (entry.flags & (entry.score > 0 ? lower : upper)) != 0;
    }

    /// Mates are stored as distances from the position, and searched as distances from the root.
    static int shift_mate(int score, int plies) {
        if (!is_decisive(score)) return score;
        return score > 0 ? score + plies : score - plies;
    }

    /// An entry is read and written whole, so another thread never sees half of one.
    [[nodiscard]] CHESSRL_INLINE Entry entry_at(std::uint64_t hash) const {
        return std::bit_cast<Entry>(__atomic_load_n(&entries_[hash & mask_], __ATOMIC_RELAXED));
    }

    std::shared_ptr<std::uint64_t[]> entries_;
    std::size_t mask_;
    std::uint8_t age_ = 0;
    bool keeps_mates_ = false;
};

}  // namespace chessrl
