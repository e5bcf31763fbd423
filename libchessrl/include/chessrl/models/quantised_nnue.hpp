#pragma once

#include <chessrl/models/evaluator.hpp>
#include <chessrl/models/model.hpp>
#include <chessrl/models/piece_squares.hpp>

#include <algorithm>

namespace chessrl {

/// An `Nnue` model in integers. It never changes, so any number of threads may share one.
/// The scales are chosen for each model so that no position can overflow a sum.
class QuantisedNnue {
public:
    /// Sixteen 16-bit lanes that wrap. The compiler maps them onto whatever vectors its target has.
    using Lanes = std::uint16_t __attribute__((vector_size(32)));
    struct alignas(32) Block {
        Lanes lanes;
    };
    static constexpr std::size_t block_size = 16;

    QuantisedNnue(const PieceSquares& encoding, const Model& model);

    /// An accumulator has this many blocks: White's view, then Black's.
    [[nodiscard]] std::size_t blocks() const { return blocks_; }
    /// The accumulator of an empty board.
    [[nodiscard]] const Block* bias() const { return bias_.data(); }
    /// What a piece adds to the accumulator, by its feature in White's view.
    [[nodiscard]] const Block* row(int feature) const { return &rows_[feature * blocks_]; }
    /// What it adds to the linear path, for White.
    [[nodiscard]] std::int32_t linear(int feature) const { return linear_[feature]; }

    /// For `weigh_relations`, whose sum is part of the linear path. Null if the network has no relations.
    [[nodiscard]] const std::int64_t* relation_weights(Color mover) const {
        return relations_[mover].empty() ? nullptr : relations_[mover].data();
    }

    /// after = before - the `removed` rows + the `added` ones. The two accumulators may be the same.
    CHESSRL_INLINE static void update(const Block* before, Block* after, std::size_t blocks, const auto& removed,
                                      const auto& added) {
        // Nearly every move lifts one piece and puts one down, which is done along with the copy.
        const std::size_t paired = removed.empty() || added.empty() ? 0 : 1;
        if (paired == 1) {
            const Block* minus = removed[0];
            const Block* plus = added[0];
            for (std::size_t i = 0; i < blocks; ++i) after[i].lanes = before[i].lanes - minus[i].lanes + plus[i].lanes;
        } else if (before != after) {
            std::copy_n(before, blocks, after);
        }
        for (std::size_t row = paired; row < removed.size(); ++row) apply<-1>(removed[row], after, blocks);
        for (std::size_t row = paired; row < added.size(); ++row) apply<+1>(added[row], after, blocks);
    }
    template <int Sign>
    CHESSRL_INLINE static void apply(const Block* row, Block* sums, std::size_t blocks) {
        for (std::size_t i = 0; i < blocks; ++i) sums[i].lanes += Sign > 0 ? row[i].lanes : -row[i].lanes;
    }

    [[nodiscard]] CHESSRL_INLINE int score(const Block* accumulator, std::int32_t linear, Color mover) const {
        const auto* units = reinterpret_cast<const std::int16_t*>(accumulator);
        const auto* weights = reinterpret_cast<const std::int16_t*>(output_[mover].data());
        const std::int16_t one = one_;
        const std::int16_t stretch = stretch_;
        const std::size_t count = blocks_ / 2 * 2 * block_size;  // tells the vectoriser that no tail remains
        std::int32_t sum = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const auto x = static_cast<std::int16_t>(std::min(std::max<std::int16_t>(units[i], 0), one) * stretch);
            sum += static_cast<std::int16_t>((x * x) >> 16) * weights[i];
        }
        const std::int64_t rest = (mover == white ? linear : -std::int64_t{linear}) + output_bias_;
        const std::int64_t total = sum * output_scale_ + rest * (1 << (output_bits - linear_bits));
        return static_cast<int>(std::clamp<std::int64_t>((total + (1 << (output_bits - 1))) >> output_bits,
                                                         -max_evaluation, max_evaluation));
    }

private:
    /// A unit at 1 is stretched to 2^14, so its square's high half is 2^12.
    static constexpr int stretched_bits = 14;
    static constexpr int square_bits = 2 * stretched_bits - 16;
    /// Fixed-point scores.
    static constexpr int linear_bits = 8;
    static constexpr int output_bits = 28;

    std::size_t blocks_;
    std::vector<Block> rows_;
    std::vector<Block> bias_;
    std::vector<std::int32_t> linear_;
    /// By the side to move.
    std::array<std::vector<Block>, 2> output_;
    std::array<std::vector<std::int64_t>, 2> relations_;
    std::int16_t one_;
    std::int16_t stretch_;
    std::int64_t output_scale_;
    std::int32_t output_bias_;
};

}  // namespace chessrl
