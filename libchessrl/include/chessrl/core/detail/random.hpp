#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

namespace chessrl {

/// The SplitMix64 finaliser: a bijection that spreads every input bit over the output.
constexpr std::uint64_t mix64(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
}

/// SplitMix64 (Steele, Lea and Flood), the library's only source of randomness.
class Random {
public:
    constexpr explicit Random(std::uint64_t seed = 0) : state_(seed) {}

    /// An independent stream for a seed and a path such as {purpose, step, game}.
    constexpr Random(std::uint64_t seed, std::initializer_list<std::uint64_t> keys) : state_(seed) {
        for (const std::uint64_t key : keys) state_ = next() ^ mix64(key + 1);
    }

    constexpr std::uint64_t next() { return mix64(state_ += 0x9E3779B97F4A7C15); }

    /// Uniform in [0, bound), for a bound below 2^32. The bias is at most bound / 2^32.
    constexpr std::size_t below(std::size_t bound) { return ((next() >> 32) * bound) >> 32; }

    /// Uniform in [0, 1). Every step is exact, so no compiler flag can change the result.
    constexpr float uniform() { return static_cast<float>(next() >> 40) * 0x1p-24F; }

    template <class List>
    constexpr auto pick(const List& items) {
        return items[below(items.size())];
    }

    template <class T>
    constexpr void shuffle(std::span<T> items) {
        for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
    }

private:
    std::uint64_t state_;
};

/// A seeded order of the numbers below `size` that takes no memory: a Feistel network, repeated until it lands inside.
class Permutation {
public:
    constexpr Permutation(std::uint64_t size, Random random)
        : size_(size), half_(static_cast<int>(std::bit_width(size) + 1) / 2), key_(random.next()) {}

    constexpr std::uint64_t operator()(std::uint64_t index) const {
        const std::uint64_t mask = (std::uint64_t{1} << half_) - 1;
        do {
            for (std::uint64_t round = 0; round < 6; ++round) {
                const std::uint64_t low = index & mask;
                index = (low << half_) | ((index >> half_) ^ (mix64(key_ + (low << 3) + round) & mask));
            }
        } while (index >= size_);
        return index;
    }

private:
    std::uint64_t size_;
    int half_;
    std::uint64_t key_;
};

}  // namespace chessrl
