#pragma once

#include "data/formats/binary.hpp"

namespace chessrl {

/// A whole position in 32 bytes, as marlinformat packs it. Each game of viriformat starts with one.
struct MarlinBoard {
    std::uint64_t occupied;
    /// The `chess::Kind`, or 6 for a rook that may castle, plus 8 for Black's pieces.
    PieceCodes pieces;
    /// The en-passant square or 64, plus 128 if Black is to move.
    std::uint8_t side_and_en_passant;
    std::uint8_t halfmove_clock;
    std::uint16_t move_number;
    /// From White's view.
    std::int16_t score;
    /// 0 if Black wins, 1 for a draw and 2 if White wins.
    std::uint8_t result;
    /// The format leaves this byte to its users. Here it is one of the two marks, or else means nothing.
    std::uint8_t extra;

    /// Beside a mark, the missing scores are 0 and the missing result is a draw.
    static constexpr std::uint8_t no_score_mark = 0xD3;
    static constexpr std::uint8_t no_result_mark = 0xD2;

    /// Leaves the move out.
    static MarlinBoard of(const ScoredPosition& scored);
    /// Throws if the position cannot be played from.
    [[nodiscard]] ScoredPosition unpack() const;
};

static_assert(sizeof(MarlinBoard) == 32);

}  // namespace chessrl
