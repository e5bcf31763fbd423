#pragma once

#include <chessrl/core/detail/isa.hpp>

#include <bit>
#include <concepts>

namespace chessrl {

/// The indices of the set bits, lowest first, for a range-based `for`.
template <std::unsigned_integral Bits, class Index = int>
class SetBits {
public:
    constexpr explicit SetBits(Bits bits) : bits_(bits) {}

    [[nodiscard]] constexpr SetBits begin() const { return *this; }
    [[nodiscard]] constexpr SetBits end() const { return SetBits(0); }
    constexpr bool operator==(const SetBits&) const = default;
    CHESSRL_INLINE constexpr Index operator*() const { return static_cast<Index>(__builtin_ctzll(bits_)); }
    CHESSRL_INLINE constexpr void operator++() { bits_ &= bits_ - 1; }

private:
    Bits bits_;
};

/// Unlike `std::popcount`, this is sure to be compiled for its caller's instruction set.
CHESSRL_INLINE constexpr int count_bits(std::uint64_t bits) { return __builtin_popcountll(bits); }

}  // namespace chessrl
