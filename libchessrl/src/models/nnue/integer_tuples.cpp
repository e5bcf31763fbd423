#include <chessrl/models/network.hpp>
#include <chessrl/models/nnue/detail/integer_tuples.hpp>

#include "models/nnue/rounding.hpp"

namespace chessrl {

IntegerTuples::IntegerTuples(const NnueWeights& weights)
    : size_(weights.tuple_weight.size()),
      phases_(weights.design.tuple_phases),
      bits_(rounding::bits_that_fit(rounding::largest_size(weights.tuple_weight), INT16_MAX - 1, 14)),
      weights_(rounding::shifted_to_integers(weights.tuple_weight, bits_)) {
    const PieceSquares& encoding = weights.encoding;
    weights_.resize(size_ + (UINT16_MAX + 1) * phases_);
    for (const std::size_t start : encoding.tuples().starts()) starts_.push_back(start * phases_);
    for (std::size_t pieces = 0; pieces <= encoding.max_pieces(); ++pieces)
        blends_.push_back(Tuples::blend(pieces, encoding.max_pieces(), phases_));
}

std::int64_t IntegerTuples::weigh(const std::uint16_t* indices, std::size_t pieces) const {
    const auto [phase, next_share] = blends_[std::min(pieces, blends_.size() - 1)];
    std::int64_t first = 0;
    std::int64_t next = 0;
    for (const std::size_t start : starts_) {
        const std::int16_t* entry = &weights_[start + *indices++ * phases_ + phase];
        first += entry[0];
        next += entry[1];
    }
    return (first * (256 - next_share) + next * next_share) * score_per_logit >> bits_;
}

}  // namespace chessrl
