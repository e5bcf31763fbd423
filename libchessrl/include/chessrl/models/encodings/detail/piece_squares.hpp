#pragma once

#include <chessrl/autodiff/detail/sparse_batch.hpp>
#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/models/encodings/detail/relations.hpp>

#include <cstring>
#include <span>

namespace chessrl {

/// The encoding with one input for each (own or enemy, kind, square), as one side sees the board.
/// It holds a game's geometry as data, so that networks and trainers on it are compiled once for all games.
class PieceSquares {
public:
    static constexpr std::string_view name = "piece-squares";

    template <Game G>
    static PieceSquares of() {
        PieceSquares encoding(G::name, G::squares, G::piece_kinds, G::max_pieces);
        for (int square = 0; square < G::squares; ++square) {
            encoding.opposite_[square] = static_cast<std::uint8_t>(G::view(black, square));
            encoding.mirror_[square] = static_cast<std::uint8_t>(G::mirror(square));
        }
        if constexpr (G::relations > 0) encoding.relations_ = Relations::of<G>;
        return encoding;
    }

    template <Game G>
    static constexpr int feature(Color viewer, Placed piece) {
        return ((piece.color != viewer ? G::piece_kinds : 0) + piece.kind) * G::squares + G::view(viewer, piece.square);
    }

    /// Appends a position's features to the batch's open row.
    template <Game G>
    CHESSRL_INLINE static void add(const typename G::Position& position, Color viewer, SparseBatch& batch) {
        std::array<std::uint32_t, G::max_pieces> features;
        std::size_t count = 0;
        G::for_each_piece(position, [&](Placed piece) { features[count++] = feature<G>(viewer, piece); });
        batch.columns.insert(batch.columns.end(), features.begin(), features.begin() + count);
    }

    [[nodiscard]] std::string_view game() const { return game_; }
    [[nodiscard]] std::size_t squares() const { return squares_; }
    /// Own kinds, then the enemy's.
    [[nodiscard]] std::size_t planes() const { return 2 * kinds_; }
    [[nodiscard]] std::size_t inputs() const { return planes() * squares_; }
    [[nodiscard]] std::size_t max_pieces() const { return max_pieces_; }
    [[nodiscard]] Relations relations() const { return relations_ != nullptr ? relations_() : Relations{}; }
    /// The board that these features describe, with the viewer as White.
    [[nodiscard]] PieceSets piece_sets(std::span<const std::uint32_t> features) const;
    /// The same piece as the other side sees it.
    [[nodiscard]] std::size_t opposite(std::size_t feature) const {
        return (feature / squares_ + kinds_) % planes() * squares_ + opposite_[feature % squares_];
    }

    /// Flips the pieces in the batch's open row from left to right.
    void mirror_open_row(SparseBatch& batch) const;

    /// A packed board is the mover's view: 64 bits of occupied squares, then four bits of plane for each piece.
    [[nodiscard]] std::size_t packed_size() const { return 8 + (max_pieces_ + 1) / 2; }

    /// `packed` must be `packed_size()` zeros.
    template <Game G>
    static void pack(const typename G::Position& position, std::byte* packed) {
        std::array<std::uint8_t, G::squares> plane_at;
        std::uint64_t occupied = 0;
        G::for_each_piece(position, [&](Placed piece) {
            const int index = feature<G>(G::side_to_move(position), piece);
            plane_at[index % G::squares] = static_cast<std::uint8_t>(index / G::squares);
            occupied |= std::uint64_t{1} << (index % G::squares);
        });
        std::memcpy(packed, &occupied, 8);
        int nibble = 16;
        for (const int square : SetBits(occupied)) {
            packed[nibble / 2] |= static_cast<std::byte>(plane_at[square] << (nibble % 2 * 4));
            ++nibble;
        }
    }

    /// Appends the mover's view of a packed board as a row, and with `both_views` the other side's as the next.
    void unpack(const std::byte* packed, bool mirrored, bool both_views, SparseBatch& batch) const;

    /// Whether bytes from a file can be unpacked.
    [[nodiscard]] bool is_valid(const std::byte* packed) const;

private:
    PieceSquares(std::string_view game, std::size_t squares, std::size_t kinds, std::size_t max_pieces)
        : game_(game), squares_(squares), kinds_(kinds), max_pieces_(max_pieces) {}

    std::string_view game_;
    std::size_t squares_;
    std::size_t kinds_;
    std::size_t max_pieces_;
    Relations (*relations_)() = nullptr;
    std::array<std::uint8_t, 64> opposite_{};
    std::array<std::uint8_t, 64> mirror_{};
};

}  // namespace chessrl
