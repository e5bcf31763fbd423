// Stored models read these facts, so their order and their meaning must never change.

#include <chessrl/games/chess/chess.hpp>

namespace chessrl::chess {
namespace {

using Part = MoveFacts::Part;

CHESSRL_INLINE bool holds(Bitboard squares, Square square) { return (squares >> square & 1) != 0; }

/// The squares that one side attacks.
struct Control {
    CHESSRL_INLINE Control(const Position& position, Color color) {
        const Bitboard pawns = position.pieces(color, pawn);
        // A king does not shield the squares behind it.
        const Bitboard blockers = position.occupied() ^ position.pieces(!color, king);
        add(pawn, west_attacks(color, pawns));
        add(pawn, east_attacks(color, pawns));
        for (const Kind kind : {knight, bishop, rook, queen}) {
            for (const Square from : each(position.pieces(color, kind))) {
                const Bitboard reach = attacks(kind, from, blockers);
                mobility += count_bits(reach & ~position.pieces(color));
                add(kind, reach);
            }
        }
        add(king, king_attacks(position.king_square(color)));
    }

    /// Of the attackers of a square: a pawn, a minor piece, a rook, a queen, the king, or none.
    [[nodiscard]] CHESSRL_INLINE Part cheapest(Square square) const {
        int dearer = 0;
        for (const Bitboard squares :
             {by[pawn], by_minor_or_less(), by_rook_or_less(), by_rook_or_less() | by[queen], any})
            dearer += holds(squares, square) ? 0 : 1;
        return {dearer, 6};
    }
    [[nodiscard]] CHESSRL_INLINE Part count(Square square) const {
        return {int{holds(any, square)} + int{holds(twice, square)}, 3};
    }
    [[nodiscard]] CHESSRL_INLINE Bitboard by_minor_or_less() const { return by[pawn] | by[knight] | by[bishop]; }
    [[nodiscard]] CHESSRL_INLINE Bitboard by_rook_or_less() const { return by_minor_or_less() | by[rook]; }

    std::array<Bitboard, 6> by{};
    Bitboard any = 0;
    Bitboard twice = 0;
    int mobility = 0;

private:
    CHESSRL_INLINE void add(Kind kind, Bitboard squares) {
        by[kind] |= squares;
        twice |= any & squares;
        any |= squares;
    }
};

/// What one side has to fear in a position.
struct Danger {
    CHESSRL_INLINE Danger(const Position& position, Color color, const Control& own, const Control& other) {
        const auto pieces = [&](Kind kind) { return position.pieces(color, kind); };
        const Bitboard minors = pieces(knight) | pieces(bishop);
        const Bitboard loose = other.any & ~own.any;
        const Bitboard outnumbered = other.twice & ~own.twice;
        // By the material that a capture would win, from a pawn to a queen.
        const std::array losses{pieces(pawn) & (loose | (outnumbered & other.by[pawn])),
                                (minors & other.by[pawn]) | (pieces(rook) & other.by_minor_or_less()),
                                minors & (loose | (outnumbered & other.by_minor_or_less())),
                                pieces(rook) & (loose | other.by[pawn] | (outnumbered & other.by_rook_or_less())),
                                pieces(queen) & (loose | other.by_rook_or_less())};
        for (int size = 0; size < std::ssize(losses); ++size) {
            worst_loss.value = losses[size] != 0 ? size + 1 : worst_loss.value;
            endangered |= losses[size];
        }
        unguarded = {count_bits((minors | pieces(rook) | pieces(pawn)) & ~own.any), 6};

        const Square throne = position.king_square(color);
        const Bitboard around = king_attacks(throne);
        escapes = {count_bits(around & ~position.pieces(color) & ~other.any), 9};
        pressure = {count_bits(around & other.any) + count_bits(around & other.twice), 9};
        const Bitboard diagonal = bishop_attacks(throne, position.occupied());
        const Bitboard straight = rook_attacks(throne, position.occupied());
        const Bitboard checks = (knight_attacks(throne) & other.by[knight]) | (diagonal & other.by[bishop]) |
                                (straight & other.by[rook]) | ((diagonal | straight) & other.by[queen]);
        const Bitboard safe = ~own.any | (around & other.twice & ~own.twice);
        safe_checks = {count_bits(checks & safe & ~position.pieces(!color)), 3};
    }

    [[nodiscard]] CHESSRL_INLINE Part endangered_pieces() const { return {count_bits(endangered), 3}; }

    Bitboard endangered = 0;
    Part worst_loss{0, 6};
    Part unguarded{};
    Part escapes{};
    Part pressure{};
    Part safe_checks{};
};

/// A position from the side of the player whose move is being described.
struct Scene {
    CHESSRL_INLINE Scene(const Position& position, Color us)
        : position(position),
          us(us),
          ours(position, us),
          theirs(position, !us),
          to_us(position, us, ours, theirs),
          to_them(position, !us, theirs, ours) {}

    /// The squares that our piece on this one attacks.
    [[nodiscard]] CHESSRL_INLINE Bitboard reach(Square square) const {
        const Kind kind = position.kind_at(square);
        return kind == pawn ? pawn_attacks(us, square) : attacks(kind, square, position.occupied());
    }

    /// The dearest kind on these squares, or `no_kind`.
    [[nodiscard]] CHESSRL_INLINE Part dearest(Bitboard squares) const {
        Kind found = no_kind;
        for (const Kind kind : {pawn, knight, bishop, rook, queen, king})
            found = (squares & position.pieces(kind)) != 0 ? kind : found;
        return {found, 7};
    }

    /// Six yes-or-no answers about the pawns around a square, leaving out one on the square itself.
    [[nodiscard]] CHESSRL_INLINE Part pawns_around(Square square) const {
        const auto seen = [&](Color color) {
            const Bitboard pawns = position.pieces(color, pawn) & ~bit(square);
            return us == white ? pawns : __builtin_bswap64(pawns);
        };
        const Square at = relative(us, square);
        const Bitboard file = file_mask(file_of(at));
        const Bitboard beside = (file & ~file_mask(7)) << 1 | (file & ~file_mask(0)) >> 1;
        const Bitboard ahead = ~Bitboard{0xFF} << 8 * rank_of(at);
        const Bitboard own = seen(us);
        const Bitboard other = seen(!us);
        int answers = 0;
        for (const Bitboard pawns :
             {own & file, own & beside & ~ahead, own & beside & rank_mask(white, rank_of(at)), other & file & ahead,
              other & beside & ahead, other & beside & ahead & ~(ahead << 24)})
            answers = 2 * answers + (pawns != 0 ? 1 : 0);
        return {answers, 64};
    }

    const Position& position;
    Color us;
    Control ours;
    Control theirs;
    Danger to_us;
    Danger to_them;
};

/// Adds the facts of one move, from the positions before and after it.
class MoveDescription {
public:
    CHESSRL_INLINE MoveDescription(const Scene& before, const Scene& after, Move move, MoveFacts& facts)
        : before_(before),
          after_(after),
          facts_(facts),
          move_(move),
          from_(move.from()),
          to_(move.flag() == Move::castling ? move.castled_king() : move.to()),
          kind_{before.position.kind_at(from_), 6},
          victim_{move.flag() == Move::castling ? no_kind : before.position.kind_at(to_), 7},
          exchange_(exchange()),
          safe_(MoveFacts::flag(exchange_.value >= even_exchange)),
          old_reach_(before.reach(from_)),
          new_reach_(after.reach(to_)) {}

    CHESSRL_INLINE void add(Part balance) {
        add_places();
        add_safety(balance);
        add_targets();
        add_kings();
        add_activity();
        facts_.end_move();
    }

private:
    static constexpr int even_exchange = 2;

    /// The exchange loses more than a pawn, loses a pawn, is even, wins up to two pawns, or wins more.
    [[nodiscard]] CHESSRL_INLINE Part exchange() const {
        const auto wins = [&](int least) {
            return holds(after_.theirs.any, to_) ? see_ge(before_.position, move_, least)
                                                 : piece_values[victim_.value] >= least;
        };
        return {!wins(0) ? int{wins(-100)} : !wins(1) ? even_exchange : 3 + int{wins(300)}, 5};
    }

    [[nodiscard]] CHESSRL_INLINE static Part files_apart(Square a, Square b) {
        return {std::abs(file_of(a) - file_of(b)), 8};
    }
    [[nodiscard]] CHESSRL_INLINE Part ranks_ahead(Square a, Square b) const {
        return {7 + rank_of(relative(before_.us, b)) - rank_of(relative(before_.us, a)), 15};
    }
    [[nodiscard]] CHESSRL_INLINE static Part distance(Square a, Square b) {
        return {std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b))), 8};
    }
    /// Whether the piece comes nearer to a square, stays as far from it, or goes away.
    [[nodiscard]] CHESSRL_INLINE Part approach(Square target) const {
        return {1 + distance(to_, target).value - distance(from_, target).value, 3};
    }

    CHESSRL_INLINE void add_places() {
        facts_.add(kind_, facts_.square(from_));
        facts_.add(kind_, facts_.square(to_));
        facts_.add(kind_, files_apart(from_, to_), ranks_ahead(from_, to_));
        facts_.add(Part{move_.flag(), 10}, safe_);
        facts_.add(kind_, before_.pawns_around(from_));
        facts_.add(kind_, after_.pawns_around(to_));
    }

    CHESSRL_INLINE void add_safety(Part balance) {
        facts_.add(kind_, victim_, exchange_);
        facts_.add(balance, victim_, exchange_, MoveFacts::flag(before_.position.halfmove_clock() == 0));
        for (const auto& [scene, square] : {std::pair(&before_, from_), std::pair(&after_, to_)}) {
            facts_.add(kind_, scene->theirs.cheapest(square), scene->ours.cheapest(square));
            facts_.add(kind_, scene->theirs.count(square), scene->ours.count(square),
                       MoveFacts::flag(holds(scene->to_us.endangered, square)));
        }
        facts_.add(before_.to_us.worst_loss, after_.to_us.worst_loss, victim_);
        facts_.add(before_.to_them.worst_loss, after_.to_them.worst_loss, after_.to_us.worst_loss);
        facts_.add(before_.to_us.endangered_pieces(), after_.to_us.endangered_pieces(),
                   before_.to_them.endangered_pieces(), after_.to_them.endangered_pieces(), safe_);
        facts_.add(before_.to_us.unguarded, after_.to_us.unguarded);
    }

    CHESSRL_INLINE void add_targets() {
        const Position& position = after_.position;
        const Bitboard own = position.pieces(before_.us) & ~bit(to_);
        const Bitboard other = position.pieces(!before_.us);
        const Bitboard gained = new_reach_ & ~old_reach_;
        const Bitboard left = old_reach_ & ~new_reach_;
        facts_.add(kind_, after_.dearest(gained & other), after_.dearest(gained & other & after_.to_them.endangered));
        facts_.add(kind_, after_.dearest(left & other), Part{count_bits(new_reach_ & other), 4});
        const Bitboard guards = own & ~position.pieces(king);
        facts_.add(kind_, after_.dearest(gained & guards), after_.dearest(gained & guards & after_.theirs.any));
        facts_.add(kind_, after_.dearest(left & guards), after_.dearest(left & guards & after_.theirs.any));
        // What our other pieces attack only now, and what theirs do.
        facts_.add(after_.dearest(other & after_.ours.any & ~before_.ours.any & ~new_reach_),
                   after_.dearest(own & after_.theirs.any & ~before_.theirs.any), safe_);
        add_lines(before_, from_, old_reach_);
        add_lines(after_, to_, new_reach_);
    }

    /// The dearest piece that a slider would attack through another of the opponent's, and through one of ours.
    CHESSRL_INLINE void add_lines(const Scene& scene, Square square, Bitboard reach) {
        const Position& position = scene.position;
        const auto behind = [&](Color screen) {
            const auto kind = static_cast<Kind>(kind_.value);
            if (kind < bishop || kind > queen) return Part{no_kind, 7};
            const Bitboard further = attacks(kind, square, position.occupied() ^ (reach & position.pieces(screen)));
            return scene.dearest(further & ~reach & position.pieces(!scene.us));
        };
        facts_.add(kind_, behind(!scene.us), behind(scene.us));
    }

    CHESSRL_INLINE void add_kings() {
        const Square their_king = after_.position.king_square(!before_.us);
        const Square our_king = before_.position.king_square(before_.us);
        const Bitboard checkers = after_.position.checkers();
        const Part check{int{holds(checkers, to_)} + 2 * int{(checkers & ~bit(to_)) != 0}, 4};
        facts_.add(check, after_.to_them.escapes, safe_, MoveFacts::flag(distance(to_, their_king).value == 1));
        facts_.add(kind_, check, exchange_, MoveFacts::flag(before_.position.checkers() != 0));
        facts_.add(before_.to_them.escapes, after_.to_them.escapes);
        facts_.add(before_.to_them.pressure, after_.to_them.pressure);
        facts_.add(before_.to_us.pressure, after_.to_us.pressure);
        facts_.add(before_.to_us.safe_checks, after_.to_us.safe_checks, before_.to_them.safe_checks,
                   after_.to_them.safe_checks);
        facts_.add(kind_, files_apart(their_king, to_), ranks_ahead(their_king, to_));
        facts_.add(kind_, approach(their_king), approach(our_king), distance(to_, our_king));
    }

    CHESSRL_INLINE void add_activity() {
        const auto freedom = [](const Scene& scene, Bitboard reach) {
            return Part{(count_bits(reach & ~scene.position.pieces(scene.us) & ~scene.theirs.by[pawn]) + 1) / 2, 8};
        };
        facts_.add(kind_, freedom(before_, old_reach_), freedom(after_, new_reach_));
        const auto change = [](const Control& before, const Control& after) {
            return Part{(after.mobility - before.mobility + 11) / 2, 11};
        };
        facts_.add(change(before_.ours, after_.ours), change(before_.theirs, after_.theirs));
    }

    const Scene& before_;
    const Scene& after_;
    MoveFacts& facts_;
    Move move_;
    Square from_;
    Square to_;
    Part kind_;
    Part victim_;
    Part exchange_;
    Part safe_;
    Bitboard old_reach_;
    Bitboard new_reach_;
};

}  // namespace

void describe_moves(const Position& position, std::span<const Move> moves, MoveFacts& facts) {
    isa::run([&] {
        const Scene before(position, position.side_to_move());
        // After a capture, a deficit shows that one is owed.
        const Part balance{5 + Chess::material(position) / piece_values[pawn], 11};
        for (const Move move : moves) {
            const Position next = position.after(move);
            MoveDescription(before, Scene(next, before.us), move, facts).add(balance);
        }
    });
}

}  // namespace chessrl::chess
