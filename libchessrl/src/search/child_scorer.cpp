#include <chessrl/search/detail/child_scorer.hpp>

namespace chessrl {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DEFINE(G)                                                            \
    template ChildScorer<G> predictor_scorer<G>(std::shared_ptr<Predictor<G>>, int); \
    template ChildScorer<G> nnue_scorer<G>(const Model&, int);
// NOLINTEND(bugprone-macro-parentheses)
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
