#pragma once

#include <chessrl/data/detail/position_formats.hpp>

// What the binary formats share.

namespace chessrl {

/// Takes bytes from a stream, and knows how many it has taken.
class OffsetReader {
public:
    explicit OffsetReader(std::istream& in) : bytes_(in.rdbuf()) {}

    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] bool at_end() const { return bytes_->sgetc() == std::streambuf::traits_type::eof(); }

    /// Throws if the file ends first. `what` names the bytes for that message.
    void read(void* to, std::size_t size, std::string_view what) {
        const auto count =
            static_cast<std::size_t>(bytes_->sgetn(static_cast<char*>(to), static_cast<std::streamsize>(size)));
        if (count < size) fail("it is truncated: {} needs {} bytes, and {} are left", what, size, count);
        offset_ += size;
    }
    template <class T>
    T read(std::string_view what) {
        T value;
        read(&value, sizeof value, what);
        return value;
    }

private:
    std::streambuf* bytes_;
    std::uint64_t offset_ = 0;
};

/// Runs `work`, and puts a byte offset in front of any `Error` that it throws.
decltype(auto) at_offset(std::uint64_t offset, auto&& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail("byte {}: {}", offset, error.what());
    }
}

template <class T>
void append_bytes(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Each format lists a board as four bits for each occupied square, the lowest square first and in the low bits.
using PieceCodes = std::array<std::uint8_t, 16>;

PieceCodes pack_piece_codes(chess::Bitboard occupied, auto code_on) {
    PieceCodes codes{};
    for (int index = 0; const chess::Square square : chess::each(occupied)) {
        codes[index / 2] |= code_on(square) << (index % 2 * 4);
        ++index;
    }
    return codes;
}

/// Calls `visit(code, square)`.
void unpack_piece_codes(chess::Bitboard occupied, const PieceCodes& codes, auto visit) {
    if (count_bits(occupied) > 32) fail("there are more than 32 pieces");
    for (int index = 0; const chess::Square square : chess::each(occupied)) {
        visit(codes[index / 2] >> (index % 2 * 4) & 15, square);
        ++index;
    }
}

inline void place_piece(chess::Setup& setup, Color color, int kind, chess::Square square) {
    if (kind > chess::king) fail("a piece is of no known kind");
    setup.colors[color] |= chess::bit(square);
    setup.kinds[kind] |= chess::bit(square);
}

/// Whether some castling right is not that of a corner rook with its king on the e-file.
inline bool castles_as_in_chess960(chess::Bitboard castling_rooks, chess::Bitboard white_king,
                                   chess::Bitboard black_king) {
    using namespace chess;
    const Bitboard home_kings = (white_king & bit(e1)) | (black_king & bit(relative(black, e1)));
    return (castling_rooks & ~(home_kings >> 4 | home_kings << 3)) != 0;
}

/// Throws unless the move is legal.
inline chess::Move checked_move(const chess::Position& position, chess::Move move) {
    if (!chess::is_legal(position, move)) {
        fail("the move from {} to {} is illegal in {}", chess::square_name(move.from()), chess::square_name(move.to()),
             chess::to_fen(position));
    }
    return move;
}

/// A score from one side's view, as the other sees it. The lowest 16-bit number has no negative.
inline std::int16_t negated_score(int score) { return static_cast<std::int16_t>(std::min(-score, 32767)); }

}  // namespace chessrl
