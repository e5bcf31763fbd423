#include <chessrl/games/chess/detail/position.hpp>

namespace chessrl::chess {
namespace {

struct Material {
    FixedList<Placed, 4> pieces;
    /// For White.
    int lead = 0;
};

Material random_material(Random& random) {
    constexpr std::array counts{1, 2, 2, 2, 2, 2, 3, 4};
    constexpr std::array kinds{pawn, knight, bishop, rook, queen};
    while (true) {
        Material material;
        for (int left = random.pick(counts); left > 0; --left) {
            const Kind kind = random.pick(kinds);
            const auto color = static_cast<Color>(random.below(2));
            material.pieces.push_back({color, kind, 0});
            material.lead += color == white ? piece_values[kind] : -piece_values[kind];
        }
        // An even ending is mostly a plain draw, and a large lead wins itself. So those have little to teach.
        const bool is_instructive =
            material.lead != 0 && std::abs(material.lead) < piece_values[rook] + 2 * piece_values[pawn];
        if (is_instructive || random.below(5) == 0) return material;
    }
}

/// The squares within this many files and ranks of a corner.
Bitboard near_corner(int corner, int width) {
    Bitboard squares = 0;
    for (int index = 0; index < width * width; ++index)
        squares |= bit(static_cast<Square>((8 * (index / width) + index % width) ^ corner));
    return squares;
}

Setup random_setup(const Material& material, Random& random) {
    // Games are won and saved in the corners, which a weak player seldom reaches by itself. So half of the endings
    // start with the weaker king in one, and the other pieces close by.
    const bool is_cornered = random.below(2) == 0;
    const int corner = random.pick(std::array{0, 7, 56, 63});
    const Color weaker = material.lead > 0 ? black : white;

    Setup setup{.side_to_move = static_cast<Color>(random.below(2))};
    const auto place = [&](Color color, int kind, int width) {
        Bitboard free = near_corner(corner, is_cornered ? width : 8) & ~setup.colors[white] & ~setup.colors[black];
        if (kind == pawn) free &= ~rank_mask(white, 0) & ~rank_mask(black, 0);
        Bitboard square = 0;
        while (square == 0) square = bit(static_cast<Square>(random.below(64))) & free;
        setup.colors[color] |= square;
        setup.kinds[kind] |= square;
    };
    place(weaker, king, 2);
    place(!weaker, king, 4);
    for (const Placed piece : material.pieces) place(piece.color, piece.kind, 6);
    return setup;
}

}  // namespace

Position random_ending(Random& random) {
    const Material material = random_material(random);
    while (true) {
        try {
            return Position(random_setup(material, random));
        } catch (const Error&) {
            continue;  // the side that is not to move stands in check
        }
    }
}

}  // namespace chessrl::chess
