#include <chessrl/core/error.hpp>
#include <chessrl/games/chess/detail/position.hpp>

namespace chessrl::chess {
namespace {

constexpr std::array color_names{"White", "Black"};

Setup start_setup(const std::array<Kind, 8>& back_rank, bool chess960) {
    Setup setup{.chess960 = chess960};
    for (const Color color : {white, black}) {
        setup.colors[color] = rank_mask(color, 0) | rank_mask(color, 1);
        setup.kinds[pawn] |= rank_mask(color, 1);
        for (int file = 0; file < 8; ++file) setup.kinds[back_rank[file]] |= file_mask(file) & rank_mask(color, 0);
    }
    setup.castling_rooks = setup.kinds[rook];
    return setup;
}

void check_board(const Setup& setup) {
    Bitboard seen = 0;
    int total = 0;
    for (const Bitboard squares : setup.kinds) {
        seen |= squares;
        total += count_bits(squares);
    }
    if (total != count_bits(seen) || seen != (setup.colors[white] ^ setup.colors[black]) ||
        (setup.colors[white] & setup.colors[black]) != 0) {
        fail("every piece needs one kind, one colour and a square of its own");
    }
    for (const Color color : {white, black}) {
        const int kings = count_bits(setup.kinds[king] & setup.colors[color]);
        if (kings != 1) fail("{} has {} kings, and needs one king", color_names[color], kings);
        if (count_bits(setup.colors[color]) > max_pieces_per_side) {
            fail("{} has more than {} pieces", color_names[color], max_pieces_per_side);
        }
        if ((setup.kinds[pawn] & rank_mask(color, 0)) != 0) fail("a pawn stands on the first or last rank");
    }
}

void check_castling(const Setup& setup) {
    Bitboard accounted = 0;
    for (const Color color : {white, black}) {
        const Bitboard home = setup.colors[color] & rank_mask(color, 0);
        const Bitboard the_king = setup.kinds[king] & home;
        const Bitboard rooks = setup.castling_rooks & setup.kinds[rook] & home;
        if (the_king != 0 && !several(rooks & (the_king - 1)) && !several(rooks & ~(the_king - 1))) accounted |= rooks;
    }
    if (accounted != setup.castling_rooks) fail("the castling rights do not fit the kings and rooks");
}

}  // namespace

Position::Position() : Position(start_setup({rook, knight, bishop, queen, king, bishop, knight, rook}, false)) {}

Position::Position(const Setup& setup)
    : castling_rooks_(setup.castling_rooks),
      halfmove_clock_(setup.halfmove_clock),
      move_number_(setup.move_number),
      side_(setup.side_to_move),
      chess960_(setup.chess960) {
    constexpr int max_counter = 1'000'000;
    check_board(setup);
    check_castling(setup);
    if (halfmove_clock_ < 0 || halfmove_clock_ > max_counter)
        fail("the halfmove clock must be from 0 to {}", max_counter);
    if (move_number_ < 1 || move_number_ > max_counter) fail("the move number must be from 1 to {}", max_counter);

    board_.fill(no_kind);
    for (const Color color : {white, black}) {
        for (const Kind kind : {pawn, knight, bishop, rook, queen, king}) {
            for (const Square square : each(setup.colors[color] & setup.kinds[kind]))
                toggle({color, kind, square}, kind);
        }
    }
    if ((attackers(king_square(!side_), occupied()) & colors_[side_]) != 0) {
        fail("{} is in check but not to move", color_names[!side_]);
    }
    for (const Square square : each(castling_rooks_)) key_ ^= zobrist.castling[square];
    if (side_ == black) key_ ^= zobrist.black_to_move;
    find_checkers();

    const Bitboard target = setup.en_passant < no_square ? bit(setup.en_passant) & rank_mask(side_, 5) : 0;
    const bool just_passed = (shift(target, -forward(side_)) & pieces(!side_, pawn)) != 0 &&
                             ((target | shift(target, forward(side_))) & occupied()) == 0;
    if (just_passed) offer_en_passant(setup.en_passant);
}

Position chess960_start(int number) {
    if (number < 0 || number >= 960) fail("a Chess960 start position has a number from 0 to 959, not {}", number);
    std::array<Kind, 8> rank{};
    rank.fill(no_kind);
    const auto place_on_free = [&](int skip, Kind kind) {
        for (Kind& square : rank) {
            if (square == no_kind && skip-- == 0) square = kind;
        }
    };
    rank[number % 4 * 2 + 1] = bishop;
    rank[number / 4 % 4 * 2] = bishop;
    place_on_free(number / 16 % 6, queen);
    int first = 0;
    int gap = number / 96;  // counts the ten ways to put two knights on five squares
    for (; gap >= 4 - first; ++first) gap -= 4 - first;
    place_on_free(first, knight);
    place_on_free(first + gap, knight);
    for (const Kind kind : {rook, king, rook}) place_on_free(0, kind);
    return Position(start_setup(rank, true));
}

}  // namespace chessrl::chess
