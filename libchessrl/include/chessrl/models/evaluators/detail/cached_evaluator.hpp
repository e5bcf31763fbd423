#pragma once

#include <chessrl/models/evaluators/detail/evaluator.hpp>

#include <vector>

namespace chessrl {

/// Remembers recent scores of an evaluator whose score follows from the position's hash. A search meets many positions
/// again, above all a tiny one.
template <Game G, Evaluator<G> E>
class CachedEvaluator {
public:
    explicit CachedEvaluator(E evaluator) : evaluator_(std::move(evaluator)), entries_(1 << index_bits) {}

    CHESSRL_INLINE void reset(const typename G::Position& position) { evaluator_.reset(position); }
    CHESSRL_INLINE void push(const typename G::Position& position, typename G::Move move) {
        evaluator_.push(position, move);
    }
    void pop() { evaluator_.pop(); }

    CHESSRL_INLINE int evaluate(const typename G::Position& position) {
        // The key's top bits pick the entry. The entry keeps the next 48 bits as a tag, and the score below them.
        const std::uint64_t key = ~G::hash(position) * 0x9E3779B97F4A7C15;
        std::uint64_t& entry = entries_[key >> (64 - index_bits)];
        const std::uint64_t tag = (key << index_bits) >> score_bits;
        if (entry >> score_bits != tag) {
            const auto score = static_cast<std::uint16_t>(evaluator_.evaluate(position));
            entry = (tag << score_bits) | score;
        }
        return static_cast<std::int16_t>(entry);
    }

private:
    static constexpr int index_bits = 15;
    static constexpr int score_bits = 16;

    E evaluator_;
    std::vector<std::uint64_t> entries_;
};

}  // namespace chessrl
