#pragma once

#include <chessrl/core/detail/isa.hpp>

#include <array>
#include <span>

namespace chessrl {

/// A matrix of 16-bit weights for a small layer, whose sums have 32 bits. It is laid out for the instruction that
/// multiplies two neighbouring inputs by their weights and adds the products. The lanes of a vector are then different
/// outputs, so no sum runs across a vector.
class PairMatrix {
public:
    /// It computes so many outputs at a time.
    static constexpr std::size_t group = 16;
    /// The inputs must be readable up to a multiple of this.
    static constexpr std::size_t stride = 8;

    PairMatrix() = default;
    /// All zero.
    PairMatrix(std::size_t inputs, std::size_t outputs)
        : pairs_((inputs + stride - 1) / stride * stride / 2), weights_((outputs + group - 1) / group * pairs_) {}

    std::int16_t& at(std::size_t input, std::size_t output) {
        return weights_[output / group * pairs_ + input / 2].lanes[output % group * 2 + input % 2];
    }

    /// The sums of the outputs from `first` on, which is a multiple of `group`. It needs pair_kernels.hpp.
    template <class Target>
    CHESSRL_INLINE void multiply(const std::int16_t* inputs, std::size_t first, std::int32_t* sums) const {
        multiply(Target{}, inputs, {&weights_[first / group * pairs_], pairs_}, sums);
    }

private:
    /// For each output of a group, the weights of two inputs.
    struct alignas(64) Pair {
        std::array<std::int16_t, 2 * group> lanes{};
    };

    static void multiply(isa::baseline::Target, const std::int16_t* inputs, std::span<const Pair> pairs,
                         std::int32_t* sums);
#if defined(__x86_64__)
    [[gnu::target("avx2")]] static void multiply(isa::avx2::Target, const std::int16_t* inputs,
                                                 std::span<const Pair> pairs, std::int32_t* sums);
#endif

    std::size_t pairs_ = 0;
    std::vector<Pair> weights_;
};

}  // namespace chessrl
