#include <chessrl/learn/programmed/detail/programmed_learner.hpp>

#include <algorithm>

// The mover is at the bottom of the board. The network is asked about positions after a move, so it is the mover's king
// that may be in check, and the waiter's pieces that may be taken.

namespace chessrl::chess {
namespace {

constexpr Bitboard all_squares = ~Bitboard{0};
constexpr std::array all_kinds{pawn, knight, bishop, rook, queen, king};

using SquareSignals = std::array<Signal, 64>;

constexpr Color color_of(Side side) { return side == mover ? white : black; }

/// 0 on the edge, and 3 on the four middle squares.
constexpr int ring_of(Square square) {
    return std::min({file_of(square), 7 - file_of(square), rank_of(square), 7 - rank_of(square)});
}

class ChessProgram {
public:
    explicit ChessProgram(BoardCircuit& circuit) : circuit_(circuit) {
        for (const Square square : each(all_squares)) {
            for (const Side side : {mover, waiter}) {
                Signal any;
                for (const Kind kind : all_kinds) any += has(side, kind, square);
                occupied_[side][square] = relu(any);
            }
            empty_[square] = relu(1 - occupied_[mover][square] - occupied_[waiter][square]);
            // The waiter's attacks pass through the mover's king, which cannot hide behind itself.
            open_[mover][square] = empty_[square];
            open_[waiter][square] = relu(empty_[square] + has(mover, king, square));
        }
        for (const Side side : {mover, waiter}) {
            for (const Square square : each(all_squares)) {
                for (const Kind kind : all_kinds) attacked_by_[side][kind][square] = attackers(side, kind, square);
            }
        }
    }

    /// Whether one of the side's pieces, up to a kind, attacks the square.
    [[nodiscard]] Signal attacked(Side side, Square square, Kind up_to = king) const {
        Signal count;
        for (int kind = pawn; kind <= up_to; ++kind) count += attacked_by_[side][kind][square];
        return !relu(1 - count);
    }

    /// Adds up `points(side, kind, square)` for the mover's pieces, less the same for the waiter's.
    Signal over_pieces(auto points) {
        Signal total;
        for (const Side side : {mover, waiter}) {
            for (const Kind kind : all_kinds) {
                for (const Square square : each(all_squares))
                    total += sign_of(side) * points(kind, relative(color_of(side), square)) * has(side, kind, square);
            }
        }
        return total;
    }

    /// What the attacker would win on each square: the piece if it is undefended, or else its worth beyond that of the
    /// cheapest piece that attacks it.
    std::vector<Signal> hanging(Side attacker) {
        constexpr double most = piece_values[queen];
        std::vector<Signal> gains;
        for (const Square square : each(all_squares)) {
            Signal worth;
            for (const Kind kind : all_kinds) worth += piece_values[kind] * has(!attacker, kind, square);
            // The price of a defended piece falls by a step for each cheaper kind of attacker.
            const Signal price = most - 400 * attacked(attacker, square, rook) -
                                 200 * attacked(attacker, square, bishop) - 200 * attacked(attacker, square, pawn);
            gains.push_back(
                when(attacked(attacker, square), worth - when(attacked(!attacker, square), price, most), most));
        }
        return gains;
    }

    Signal check() {
        Signal any;
        for (const Square square : each(all_squares))
            any += all_of({has(mover, king, square), attacked(waiter, square)});
        return relu(any);
    }

    /// The squares that the mover's king can step to.
    Signal flights() {
        Signal count;
        for (const Square square : each(all_squares)) {
            count += all_of({attacked_by_[mover][king][square], !occupied_[mover][square], !attacked(waiter, square)});
        }
        return relu(count);
    }

    /// Whether a piece other than the king could take a checking piece or step into its line. Pins are ignored.
    Signal can_parry() {
        std::vector<Signal> ways;
        for (const Square square : each(all_squares)) {
            Signal checker = all_of({has(waiter, knight, square), neighbours(mover, king, knight_attacks(square))}) +
                             all_of({has(waiter, pawn, square), neighbours(mover, king, pawn_attacks(black, square))});
            std::vector<Signal> in_line;
            for (const Square step : each(king_attacks(square))) {
                const Kind slider = (diagonals(square) & bit(step)) != 0 ? bishop : rook;
                const Bitboard line = line_through(square, step);
                const Bitboard this_way = line & (step > square ? ~(2 * bit(square) - 1) : bit(square) - 1);
                const Signal king_there = seen(mover, king, square, this_way);
                checker += all_of({king_there, has(waiter, slider, square) + has(waiter, queen, square)});
                const Bitboard other_way = line ^ this_way ^ bit(square);
                in_line.push_back(all_of(
                    {king_there, seen(waiter, slider, square, other_way) + seen(waiter, queen, square, other_way)}));
            }
            ways.push_back(all_of({checker, attacked(mover, square, queen)}));
            ways.push_back(
                all_of({any_of(in_line), empty_[square], any_of({piece_reaches(square), pawn_steps_to(square)})}));
        }
        return any_of(ways);
    }

    /// Whether a piece other than the king has a move. Pins are ignored.
    Signal can_move_a_piece() {
        std::vector<Signal> moves;
        for (const Square square : each(all_squares)) {
            moves.push_back(all_of({piece_reaches(square), !occupied_[mover][square]}));
            moves.push_back(all_of({attacked(mover, square, pawn), occupied_[waiter][square]}));
            moves.push_back(all_of({pawn_steps_to(square), empty_[square]}));
        }
        return any_of(moves);
    }

    /// Files plus ranks between the kings.
    Signal king_distance() {
        Signal distance;
        for (const auto coordinate : {file_of, rank_of}) {
            Signal gap;
            for (const Square square : each(all_squares))
                gap += coordinate(square) * (has(mover, king, square) - has(waiter, king, square));
            distance += relu(gap) + relu(-gap);
        }
        return distance;
    }

    /// How far the mover's king is from the edges: files plus ranks.
    Signal king_room() {
        Signal room;
        for (const Square square : each(all_squares)) {
            room += (std::min(file_of(square), 7 - file_of(square)) + std::min(rank_of(square), 7 - rank_of(square))) *
                    has(mover, king, square);
        }
        return room;
    }

private:
    Signal has(Side side, Kind kind, Square square) { return circuit_.piece(side, kind, square); }

    Signal neighbours(Side side, Kind kind, Bitboard squares) {
        Signal count;
        for (const Square square : each(squares)) count += has(side, kind, square);
        return count;
    }

    /// The number of such pieces among `squares` that have an open line to `target`.
    Signal seen(Side side, Kind kind, Square target, Bitboard squares) {
        Signal count;
        for (const Square from : each(squares)) {
            std::vector<Signal> conditions{has(side, kind, from)};
            for (const Square square : each(between(from, target))) conditions.push_back(open_[side][square]);
            count += all_of(conditions);
        }
        return count;
    }

    Signal attackers(Side side, Kind kind, Square target) {
        return relu(
            seen(side, kind, target, kind == pawn ? pawn_attacks(color_of(!side), target) : attacks(kind, target, 0)));
    }

    /// Whether one of the mover's knights, bishops, rooks or queens attacks the square.
    [[nodiscard]] Signal piece_reaches(Square square) const {
        Signal count;
        for (const Kind kind : {knight, bishop, rook, queen}) count += attacked_by_[mover][kind][square];
        return !relu(1 - count);
    }

    /// Whether one of the mover's pawns could be pushed to the square, if that is empty.
    Signal pawn_steps_to(Square square) {
        if (rank_of(square) < 2) return 0;
        const Square behind = offset(square, -8);
        return has(mover, pawn, behind) +
               (rank_of(square) == 3 ? all_of({has(mover, pawn, offset(behind, -8)), empty_[behind]}) : 0);
    }

    BoardCircuit& circuit_;
    std::array<SquareSignals, 2> occupied_;
    std::array<SquareSignals, 2> open_;
    SquareSignals empty_;
    /// Counts of attackers, by side and kind.
    std::array<std::array<SquareSignals, 6>, 2> attacked_by_;
};

/// For a piece that is seen from its own side: pawns should advance, and the others but for the king come to the
/// middle.
int placement_points(Kind kind, Square square) {
    if (kind == pawn) return 2 * (rank_of(square) - 1) * (rank_of(square) - 1);
    return kind == king ? 0 : (kind == knight || kind == bishop ? 8 : 2) * ring_of(square);
}

Signal total_of(const std::vector<Signal>& signals) {
    Signal total;
    for (const Signal& signal : signals) total += signal;
    return total;
}

}  // namespace
}  // namespace chessrl::chess

std::vector<chessrl::Circuit::Branch> chessrl::program(Chess /*game*/, BoardCircuit& circuit,
                                                       std::string_view network) {
    using namespace chess;
    if (network != "default") fail("the circuit {} is for draughts; chess has only the default", network);
    ChessProgram board(circuit);
    const Signal material =
        circuit.name("material", board.over_pieces([](Kind kind, Square) { return piece_values[kind]; }));
    const Signal placement = circuit.name("placement", board.over_pieces(placement_points));
    const Signal hanging = circuit.name("hanging", max_of(board.hanging(mover)));
    const Signal threats = circuit.name("threats", total_of(board.hanging(waiter)));
    const Signal check = circuit.name("check", board.check());
    const Signal flights = circuit.name("flights", board.flights());
    const Signal trapped = relu(1 - flights);
    const Signal mate = circuit.name("mate", all_of({check, trapped, !board.can_parry()}));
    const Signal stalemate = circuit.name("stalemate", all_of({!check, trapped, !board.can_move_a_piece()}));

    // A waiter who is a rook ahead closes in on the king, and loses that lead by a stalemate.
    const Signal lead = relu(-material);
    const Signal hunting = saturate(lead - 499);
    const Signal freedom =
        circuit.name("freedom", when(hunting, 6 * flights + 4 * board.king_distance() + 4 * board.king_room(), 256));
    const Signal draw = when(stalemate, lead, 16384);
    return {{material + placement + hanging - 0.0625 * threats + freedom + draw - 16384 * mate}};
}
