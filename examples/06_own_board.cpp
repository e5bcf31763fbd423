// A small engine with its own board and search. Of the library it uses only the evaluator. To stay short, it knows
// neither castling nor en passant, promotes only to a queen, and finds illegal moves by capturing the king.
// Usage: example_06_own_board [PIECES w|b], with the first two fields of a FEN

#include <chessrl/models/board_evaluator.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

enum Kind : std::uint8_t { pawn, knight, bishop, rook, queen, king, none };
using chessrl::Color;

struct Piece {
    Kind kind = none;
    Color color = chessrl::white;
};
struct Move {
    int from = 0;
    int to = 0;
};

class Engine {
public:
    Engine(const chessrl::Model& model, std::string_view pieces, Color mover) : evaluator_(model), mover_(mover) {
        int square = 56;
        for (const char letter : pieces) {
            const std::size_t index = std::string_view("PNBRQKpnbrqk").find(letter);
            if (index == std::string_view::npos) {
                square += letter == '/' ? -16 : letter - '0';
                continue;
            }
            const Piece piece{static_cast<Kind>(index % 6), static_cast<Color>(index / 6)};
            evaluator_.add({piece.color, piece.kind, square});  // which throws if the square is off the board
            board_[square++] = piece;
        }
    }

    int search(int depth, int alpha, int beta, Move* best = nullptr) {
        if (depth <= 0) alpha = std::max(alpha, evaluator_.score(mover_));
        if (alpha >= beta || depth < -4) return alpha;
        for (const bool captures : {true, false}) {
            if (!captures && depth <= 0) break;
            for (const Move move : moves(captures)) {
                const int score = board_[move.to].kind == king ? 30000 + depth : try_move(move, depth, alpha, beta);
                if (score > alpha && best != nullptr) *best = move;
                alpha = std::max(alpha, score);
                if (alpha >= beta) return alpha;
            }
        }
        return alpha;
    }

private:
    int try_move(Move move, int depth, int alpha, int beta) {
        const Piece moved = board_[move.from];
        const Piece taken = board_[move.to];
        const bool promotes = moved.kind == pawn && move.to / 8 % 7 == 0;

        // Tell the evaluator what the move does to the pieces.
        evaluator_.push();
        if (taken.kind != none) evaluator_.remove({taken.color, taken.kind, move.to});
        if (promotes) {
            evaluator_.remove({mover_, pawn, move.from});
            evaluator_.add({mover_, queen, move.to});
        } else {
            evaluator_.move({mover_, moved.kind, move.from}, move.to);
        }
        board_[move.from] = {};
        board_[move.to] = {promotes ? queen : moved.kind, mover_};
        mover_ = !mover_;

        const int score = -search(depth - 1, -beta, -alpha);

        mover_ = !mover_;
        board_[move.from] = moved;
        board_[move.to] = taken;
        evaluator_.pop();
        return score;
    }

    [[nodiscard]] bool reaches(Move move, bool captures) const {
        const int files = move.to % 8 - move.from % 8;
        const int ranks = move.to / 8 - move.from / 8;
        const int distance = std::max(std::abs(files), std::abs(ranks));
        const bool straight = files * ranks == 0;
        const bool diagonal = std::abs(files) == std::abs(ranks);
        const Kind kind = board_[move.from].kind;
        if (kind == knight) return std::abs(files * ranks) == 2;
        if (!(straight ? kind != bishop : diagonal && kind != rook) || (kind == king && distance > 1)) return false;
        if (kind == pawn) {
            const int forward = mover_ == chessrl::white ? ranks : -ranks;
            const bool at_home = move.from / 8 == (mover_ == chessrl::white ? 1 : 6);
            if (straight == captures || forward < 1 || forward > (at_home && !captures ? 2 : 1)) return false;
        }
        for (int step = 1; step < distance; ++step) {
            if (board_[move.from + (move.to - move.from) / distance * step].kind != none) return false;
        }
        return true;
    }

    [[nodiscard]] std::vector<Move> moves(bool captures) const {
        std::vector<Move> found;
        for (int from = 0; from < 64; ++from) {
            if (board_[from].kind == none || board_[from].color != mover_) continue;
            for (int to = 0; to < 64; ++to) {
                const bool fits =
                    captures ? board_[to].kind != none && board_[to].color != mover_ : board_[to].kind == none;
                if (fits && reaches({from, to}, captures)) found.push_back({from, to});
            }
        }
        return found;
    }

    std::array<Piece, 64> board_{};
    chessrl::BoardEvaluator evaluator_;
    Color mover_;
};

}  // namespace

int main(int argc, char** argv) try {
    const char* pieces = argc > 1 ? argv[1] : "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3";
    Engine engine(chessrl::default_model(), pieces, argc > 2 && argv[2][0] == 'b' ? chessrl::black : chessrl::white);
    Move best;
    const int score = engine.search(4, -32000, 32000, &best);
    std::printf("best move %c%d%c%d, score %d\n", 'a' + best.from % 8, 1 + best.from / 8, 'a' + best.to % 8,
                1 + best.to / 8, score);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
