#pragma once

#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/detail/predictor.hpp>
#include <chessrl/models/evaluators/detail/capture_search.hpp>
#include <chessrl/models/evaluators/detail/nnue_evaluator.hpp>

// How the selective search asks a network about the children of a node.

namespace chessrl {

/// Positions one move after `parent`, in none of which the game is over.
template <Game G>
struct Children {
    const typename G::Position& parent;
    std::span<const typename G::Move> moves;
    std::span<const typename G::Position> positions;
    /// A child's value need not be exact if this many earlier children are at least as good for the parent's mover. It
    /// must still come out no better than theirs.
    std::size_t wanted = SIZE_MAX;
};

/// Gives the logit of each child's expected result for its own mover, valid until the next call.
template <Game G>
using ChildScorer = std::function<std::span<const float>(const Children<G>&)>;

/// Scores each child by a `capture_search`.
template <Game G, Evaluator<G> E>
class QuiescentScorer {
public:
    /// No line is longer than `plies`.
    QuiescentScorer(E evaluator, int plies) : evaluator_(std::move(evaluator)), plies_(plies) {}

    std::span<const float> operator()(const Children<G>& children) {
        logits_.clear();
        lowest_.clear();
        isa::dispatch([&]<class Target>(Target) { Target::call([&] { score_all<Target>(children); }); });
        return logits_;
    }

private:
    static constexpr int beyond = max_evaluation + 1;

    template <class Target>
    CHESSRL_INLINE void score_all(const Children<G>& children) {
        constexpr float logit_per_score = 1.0F / score_per_logit;
        evaluator_.reset(children.parent);
        for (std::size_t i = 0; i < children.moves.size(); ++i) {
            const int beta = lowest_.size() < children.wanted ? beyond : lowest_[children.wanted - 1];
            evaluator_.push(children.parent, children.moves[i]);
            const int score = capture_search<G, Target>(evaluator_, children.positions[i], plies_, -beyond, beta);
            evaluator_.pop();
            if (score < beta) lowest_.insert(std::ranges::upper_bound(lowest_, score), score);
            logits_.push_back(static_cast<float>(score) * logit_per_score);
        }
    }

    E evaluator_;
    int plies_;
    std::vector<float> logits_;
    /// The exact scores so far, in rising order.
    std::vector<int> lowest_;
};

/// An evaluator that asks a predictor about each position on its own.
template <Game G>
struct PredictorEvaluator {
    void reset(const typename G::Position& /*position*/) {}
    void push(const typename G::Position& /*position*/, typename G::Move /*move*/) {}
    void pop() {}
    int evaluate(const typename G::Position& position) { return logit_to_score(network->logits({&position, 1})[0]); }

    std::shared_ptr<Predictor<G>> network;
};

/// Scores children after up to `quiescence` plies of captures, or with 0 as they stand and in one batch. Empty if
/// `network` is null.
template <Game G>
ChildScorer<G> predictor_scorer(std::shared_ptr<Predictor<G>> network, int quiescence) {
    if (!network) return nullptr;
    if (quiescence > 0) return QuiescentScorer<G, PredictorEvaluator<G>>({std::move(network)}, quiescence);
    return [network](const Children<G>& children) { return network->logits(children.positions); };
}

/// The same for an `nnue` model, in integers that each move updates. Copies share the weights.
template <Game G>
ChildScorer<G> nnue_scorer(const Model& model, int quiescence) {
    return QuiescentScorer<G, NnueEvaluator<G>>(NnueEvaluator<G>(with_logit_scores(model)), quiescence);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DECLARE(G)                                                                  \
    extern template ChildScorer<G> predictor_scorer<G>(std::shared_ptr<Predictor<G>>, int); \
    extern template ChildScorer<G> nnue_scorer<G>(const Model&, int);
// NOLINTEND(bugprone-macro-parentheses)
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
