#include <chessrl/models/encodings/detail/piece_squares.hpp>

namespace chessrl {
namespace {

std::uint64_t occupied_squares(const std::byte* packed, std::size_t word) {
    std::uint64_t occupied = 0;
    std::memcpy(&occupied, packed + 8 * word, sizeof occupied);
    return occupied;
}

}  // namespace

PieceSquares::PieceSquares(BoardGeometry board, const Relations& relations)
    : squares_(board.squares()),
      kinds_(board.piece_kinds),
      max_pieces_(board.max_pieces),
      symmetries_(static_cast<std::uint32_t>(board.symmetries.size())) {
    in_context(one_line(board.game), [&] { board.check(); });
    shared_ = std::make_shared<Shared>(Shared{std::move(board), relations});
}

CHESSRL_INLINE void PieceSquares::for_each_packed(const std::byte* packed, const auto& visit) const {
    const std::size_t bits = plane_bits(kinds_);
    const std::uint32_t mask = (1U << bits) - 1;
    for (std::size_t word = 0, end = words(), bit = 64 * end; word < end; ++word) {
        for (const std::size_t square : SetBits(occupied_squares(packed, word))) {
            visit(std::to_integer<std::uint32_t>(packed[bit / 8]) >> bit % 8 & mask, 64 * word + square);
            bit += bits;
        }
    }
}

std::size_t PieceSquares::count_packed(const std::byte* packed) const {
    std::size_t count = 0;
    for (std::size_t word = 0; word < words(); ++word) count += count_bits(occupied_squares(packed, word));
    return count;
}

void PieceSquares::pack(std::span<const Placed> pieces, Color mover, std::byte* packed) const {
    Unpacked seen;
    for (const auto [color, kind, square] : pieces)
        seen.add((color == mover ? 0 : board().piece_kinds) + kind,
                 mover == white ? square : board().black_view[square]);
    seen.pack(words(), plane_bits(kinds_), packed);
}

void PieceSquares::unpack(const std::byte* packed, std::size_t symmetry, bool both_views, SparseBatch& batch) const {
    const auto squares = static_cast<std::uint32_t>(squares_);
    const auto half = static_cast<std::uint32_t>(kinds_ * squares_);
    const int* image = this->symmetry(symmetry).data();
    const int* black_view = board().black_view.data();
    const std::size_t count = count_packed(packed);
    std::array<std::uint32_t, std::size_t{2} * max_squares> views;
    std::size_t piece = 0;
    for_each_packed(packed, [&](std::uint32_t plane, std::size_t stored) {
        const std::uint32_t square = image[stored];
        const std::uint32_t first = plane * squares;
        // The sides swap halves. A branch on the piece's colour could not be predicted, so this is arithmetic.
        const std::uint32_t swapped = first + half - 2 * half * static_cast<std::uint32_t>(first >= half);
        views[piece] = first + square;
        views[count + piece++] = swapped + black_view[square];
    });
    const auto start = static_cast<std::uint32_t>(batch.columns.size());
    batch.columns.insert(batch.columns.end(), views.begin(), views.begin() + (both_views ? 2 : 1) * count);
    if (both_views) batch.offsets.push_back(start + static_cast<std::uint32_t>(count));
    batch.end_row();
}

PieceSets PieceSquares::piece_sets(std::span<const std::uint32_t> features) const {
    std::array<std::uint64_t, 16> planes{};
    if (squares_ == 64) {  // which spares a division
        for (const std::uint32_t feature : features) planes[feature / 64] |= std::uint64_t{1} << feature % 64;
    } else {
        for (const std::uint32_t feature : features)
            planes[feature / squares_] |= std::uint64_t{1} << feature % squares_;
    }
    PieceSets pieces;
    for (std::size_t kind = 0; kind < kinds_; ++kind) {
        pieces.kinds[kind] = planes[kind] | planes[kinds_ + kind];
        pieces.colors[white] |= planes[kind];
        pieces.colors[black] |= planes[kinds_ + kind];
    }
    return pieces;
}

bool PieceSquares::is_valid(const std::byte* packed) const {
    if (count_packed(packed) > max_pieces_) return false;
    bool valid = true;
    for_each_packed(packed,
                    [&](std::uint32_t plane, std::size_t square) { valid &= plane < planes() && square < squares_; });
    return valid;
}

}  // namespace chessrl
