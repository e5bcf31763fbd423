#include <chessrl/games/catalog.hpp>
#include <chessrl/models/board_evaluator.hpp>

namespace chessrl {

CHESSRL_INLINE int BoardEvaluator::catch_up_and_score(Color mover) {
    const std::size_t blocks = network_->blocks();
    std::size_t index = top_;
    while (!levels_[index].has_sums) --index;
    for (; index <= top_; ++index) {
        Level& level = levels_[index];
        Block* sums = &sums_[index * blocks];
        QuantisedNnue::update(level.has_sums ? sums : sums - blocks, sums, blocks, level.removed, level.added);
        level.removed.clear();
        level.added.clear();
        level.has_sums = true;
    }
    std::uint32_t linear = levels_[top_].linear;
    if (const std::int64_t* weights = network_->relation_weights(mover))
        linear += relations_.weigh(levels_[top_].sets, weights);
    return network_->score(&sums_[top_ * blocks], static_cast<std::int32_t>(linear), mover);
}

BoardEvaluator::BoardEvaluator(const Model& model, int depth)
    : BoardEvaluator(with_game(model.game, []<class G>(G) { return PieceSquares::of<G>(); }), model, depth) {}

BoardEvaluator::BoardEvaluator(const PieceSquares& encoding, const Model& model, int depth)
    : network_(std::make_shared<QuantisedNnue>(encoding, model)),
      relations_(encoding.relations()),
      kinds_(encoding.planes() / 2),
      squares_(encoding.squares()),
      max_pieces_(encoding.max_pieces()),
      score_(isa::dispatch([]<class Target>(Target) {
          return +[](BoardEvaluator& self, Color mover) {
              return Target::call([&self, mover] { return self.catch_up_and_score(mover); });
          };
      })) {
    if (depth < 0 || depth > max_depth) fail("the evaluator's depth must be from 0 to {}, not {}", max_depth, depth);
    levels_.resize(depth + 1);
    sums_.resize(levels_.size() * network_->blocks());
    clear();
}

void BoardEvaluator::clear() {
    top_ = 0;
    levels_[0] = {.removed = {}, .added = {}, .has_sums = true};
    std::copy_n(network_->bias(), network_->blocks(), sums_.begin());
}

void BoardEvaluator::refuse(const char* cause) { throw Error(cause); }

void BoardEvaluator::refuse(Placed piece) {
    fail("the game has no piece of colour {} and kind {} on square {}", static_cast<int>(piece.color), piece.kind,
         piece.square);
}

}  // namespace chessrl
