#pragma once

#include <chessrl/core/detail/math.hpp>
#include <chessrl/models/evaluators/detail/heuristic.hpp>
#include <chessrl/search/detail/child_scorer.hpp>

#include <cmath>

namespace chessrl {

/// How far a network is from the heuristic.
struct Divergence {
    /// Of the distances between their chances to win.
    KahanSum sum{};
    std::uint64_t count = 0;
};

namespace detail {

/// `values` comes in as the heuristic's, which are zeros at a weight of 0.
void blend(std::span<const float> logits, float weight, std::span<float> values, Divergence& divergence);

}  // namespace detail

/// Values positions by (1 - w) V + w H, for a network V and a heuristic H. A part with no weight is never called.
template <Game G>
class Blend {
public:
    using Position = typename G::Position;
    using Heuristic = std::function<float(const Position&)>;

    /// At a weight of 1, `network` may be empty.
    Blend(ChildScorer<G> network, float weight, Heuristic heuristic = heuristic_value<G>)
        : network_(std::move(network)), weight_(weight), heuristic_(std::move(heuristic)) {
        if (weight < 0 || weight > 1 || std::isnan(weight))
            fail("the heuristic's weight must be from 0 to 1, not {}", weight);
        if (weight < 1 && !network_) fail("a blend with a weight below 1 needs a network");
    }

    /// For each mover, from -1 to 1. Valid until the next call.
    std::span<const float> values(Children<G> children) {
        values_.clear();
        for (const Position& position : children.positions) values_.push_back(weight_ > 0 ? heuristic_(position) : 0);
        if (weight_ > 0) children.wanted = SIZE_MAX;  // the network alone cannot tell which are the best
        if (weight_ < 1 && !values_.empty()) detail::blend(network_(children), weight_, values_, divergence_);
        return values_;
    }

    /// Over the positions for which both were called, since the last call.
    Divergence take_divergence() { return std::exchange(divergence_, {}); }

private:
    ChildScorer<G> network_;
    float weight_;
    Heuristic heuristic_;
    std::vector<float> values_;
    Divergence divergence_;
};

}  // namespace chessrl
