#pragma once

#include <chessrl/autodiff/detail/sparse_batch.hpp>
#include <chessrl/games/detail/bitboard.hpp>
#include <chessrl/models/encodings/detail/relations.hpp>
#include <chessrl/models/encodings/detail/tuples.hpp>

#include <cstring>
#include <memory>
#include <span>

namespace chessrl {

/// The encoding with one input for each (own or enemy, kind, square), as one side sees the board.
/// It holds a game's geometry as data, so that networks and trainers on it are compiled once for all games.
class PieceSquares {
public:
    static constexpr std::string_view name = "piece-squares";

    template <Game G>
    static PieceSquares of() {
        static const PieceSquares encoding(BoardGeometry::of<G>(), Relations::of<G>());
        return encoding;
    }
    /// Throws if the board fails its `check`.
    explicit PieceSquares(BoardGeometry board, const Relations& relations = {});

    template <Game G>
    static constexpr int feature(Color viewer, Placed piece) {
        return ((piece.color != viewer ? G::piece_kinds : 0) + piece.kind) * G::squares + G::view(viewer, piece.square);
    }

    /// Appends the features of a position, or of its image under a symmetry, to the batch's open row.
    template <Game G>
    CHESSRL_INLINE static void add(const typename G::Position& position, Color viewer, SparseBatch& batch,
                                   int symmetry = 0) {
        std::array<std::uint32_t, G::max_pieces> features;
        std::size_t count = 0;
        G::for_each_piece(position, [&](Placed piece) {
            features[count++] = feature<G>(viewer, {piece.color, piece.kind, G::symmetric(symmetry, piece.square)});
        });
        batch.columns.insert(batch.columns.end(), features.begin(), features.begin() + count);
    }

    [[nodiscard]] std::string_view game() const { return board().game; }
    [[nodiscard]] const BoardGeometry& board() const { return shared_->board; }
    [[nodiscard]] const Tuples& tuples() const { return shared_->tuples; }
    [[nodiscard]] std::size_t squares() const { return squares_; }
    /// Own kinds, then the enemy's.
    [[nodiscard]] std::size_t planes() const { return 2 * kinds_; }
    [[nodiscard]] std::size_t inputs() const { return planes() * squares_; }
    [[nodiscard]] std::size_t max_pieces() const { return max_pieces_; }
    [[nodiscard]] Relations relations() const { return shared_->relations; }
    /// The board that these features describe, with the viewer as White.
    [[nodiscard]] PieceSets piece_sets(std::span<const std::uint32_t> features) const;
    /// The same piece as the other side sees it.
    [[nodiscard]] std::size_t opposite(std::size_t feature) const {
        return (feature / squares_ + kinds_) % planes() * squares_ + board().black_view[feature % squares_];
    }

    /// The squares' images under one of the game's symmetries. Their numbers go round, so a caller can count on.
    [[nodiscard]] const BoardGeometry::BySquare& symmetry(std::size_t number) const {
        return board().symmetries[static_cast<std::uint32_t>(number) % symmetries_];
    }

    /// A packed board is the mover's view: a bit for each square that is occupied, in words of 64, and then each
    /// piece's plane. That takes four bits, or eight if there are more than eight kinds.
    [[nodiscard]] std::size_t packed_size() const { return 8 * words() + (max_pieces_ * plane_bits(kinds_) + 7) / 8; }

    /// `packed` must be `packed_size()` zeros.
    template <Game G>
    static void pack(const typename G::Position& position, std::byte* packed) {
        Unpacked board;
        G::for_each_piece(position, [&](Placed piece) {
            const int index = feature<G>(G::side_to_move(position), piece);
            board.add(index / G::squares, index % G::squares);
        });
        board.pack((G::squares + 63) / 64, plane_bits(G::piece_kinds), packed);
    }
    void pack(std::span<const Placed> pieces, Color mover, std::byte* packed) const;

    /// Appends the mover's view of a packed board's image under a `symmetry` as a row, and with `both_views` the other
    /// side's as the next.
    void unpack(const std::byte* packed, std::size_t symmetry, bool both_views, SparseBatch& batch) const;

    /// Whether bytes from a file can be unpacked.
    [[nodiscard]] bool is_valid(const std::byte* packed) const;

private:
    struct Shared {
        BoardGeometry board;
        Relations relations;
        Tuples tuples{board};
    };

    struct Unpacked {
        void add(int plane, int square) {
            plane_at[square] = static_cast<std::uint8_t>(plane);
            occupied[square / 64] |= std::uint64_t{1} << square % 64;
        }
        void pack(std::size_t words, std::size_t bits, std::byte* packed) const {
            std::memcpy(packed, occupied.data(), 8 * words);
            for (std::size_t word = 0, bit = 64 * words; word < words; ++word) {
                for (const int square : SetBits(occupied[word])) {
                    packed[bit / 8] |= static_cast<std::byte>(plane_at[64 * word + square] << bit % 8);
                    bit += bits;
                }
            }
        }

        std::array<std::uint8_t, max_squares> plane_at;
        std::array<std::uint64_t, max_squares / 64> occupied{};
    };

    static constexpr std::size_t plane_bits(std::size_t kinds) { return kinds > 8 ? 8 : 4; }
    [[nodiscard]] std::size_t words() const { return (squares_ + 63) / 64; }
    /// Calls `visit(plane, square)` for each piece of a packed board.
    void for_each_packed(const std::byte* packed, const auto& visit) const;
    [[nodiscard]] std::size_t count_packed(const std::byte* packed) const;

    std::shared_ptr<const Shared> shared_;
    std::size_t squares_;
    std::size_t kinds_;
    std::size_t max_pieces_;
    std::uint32_t symmetries_;
};

}  // namespace chessrl
