#include <chessrl/games/chess/detail/attacks.hpp>

#include <span>

namespace chessrl::chess::detail {
namespace {

// Found by trying sparse random numbers until no two occupancies with different attacks shared an index.
constexpr PerSquare<Bitboard> bishop_factors{
    0x411005010C008200, 0x0A04100281250004, 0x0004070202020934, 0x12480610C0064130, 0x030404600020000C,
    0x5002080435004100, 0x0001453410400000, 0x0000C0C208034040, 0x1124204410020061, 0x0000184104018200,
    0x00000822810A0000, 0x22240410D2001630, 0x00421C0560420801, 0x0204020282208000, 0x2000020822021020,
    0x0844910080842041, 0x00402020584240C0, 0x090410480808024B, 0x0408090508010012, 0x1404004824023019,
    0x008C002480A0048A, 0x0102005D01010102, 0x0004000044024844, 0x0103800044040909, 0x0450840068091002,
    0x0102680002080808, 0x08041004010100A0, 0x20421008D8008020, 0x0003001101004001, 0x8041110002024900,
    0x8009010904240121, 0x08008087A2014400, 0x0208243008400202, 0x08080A0200100421, 0x1A04010400E04041,
    0x4009520081080080, 0x20C0002020020080, 0x0010100440002400, 0x0030020204404300, 0x3000840D8C094201,
    0x0024060240043020, 0x40040A0814802201, 0x001A0020A4000800, 0x1810202011040800, 0x0010080104400400,
    0x8004080041018810, 0x2844040684000601, 0x0003A80084809100, 0x100C410490400400, 0x200207090D300739,
    0x0000010401040010, 0x2010040020880000, 0x0000002204240090, 0x0000600530408020, 0x0008516108050002,
    0x16100A8200460020, 0x081010C110282008, 0x8912110A48040401, 0x0001842201008801, 0x00A0000000840408,
    0x0100054804105402, 0x2000005052100100, 0x6000909042080044, 0xC2048C4800440280};
constexpr PerSquare<Bitboard> rook_factors{
    0x0080004000308022, 0x214000A000401001, 0x0080300020000880, 0x0480041000980180, 0x0200041042006008,
    0x8100080604000500, 0x0100009402000300, 0x0080005080002100, 0x110080008A400120, 0x01004000A0025000,
    0x0011002001089040, 0x40C0801001080280, 0x2040808004000800, 0x102A000200083005, 0x084200048A000801,
    0x0000800880014100, 0x0100410020800101, 0x0010004000402008, 0x0800808010002000, 0x0191010020300008,
    0x4601010028000410, 0x1052008100040080, 0x8000040030080102, 0x0201A20000E18403, 0x12400C8080044820,
    0x4410004240112000, 0x1804200880100084, 0x0811290100221000, 0x0200040080800800, 0x02C8040080800200,
    0x000041040010080E, 0x800000820000C504, 0x2080002008C000C0, 0x4408201000400044, 0x0503081041002001,
    0x0002000812004022, 0x0011008411004800, 0xC002001002000408, 0x1002881044000B0A, 0x08410000A1000042,
    0x08008040042A8001, 0x40248500C0010020, 0x0221200010008080, 0x9024221142020008, 0x8028009100050008,
    0x0002001014020008, 0x0900090218440010, 0x08CA00C081020004, 0x028002C121008900, 0x0004224502048200,
    0x04001000E0008280, 0x1107100018048080, 0x0018000402004040, 0x0400840002008080, 0x0282000824110A00,
    0x0100004091040200, 0x1084144020810202, 0x5380820140211102, 0x00002C1020004101, 0x0000100100200429,
    0x4206008830842022, 0x005100040012D803, 0x904004C10806101C, 0x0200044021088C0A};

struct Step {
    int file;
    int rank;
};

constexpr std::array<Step, 4> diagonal_steps{{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
constexpr std::array<Step, 4> straight_steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
constexpr std::array<Step, 8> knight_steps{{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
constexpr Bitboard everywhere = ~Bitboard{0};

/// The squares reached by repeating each step up to and including the first occupied square.
Bitboard walk(Square from, std::span<const Step> steps, Bitboard occupied) {
    Bitboard reached = 0;
    for (const Step step : steps) {
        int file = file_of(from) + step.file;
        int rank = rank_of(from) + step.rank;
        for (; file >= 0 && file < 8 && rank >= 0 && rank < 8; file += step.file, rank += step.rank) {
            reached |= bit(square_at(file, rank));
            if ((occupied & bit(square_at(file, rank))) != 0) break;
        }
    }
    return reached;
}

/// Fills one square's part of the slider table at `free`, and moves `free` past it.
Magic make_magic(Square square, std::span<const Step> steps, Bitboard factor, Bitboard*& free) {
    const Bitboard edges = ((rank_mask(white, 0) | rank_mask(white, 7)) & ~rank_mask(white, rank_of(square))) |
                           ((file_mask(0) | file_mask(7)) & ~file_mask(file_of(square)));
    const Bitboard mask = walk(square, steps, 0) & ~edges;
    const Magic magic{mask, factor, free, static_cast<unsigned>(64 - count_bits(mask))};
    Bitboard occupied = 0;
    do {
        free[magic.index(occupied)] = walk(square, steps, occupied);
        occupied = (occupied - mask) & mask;
    } while (occupied != 0);
    free += std::size_t{1} << count_bits(mask);
    return magic;
}

}  // namespace

AttackTables::AttackTables() noexcept : between{}, line{} {
    Bitboard* free = slider_attacks.data();
    for (const Square square : each(everywhere)) {
        bishop_magics[square] = make_magic(square, diagonal_steps, bishop_factors[square], free);
        rook_magics[square] = make_magic(square, straight_steps, rook_factors[square], free);
        knight[square] = walk(square, knight_steps, everywhere);
        king[square] = walk(square, diagonal_steps, everywhere) | walk(square, straight_steps, everywhere);
        diagonals[square] = walk(square, diagonal_steps, 0);
        straights[square] = walk(square, straight_steps, 0);
        for (int file = 0; file < 8; ++file)  // a square's number serves as the inner squares
            first_rank[square][file] =
                static_cast<std::uint8_t>(walk(square_at(file, 0), straight_steps, Bitboard{square} << 1));
        for (const Color color : {white, black}) {
            pawn[color][square] = west_attacks(color, bit(square)) | east_attacks(color, bit(square));
        }
        for (const auto& steps : {diagonal_steps, straight_steps}) {
            for (const Square other : each(walk(square, steps, 0))) {
                between[square][other] = walk(square, steps, bit(other)) & walk(other, steps, bit(square));
                line[square][other] = (walk(square, steps, 0) & walk(other, steps, 0)) | bit(square) | bit(other);
            }
        }
    }
}

[[gnu::init_priority(101)]] const AttackTables tables;

}  // namespace chessrl::chess::detail
