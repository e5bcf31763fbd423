#include <chessrl/models/encodings/detail/piece_squares.hpp>

namespace chessrl {
namespace {

std::uint64_t occupied_squares(const std::byte* packed) {
    std::uint64_t occupied = 0;
    std::memcpy(&occupied, packed, sizeof occupied);
    return occupied;
}

std::uint32_t plane_of(const std::byte* packed, std::size_t piece) {
    return (std::to_integer<std::uint32_t>(packed[8 + piece / 2]) >> (piece % 2 * 4)) & 15;
}

}  // namespace

void PieceSquares::unpack(const std::byte* packed, bool mirrored, bool both_views, SparseBatch& batch) const {
    const auto squares = static_cast<std::uint32_t>(squares_);
    const auto kinds = static_cast<std::uint32_t>(kinds_);
    const std::uint64_t occupied = occupied_squares(packed);
    const std::size_t count = count_bits(occupied);
    const std::uint32_t half = kinds * squares;
    std::array<std::uint32_t, 128> views;
    for (std::size_t piece = 0; const int stored : SetBits(occupied)) {
        const std::uint32_t square = mirrored ? mirror_[stored] : stored;
        const std::uint32_t first = plane_of(packed, piece) * squares;
        // The sides swap halves. A branch on the piece's colour could not be predicted, so this is arithmetic.
        const std::uint32_t swapped = first + half - 2 * half * static_cast<std::uint32_t>(first >= half);
        views[piece] = first + square;
        views[count + piece++] = swapped + opposite_[square];
    }
    const auto start = static_cast<std::uint32_t>(batch.columns.size());
    batch.columns.insert(batch.columns.end(), views.begin(), views.begin() + (both_views ? 2 : 1) * count);
    if (both_views) batch.offsets.push_back(start + static_cast<std::uint32_t>(count));
    batch.end_row();
}

void PieceSquares::mirror_open_row(SparseBatch& batch) const {
    for (std::uint32_t& feature : std::span(batch.columns).subspan(batch.offsets.back()))
        feature = static_cast<std::uint32_t>(feature / squares_ * squares_ + mirror_[feature % squares_]);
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
    const std::uint64_t occupied = occupied_squares(packed);
    const std::size_t count = count_bits(occupied);
    if (count > max_pieces_ || static_cast<std::size_t>(std::bit_width(occupied)) > squares_) return false;
    for (std::size_t piece = 0; piece < count; ++piece) {
        if (plane_of(packed, piece) >= planes()) return false;
    }
    return true;
}

}  // namespace chessrl
