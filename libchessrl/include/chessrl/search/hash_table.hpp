#pragma once

#include <chessrl/search/agent.hpp>

#include <bit>

namespace chessrl {

/// Remembers what the search found out about positions.
class HashTable {
public:
    /// Flags: the true score is at most, at least, or exactly the stored one.
    enum Bound : std::uint8_t { none, upper, lower, exact };

    struct Hit {
        Bound bound = none;
        int score = 0;
        int depth = 0;
        std::uint16_t move_key = 0;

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
    void new_search() { age_ += 4; }
    void prefetch(std::uint64_t hash) const { __builtin_prefetch(&entries_[hash & mask_]); }

    [[nodiscard]] CHESSRL_INLINE Hit probe(std::uint64_t hash, int ply) const {
        const Entry entry = entries_[hash & mask_];
        if (entry.check != hash >> 48) return {};
        return {static_cast<Bound>(entry.age_and_bound & 3), shift_mate(entry.score, -ply), entry.depth,
                entry.move_key};
    }

    CHESSRL_INLINE void store(std::uint64_t hash, int ply, Hit hit) {
        Entry& entry = entries_[hash & mask_];
        const bool same = entry.check == hash >> 48;
        const bool current = (entry.age_and_bound & ~3) == age_;
        if (current && hit.bound != exact && hit.depth + 3 < entry.depth) return;
        entry = {static_cast<std::uint16_t>(hash >> 48), same && hit.move_key == 0 ? entry.move_key : hit.move_key,
                 static_cast<std::int16_t>(shift_mate(hit.score, ply)), static_cast<std::uint8_t>(hit.depth),
                 static_cast<std::uint8_t>(age_ | hit.bound)};
    }

private:
    struct Entry {
        std::uint16_t check;
        std::uint16_t move_key;
        std::int16_t score;
        std::uint8_t depth;
        std::uint8_t age_and_bound;
    };

    /// Mates are stored as distances from the position, and searched as distances from the root.
    static int shift_mate(int score, int plies) {
        if (!is_decisive(score)) return score;
        return score > 0 ? score + plies : score - plies;
    }

    struct Free {
        void operator()(Entry* entries) const;
    };

    std::unique_ptr<Entry[], Free> entries_;
    std::size_t mask_;
    std::uint8_t age_ = 0;
};

}  // namespace chessrl
