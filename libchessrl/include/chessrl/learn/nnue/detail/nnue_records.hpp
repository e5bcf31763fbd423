#pragma once

#include <chessrl/data/detail/bullet_record.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {

/// Scored positions as `nnue` keeps them, in records of one size. Those of chess are in bulletformat, so that such
/// files are read where they lie. In any other game, the labels are followed by a packed board.
class NnueRecords {
public:
    /// For the mover.
    struct Labels {
        std::int16_t score;
        /// 0 for a loss, 1 for a draw and 2 for a win.
        std::uint8_t result;
        bool has_score;
        bool has_result;
        std::uint8_t unused = 0;
    };

    explicit NnueRecords(PieceSquares pieces) : pieces_(std::move(pieces)), is_chess_(pieces_.game() == Chess::name) {}

    [[nodiscard]] std::string_view game() const { return pieces_.game(); }
    [[nodiscard]] std::size_t size() const {
        return is_chess_ ? sizeof(BulletRecord) : sizeof(Labels) + pieces_.packed_size();
    }

    /// `record` must be `size()` zeros.
    void write(const ScoredPosition& scored, std::byte* record) const {
        if (is_chess_) {
            const BulletRecord packed = BulletRecord::of(scored);
            std::memcpy(record, &packed, sizeof packed);
            return;
        }
        const auto result = static_cast<std::uint8_t>(1 + reward(scored.result, scored.mover()));
        const Labels labels{scored.score, result, scored.has_score, scored.has_result()};
        std::memcpy(record, &labels, sizeof labels);
        pieces_.pack(scored.other->pieces(), scored.mover(), record + sizeof labels);
    }

    /// Adds a record's board to a batch. The symmetry is left out in chess, where castling spoils it.
    Labels add(const std::byte* record, std::size_t symmetry, const Encoding& encoding, InputBatch& batch) const {
        if (is_chess_) {
            BulletRecord packed;
            std::memcpy(&packed, record, sizeof packed);
            encoding.add_packed(packed.packed_board().data(), batch);
            return {packed.score, packed.result, packed.has_score(), packed.has_result()};
        }
        encoding.add_packed(record + sizeof(Labels), batch, symmetry);
        Labels labels{};
        std::memcpy(&labels, record, sizeof labels);
        return labels;
    }

private:
    PieceSquares pieces_;
    bool is_chess_;
};

}  // namespace chessrl
