#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace chessrl {

/// Remembers a network's latest answers by a hash of the position, since searches meet many positions again. It serves
/// one thread and one set of weights.
class EvaluationCache {
public:
    struct Answer {
        /// Valid until the next `store`.
        std::span<const float> priors;
        float value;
    };

    /// It has 2^`index_bits` entries, and room for 32 moves in each.
    explicit EvaluationCache(int index_bits = 14)
        : entries_(std::size_t{1} << index_bits), priors_(32 * entries_.size()) {}

    [[nodiscard]] std::optional<Answer> find(std::uint64_t key, std::size_t moves) const {
        const Entry& entry = entries_[key & (entries_.size() - 1)];
        const bool overwritten = written_ - entry.first_prior > priors_.size();
        if (entry.key != key || entry.moves != moves || overwritten) return std::nullopt;
        return Answer{std::span(priors_).subspan(entry.first_prior % priors_.size(), moves), entry.value};
    }

    void store(std::uint64_t key, std::span<const float> priors, float value) {
        if (priors.size() > priors_.size()) return;
        // The priors lie in a ring, and those of one position do not wrap round its end.
        const std::size_t room = priors_.size() - written_ % priors_.size();
        if (priors.size() > room) written_ += room;
        entries_[key & (entries_.size() - 1)] = {key, written_, static_cast<std::uint32_t>(priors.size()), value};
        std::ranges::copy(priors, priors_.begin() + static_cast<std::ptrdiff_t>(written_ % priors_.size()));
        written_ += priors.size();
    }

    /// Forgets every answer, by counting all their priors as overwritten.
    void clear() { written_ += (2 * priors_.size()) - (written_ % priors_.size()); }

private:
    struct Entry {
        std::uint64_t key = 0;
        /// Counted over all the priors ever written.
        std::uint64_t first_prior = 0;
        std::uint32_t moves = 0;
        float value = 0;
    };

    std::vector<Entry> entries_;
    std::vector<float> priors_;
    std::uint64_t written_ = 0;
};

}  // namespace chessrl
