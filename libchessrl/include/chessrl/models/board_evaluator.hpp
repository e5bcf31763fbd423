#pragma once

#include <chessrl/models/nnue/detail/accumulator.hpp>

namespace chessrl {

/// Plays an `nnue` model on a board that is not the library's: tell it which pieces come and go, and read the score.
/// docs/model-file.md numbers the kinds and squares.
///
/// It allocates only when it is made. Copies share the weights, so give each thread one. Changes are only noted until
/// a score is asked for, so a node that needs none costs almost nothing.
class BoardEvaluator {
public:
    static constexpr int default_depth = 256;
    static constexpr int max_depth = 65536;

    /// An empty board, for a model of any game. `depth` is how many `push`es may be open.
    explicit BoardEvaluator(const Model& model, int depth = default_depth);
    /// For a model that weighs the relations of a game which is not in the catalog.
    BoardEvaluator(const PieceSquares& encoding, const Model& model, int depth = default_depth);

    /// Empties the board, and forgets what was pushed.
    void clear();

    /// These throw, and change nothing, if the game has no such piece or square.
    void add(Placed piece) { note(&Level::added, piece, feature(piece), 1); }
    void remove(Placed piece) { note(&Level::removed, piece, feature(piece), -1); }
    void move(Placed piece, int to) {
        const int arrival = feature({piece.color, piece.kind, to});
        remove(piece);
        note(&Level::added, {piece.color, piece.kind, to}, arrival, 1);
    }

    /// Remembers the board, for `pop` to go back to.
    void push() {
        if (top_ + 1 == levels_.size()) refuse("the evaluator's stack is full");
        const Level& below = levels_[top_];
        Level& level = levels_[++top_];
        level.linear = below.linear;
        level.pieces = below.pieces;
        level.sets = below.sets;
        level.has_sums = false;
        level.removed.clear();
        level.added.clear();
    }
    /// A `push` and a `move`.
    void push_move(Placed piece, int to) {
        const int departure = feature(piece);
        const int arrival = feature({piece.color, piece.kind, to});
        push();
        note(&Level::removed, piece, departure, -1);
        note(&Level::added, {piece.color, piece.kind, to}, arrival, 1);
    }
    void pop() {
        if (top_ == 0) refuse("the evaluator has nothing to pop");
        --top_;
    }

    /// For the side to move, within `max_evaluation`. It is 200 times the logit of the expected result, or for a plain
    /// network its own `scale` times that.
    int score(Color mover) {
        if (levels_[top_].pieces > max_pieces_) refuse("the evaluator's board has too many pieces, or fewer than none");
        return score_(*this, mover);
    }

private:
    using Rows = FixedList<const Accumulator::Block*, 4>;

    /// The board after one `push`.
    struct Level {
        /// The rows of the pieces that have left and come since its sums were last brought up to date.
        Rows removed;
        Rows added;
        /// False until a score is asked for here or above. Until then, the rows are changes to the level below.
        bool has_sums = false;
        /// The rest is always up to date. The two counts are unsigned so that a caller's mistake cannot overflow them.
        std::uint32_t linear = 0;
        std::uint32_t pieces = 0;
        PieceSets sets{};
    };

    [[noreturn]] static void refuse(const char* cause);
    [[noreturn]] static void refuse(Placed piece);

    [[nodiscard]] int feature(Placed piece) const {
        if (piece.color > black || static_cast<unsigned>(piece.kind) >= kinds_ ||
            static_cast<unsigned>(piece.square) >= squares_)
            refuse(piece);
        return static_cast<int>((piece.color * kinds_ + piece.kind) * squares_) + piece.square;
    }
    void note(Rows Level::* rows, Placed piece, int feature, std::uint32_t sign) {
        Level& level = levels_[top_];
        // Scoring the board applies the noted rows, and so makes room for more.
        if ((level.*rows).size() == Rows::capacity) score_(*this, white);
        (level.*rows).push_back(accumulator_.row(feature));
        level.linear += sign * static_cast<std::uint32_t>(accumulator_.linear(feature));
        level.pieces += sign;
        level.sets.toggle(piece);
    }
    int catch_up_and_score(Color mover);

    Accumulator accumulator_;
    unsigned kinds_;
    unsigned squares_;
    unsigned max_pieces_;
    std::vector<Level> levels_;
    std::size_t top_ = 0;
    /// `catch_up_and_score`, for this processor.
    int (*score_)(BoardEvaluator&, Color);
};

}  // namespace chessrl
