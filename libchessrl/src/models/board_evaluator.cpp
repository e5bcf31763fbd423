#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/models/board_evaluator.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {

namespace {

std::size_t checked_evaluator_depth(int depth) {
    if (depth < 0 || depth > BoardEvaluator::max_depth)
        fail("the evaluator's depth must be from 0 to {}, not {}", BoardEvaluator::max_depth, depth);
    return depth;
}

}  // namespace

CHESSRL_INLINE int BoardEvaluator::catch_up_and_score(Color mover) {
    std::size_t index = top_;
    while (!levels_[index].has_sums) --index;
    for (; index <= top_; ++index) {
        Level& level = levels_[index];
        accumulator_.update(level.has_sums ? index : index - 1, index, level.removed, level.added);
        level.removed.clear();
        level.added.clear();
        level.has_sums = true;
    }
    const Level& top = levels_[top_];
    return accumulator_.score(top_, static_cast<std::int32_t>(top.linear), top.pieces, mover,
                              [&]() -> const PieceSets& { return top.sets; });
}

BoardEvaluator::BoardEvaluator(const Model& model, int depth)
    : BoardEvaluator(GameEncodings::of(model).pieces, model, depth) {}

BoardEvaluator::BoardEvaluator(const PieceSquares& encoding, const Model& model, int depth)
    : accumulator_(encoding, model, checked_evaluator_depth(depth)),
      kinds_(encoding.planes() / 2),
      squares_(encoding.squares()),
      max_pieces_(encoding.max_pieces()),
      score_(isa::dispatch([]<class Target>(Target) {
          return +[](BoardEvaluator& self, Color mover) {
              return Target::call([&self, mover] { return self.catch_up_and_score(mover); });
          };
      })) {
    levels_.resize(depth + 1);
    clear();
}

void BoardEvaluator::clear() {
    top_ = 0;
    levels_[0] = {.removed = {}, .added = {}, .has_sums = true};
    accumulator_.clear();
}

void BoardEvaluator::refuse(const char* cause) { throw Error(cause); }

void BoardEvaluator::refuse(Placed piece) {
    fail("the game has no piece of colour {} and kind {} on square {}", static_cast<int>(piece.color), piece.kind,
         piece.square);
}

}  // namespace chessrl
