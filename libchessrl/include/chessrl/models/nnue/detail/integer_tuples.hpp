#pragma once

#include <chessrl/models/nnue/detail/weights.hpp>

namespace chessrl {

/// The part of an `nnue` model that looks up `Tuples`, in integers. With a and b the sums of the picked entries'
/// weights for the two phases of the board's `Tuples::blend`, it gives this, in 256ths of a point:
///
///     (a × (256 - next_share) + b × next_share) × 200 >> bits
class IntegerTuples {
public:
    /// Throws if a weight does not fit its integer.
    explicit IntegerTuples(const NnueWeights& weights);

    /// For the side from whose view the indices are. Any indices are safe to give.
    [[nodiscard]] std::int64_t weigh(const std::uint16_t* indices, std::size_t pieces) const;

    /// [entries, phases].
    [[nodiscard]] std::span<const std::int16_t> weights() const { return {weights_.data(), size_}; }
    [[nodiscard]] int bits() const { return bits_; }

private:
    std::size_t size_;
    std::size_t phases_;
    int bits_;
    /// Zeros follow them, as far as any index can reach.
    std::vector<std::int16_t> weights_;
    /// The first weight of each tuple's table.
    std::vector<std::size_t> starts_;
    /// By the number of pieces.
    std::vector<Tuples::Blend> blends_;
};

}  // namespace chessrl
