#pragma once

#include <chessrl/models/evaluators/detail/evaluator.hpp>
#include <chessrl/models/nnue/detail/integer_nnue.hpp>

#include <algorithm>

namespace chessrl {

/// The first layer's sums of an `nnue` model in integers, for each ply of a line, and the score that follows from them.
/// Every evaluator of such a model plays through one. Copies share the weights, and it allocates only when it is made.
///
/// The indices of its `Tuples` are sums over the pieces too, and lie behind those of the first layer.
///
/// Without king buckets, a ply's sums are those of the ply before, less the rows of the pieces that left and plus those
/// of the pieces that came. With them, a king's move can change every row. So each side keeps the sums of the last
/// board that it scored in each bucket, and updates those by the pieces that differ. Its plies then hold nothing.
class Accumulator {
public:
    /// Sixteen 16-bit lanes that wrap. The compiler maps them onto whatever vectors its target has.
    using Lanes = std::uint16_t __attribute__((vector_size(32)));
    struct alignas(32) Block {
        Lanes lanes;
    };
    static constexpr std::size_t block_size = 16;

    /// With room for the plies 0 to `depth`.
    Accumulator(const PieceSquares& encoding, const Model& model, std::size_t depth);

    /// What a piece adds to a ply's sums, by its feature in White's view.
    [[nodiscard]] const Block* row(int feature) const { return rows_ + feature * blocks_; }
    /// What it adds to the linear path, for White.
    [[nodiscard]] std::int32_t linear(int feature) const { return linear_[feature]; }

    /// Gives ply 0 the sums of an empty board.
    CHESSRL_INLINE void clear() { std::copy_n(weights_->bias.data(), blocks_, sums_.data()); }
    /// Adds a piece's row to a ply's sums.
    CHESSRL_INLINE void add(std::size_t ply, const Block* row) {
        apply<+1>(row, sums_.data() + ply * blocks_, blocks_);
    }

    /// Sets the sums of ply `to` to those of ply `from`, which may be the same, less the `removed` rows and plus the
    /// `added`.
    CHESSRL_INLINE void update(std::size_t from, std::size_t to, const auto& removed, const auto& added) {
        const std::size_t blocks = blocks_;
        const Block* before = sums_.data() + from * blocks;
        Block* after = sums_.data() + to * blocks;
        // Nearly every move lifts one piece and puts one down, which is done along with the copy.
        const std::size_t paired = removed.empty() || added.empty() ? 0 : 1;
        if (paired == 1) {
            const Block* minus = removed[0];
            const Block* plus = added[0];
            for (std::size_t i = 0; i < blocks; ++i) after[i].lanes = before[i].lanes - minus[i].lanes + plus[i].lanes;
        } else if (from != to) {
            std::copy_n(before, blocks, after);
        }
        for (std::size_t row = paired; row < removed.size(); ++row) apply<-1>(removed[row], after, blocks);
        for (std::size_t row = paired; row < added.size(); ++row) apply<+1>(added[row], after, blocks);
    }

    /// For the mover. `linear` is the sum of the linear path, for White, and `piece_count` the number of pieces.
    /// `pieces()` gives the board at that ply, and is called only if the network needs it.
    CHESSRL_INLINE int score(std::size_t ply, std::int32_t linear, std::size_t piece_count, Color mover,
                             const auto& pieces) {
        std::int64_t rest = mover == white ? linear : -std::int64_t{linear};
        if (relations_ != nullptr) rest += relations_->weigh(pieces(), mover, counts_, related_squares());
        if (tuples_ != nullptr) {
            const Block* indices = &sums_[ply * blocks_ + unit_blocks_ + mover * (blocks_ - unit_blocks_) / 2];
            rest += tuples_->weigh(reinterpret_cast<const std::uint16_t*>(indices), piece_count);
        }
        if (score_out_of_line_ != nullptr) return score_out_of_line_(*this, ply, pieces(), piece_count, mover, rest);
        const auto* units = reinterpret_cast<const std::int16_t*>(sums_.data() + ply * blocks_);
        const auto* weights = reinterpret_cast<const std::int16_t*>(output_[mover]);
        const std::int16_t one = one_;
        const std::int16_t stretch = stretch_;
        const std::size_t count = unit_blocks_ / 2 * 2 * block_size;  // tells the vectoriser that no tail remains
        std::int32_t sum = 0;
        for (std::size_t i = 0; i < count; ++i) sum += square_of(units[i], one, stretch) * weights[i];
        return score_by_picked_scales(sum, rest);
    }

private:
    CHESSRL_INLINE static std::int16_t square_of(std::int16_t sum, std::int16_t one, std::int16_t stretch) {
        // With x unsigned, compilers keep the square and its product with a weight in 16-bit lanes.
        const auto x = static_cast<std::uint16_t>(std::min(std::max<std::int16_t>(sum, 0), one) * stretch);
        return static_cast<std::int16_t>((std::uint32_t{x} * x) >> 16);
    }

    [[nodiscard]] CHESSRL_INLINE int score_by_picked_scales(std::int32_t deep, std::int64_t rest) const {
        constexpr int output_bits = IntegerNnue::output_bits;
        const std::int64_t total =
            deep * output_scale_ + (rest + output_bias_) * (1 << (output_bits - IntegerNnue::linear_bits));
        return static_cast<int>(std::clamp<std::int64_t>((total + (1 << (output_bits - 1))) >> output_bits,
                                                         -max_evaluation, max_evaluation));
    }

    CHESSRL_INLINE std::int16_t* related_squares() {
        return reinterpret_cast<std::int16_t*>(squares_.data() + unit_blocks_);
    }

    /// An `IntegerNnue` laid out for vectors: each view's units are padded with zeros to whole blocks.
    struct Weights {
        Weights(const PieceSquares& encoding, IntegerNnue network);

        IntegerNnue integers;
        std::size_t max_pieces;
        std::size_t view_blocks;
        /// Of the numbers that a view gives, which with pairwise products are half as many.
        std::size_t output_blocks;
        /// Without king buckets each holds White's view and then Black's, and then the same for the tuples. With them,
        /// each holds one view.
        std::vector<Block> rows;
        std::vector<Block> bias;
        /// The first dense layer's weights, a row of both views for each output. With picked scales, the rows
        /// are for White and for Black to move.
        std::vector<Block> output;
        /// Whether each output weight times a unit fits 16 bits, and 256 of their products with a unit 32 bits.
        bool has_small_products = false;
        std::vector<std::int32_t> linear;
        /// Its inputs are laid out as `squares_` is.
        PairMatrix mixing;
    };

    template <int Sign>
    CHESSRL_INLINE static void apply(const Block* row, Block* sums, std::size_t blocks) {
        for (std::size_t i = 0; i < blocks; ++i) sums[i].lanes += Sign > 0 ? row[i].lanes : -row[i].lanes;
    }

    const Block* bucketed_view(const PieceSets& pieces, Color viewer);
    template <class Target>
    int score_with_mixing(std::size_t ply, Color mover, std::int64_t rest);
    int score_by_given_scales(std::size_t ply, const PieceSets& pieces, std::size_t count, Color mover,
                              std::int64_t rest);
    std::int64_t run_layers(const std::array<const Block*, 2>& views, std::size_t bucket);

    std::shared_ptr<const Weights> weights_;
    /// The blocks of one ply's first layer, which has White's view and then Black's, and those of the whole ply.
    std::size_t unit_blocks_;
    std::size_t blocks_;
    std::vector<Block> sums_;

    // What each node reads of the weights, kept here to spare it an indirection.
    const Block* rows_;
    const std::int32_t* linear_;
    std::array<const Block*, 2> output_{};
    const IntegerRelations* relations_ = nullptr;
    const IntegerTuples* tuples_ = nullptr;
    std::int16_t one_;
    std::int16_t stretch_;
    std::int32_t output_bias_;
    std::int64_t output_scale_;

    /// `score_with_mixing` or `score_by_given_scales` for this processor, or null if neither applies.
    int (*score_out_of_line_)(Accumulator&, std::size_t, const PieceSets&, std::size_t, Color, std::int64_t) = nullptr;
    /// For each side, king bucket and mirroring: the last board that was scored there, and its sums.
    std::vector<PieceSets> bucket_boards_;
    std::vector<Block> bucket_sums_;
    /// The inputs of the later layers.
    std::vector<std::int16_t> activations_;
    /// What the mixing units read: the squares of the first layer's units, and then those of the related units.
    std::vector<Block> squares_;
    RelationCounts counts_;
};

}  // namespace chessrl
