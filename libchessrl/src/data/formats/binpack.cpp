// Tomasz Sobczyk's binpack, Stockfish's format. A file is blocks, each "BINP", its size and some chains. A chain is a
// stem, which is one whole position with its move, and then a few bits for each further move and its score. Numbers in
// a chain are big-endian, and scores and results are from the mover's view.

#include "data/formats/binary.hpp"

namespace chessrl {
namespace {

using chess::Bitboard;
using chess::Square;

constexpr std::string_view binpack_magic = "BINP";
/// Stockfish's `VALUE_NONE`. It marks positions that are in a chain only to keep it whole.
constexpr int binpack_no_score = 32002;
constexpr int binpack_max_ply = (1 << 14) - 1;

/// The codes below these are `2 * kind + color`.
enum StemCode : std::uint8_t { just_pushed_pawn = 12, white_castling_rook, black_castling_rook, black_king_to_move };
enum StemMoveType : std::uint8_t { stem_plain, stem_promotion, stem_castling, stem_en_passant };

/// Zigzag coding: 0, -1, 1, -2 and so on become 0, 1, 2, 3.
std::uint16_t zigzag(int value) {
    const auto narrow = static_cast<std::int16_t>(value);
    return static_cast<std::uint16_t>(narrow >= 0 ? 2 * narrow : -2 * narrow - 1);
}
int from_zigzag(std::uint64_t code) { return static_cast<int>(code % 2 == 0 ? code / 2 : ~(code / 2)); }

/// The bits that it takes to tell this many things apart.
int index_bits(std::size_t count) { return count > 1 ? static_cast<int>(std::bit_width(count - 1)) : 0; }

/// Both read and write the highest bit of a byte first.
class BitReader {
public:
    explicit BitReader(std::string_view bytes = {}) : bytes_(bytes) {}

    std::uint64_t take(int count) {
        if (at_ + count > 8 * bytes_.size()) fail("a chain runs past the end of its block");
        std::uint64_t value = 0;
        while (count > 0) {
            const int left = 8 - static_cast<int>(at_ % 8);
            const int part = std::min(count, left);
            value = value << part | (static_cast<unsigned char>(bytes_[at_ / 8]) >> (left - part) & ((1U << part) - 1));
            at_ += part;
            count -= part;
        }
        return value;
    }
    void align() { at_ = (at_ + 7) / 8 * 8; }
    [[nodiscard]] std::size_t byte_offset() const { return at_ / 8; }
    [[nodiscard]] bool at_end() const { return at_ == 8 * bytes_.size(); }

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
};

struct BitWriter {
    void put(std::uint64_t value, int count) {
        while (count > 0) {
            if (free_bits == 0) {
                bytes += '\0';
                free_bits = 8;
            }
            const int part = std::min(count, free_bits);
            count -= part;
            free_bits -= part;
            bytes.back() = static_cast<char>(bytes.back() | (value >> count & ((1U << part) - 1)) << free_bits);
        }
    }

    std::string bytes;
    int free_bits = 0;
};

/// The moves that a chain numbers for one piece, in their order. They are pseudo-legal, and castling comes last.
FixedList<chess::Move, 32> numbered_moves(const chess::Position& position, Square from) {
    using namespace chess;
    const Color us = position.side_to_move();
    const Kind kind = position.kind_at(from);
    const Bitboard occupied = position.occupied();
    FixedList<Move, 32> moves;
    if (kind != pawn) {
        for (const Square to : each(attacks(kind, from, occupied) & ~position.pieces(us))) moves.push_back({from, to});
        for (const Square rook : each(kind == king ? position.castling_rooks() & position.pieces(us) : 0))
            moves.push_back({from, rook, Move::castling});
        return moves;
    }
    const Bitboard en_passant = position.en_passant() == no_square ? 0 : bit(position.en_passant());
    Bitboard targets = shift(bit(from), forward(us)) & ~occupied;
    targets |= shift(targets & rank_mask(us, 2), forward(us)) & ~occupied;
    targets |= pawn_attacks(us, from) & (position.pieces(!us) | en_passant);
    for (const Square to : each(targets)) {
        if ((bit(to) & rank_mask(us, 7)) == 0) {
            moves.push_back({from, to, bit(to) == en_passant ? Move::en_passant : Move::plain});
        } else {
            for (const Kind promoted : {knight, bishop, rook, queen}) moves.push_back({from, to, promoted});
        }
    }
    return moves;
}

bool needs_chess960(const chess::Position& position) {
    return castles_as_in_chess960(position.castling_rooks(), position.pieces(white, chess::king),
                                  position.pieces(black, chess::king));
}

void write_stem(const ScoredPosition& scored, BitWriter& out) {
    using namespace chess;
    const Position& position = scored.position;
    const Color us = position.side_to_move();
    const auto code_on = [&](Square square) -> int {
        const Color color = position.color_at(square);
        if (position.en_passant() != no_square && square == offset(position.en_passant(), -forward(us)))
            return just_pushed_pawn;
        if ((position.castling_rooks() & bit(square)) != 0)
            return color == white ? white_castling_rook : black_castling_rook;
        if (us == black && square == position.king_square(black)) return black_king_to_move;
        return 2 * position.kind_at(square) + color;
    };
    out.put(position.occupied(), 64);
    for (const std::uint8_t pair : pack_piece_codes(position.occupied(), code_on)) out.put(pair, 8);

    const Move move = scored.move.value_or(Move(a1, a1));  // all zeros for no move
    StemMoveType type = move.is_promotion() ? stem_promotion : stem_plain;
    if (move.flag() == Move::castling) type = stem_castling;
    if (move.flag() == Move::en_passant) type = stem_en_passant;
    out.put(type, 2);
    out.put(move.from(), 6);
    out.put(move.to(), 6);
    out.put(move.is_promotion() ? move.promotion() - knight : 0, 2);

    out.put(zigzag(scored.score), 16);
    out.put(zigzag(reward(scored.result, us)), 2);
    out.put(std::min(2 * (position.move_number() - 1) + us, binpack_max_ply), 14);
    out.put(std::min(position.halfmove_clock(), 65535), 16);
}

chess::Setup read_stem_board(BitReader& in) {
    using namespace chess;
    const Bitboard occupied = in.take(64);
    PieceCodes codes;
    for (std::uint8_t& pair : codes) pair = static_cast<std::uint8_t>(in.take(8));
    Setup setup;
    unpack_piece_codes(occupied, codes, [&](int code, Square square) {
        if (code == just_pushed_pawn) {
            const Color color = rank_of(square) == 3 ? white : black;
            if (rank_of(relative(color, square)) != 3)
                fail("a pawn that has just moved two squares is on another rank");
            place_piece(setup, color, pawn, square);
            setup.en_passant = offset(square, -forward(color));
        } else if (code == white_castling_rook || code == black_castling_rook) {
            place_piece(setup, code == white_castling_rook ? white : black, rook, square);
            setup.castling_rooks |= bit(square);
        } else if (code == black_king_to_move) {
            place_piece(setup, black, king, square);
            setup.side_to_move = black;
        } else {
            place_piece(setup, code % 2 == 0 ? white : black, code / 2, square);
        }
    });
    return setup;
}

ScoredPosition read_stem(BitReader& in) {
    using namespace chess;
    Setup setup = read_stem_board(in);
    const auto type = in.take(2);
    const auto from = static_cast<Square>(in.take(6));
    const auto to = static_cast<Square>(in.take(6));
    const auto promoted = static_cast<Kind>(knight + in.take(2));
    const auto score = static_cast<std::int16_t>(from_zigzag(in.take(16)));
    const int outcome = from_zigzag(in.take(2));
    setup.move_number = static_cast<int>(in.take(14)) / 2 + 1;
    setup.halfmove_clock = static_cast<int>(in.take(16));
    if (outcome < -1) fail("the result is not a win, a draw or a loss");

    const Color us = setup.side_to_move;
    ScoredPosition scored{Position(setup), std::nullopt, score,
                          outcome == 0 ? Result::draw : win_for(outcome > 0 ? us : !us)};
    if (needs_chess960(scored.position)) fail("the castling rights are not those of ordinary chess");
    if (from != to) {
        const std::array moves{Move(from, to), Move(from, to, promoted), Move(from, to, Move::castling),
                               Move(from, to, Move::en_passant)};
        scored.move = checked_move(scored.position, moves[type]);
    }
    return scored;
}

class BinpackDecoder final : public PositionDecoder {
public:
    explicit BinpackDecoder(const DecoderInput& input) : reader_(*input.in), left_out_(input.left_out) {}

    bool next(ScoredPosition& scored) override {
        while (true) {
            while (plies_left_ == 0 && bits_.at_end()) {
                if (reader_.at_end()) return false;
                at_offset(reader_.offset(), [&] { read_block(); });
            }
            at_offset(block_offset_ + bits_.byte_offset(),
                      [&] { plies_left_ == 0 ? start_chain() : continue_chain(); });
            if (plies_left_ == 0) bits_.align();
            if (current_.score != binpack_no_score) break;
            ++left_out_->unscored;
        }
        scored = current_;
        return true;
    }

private:
    void read_block() {
        constexpr std::uint32_t max_block_bytes = 100 << 20;  // as in Stockfish's own reader
        const auto magic = reader_.read<std::array<char, 4>>("a block's header");
        if (!std::ranges::equal(magic, binpack_magic)) fail("a block does not start with {}", binpack_magic);
        const auto size = reader_.read<std::uint32_t>("a block's header");
        if (size > max_block_bytes) fail("a block claims {} bytes, and may have {}", size, max_block_bytes);
        block_offset_ = reader_.offset();
        block_.resize(size);
        reader_.read(block_.data(), size, "a block");
        bits_ = BitReader(block_);
    }

    void start_chain() {
        current_ = read_stem(bits_);
        plies_left_ = bits_.take(16);
    }

    void continue_chain() {
        if (!current_.move) fail("a chain goes on after a position with no move");
        const chess::Position position = current_.position.after(*current_.move);
        Bitboard pieces = position.pieces(position.side_to_move());
        for (auto skipped = bits_.take(index_bits(count_bits(pieces))); skipped > 0; --skipped) pieces &= pieces - 1;
        if (pieces == 0) fail("a move is by a piece that is not there");
        const auto moves = numbered_moves(position, chess::lowest(pieces));
        const std::size_t index = bits_.take(index_bits(moves.size()));
        if (index >= moves.size()) fail("a move is one that its piece does not have");

        // The change of score comes in groups of four bits, the lowest first, each after a bit that says if more
        // follow.
        std::uint64_t change = 0;
        for (int shift = 0, more = 1; more != 0; shift += 4) {
            if (shift == 16) fail("a score has more than 16 bits");
            more = static_cast<int>(bits_.take(1));
            change |= bits_.take(4) << shift;
        }
        current_ = {position, checked_move(position, moves[index]),
                    static_cast<std::int16_t>(from_zigzag(change) - current_.score), current_.result};
        --plies_left_;
    }

    OffsetReader reader_;
    LeftOut* left_out_;
    std::string block_;
    std::uint64_t block_offset_ = 0;
    BitReader bits_;
    ScoredPosition current_;
    std::uint64_t plies_left_ = 0;
};

class BinpackEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& given, std::string& bytes) override {
        constexpr std::size_t usual_block_bytes = 1 << 20;
        constexpr int max_chain_plies = 2000;  // other readers keep 10 KiB for a chain
        if (needs_chess960(given.position))
            fail("binpack cannot hold the Chess960 castling of {}; write .vf", chess::to_fen(given.position));
        if (!given.has_score || !given.has_result())
            fail("binpack cannot hold a position with no {}; write .vf, .bf or .txt",
                 given.has_score ? "result" : "score");
        ScoredPosition scored = given;
        if (scored.score == binpack_no_score) --scored.score;

        if (last_ && scored.move && plies_ < max_chain_plies && last_->leads_to(scored)) {
            continue_chain(scored);
        } else {
            end_chain();
            if (block_.bytes.size() >= usual_block_bytes) flush(bytes);
            write_stem(scored, block_);
        }
        last_ = scored;
        return true;
    }

    void flush(std::string& bytes) override {
        end_chain();
        if (block_.bytes.empty()) return;
        bytes += binpack_magic;
        append_bytes(bytes, static_cast<std::uint32_t>(block_.bytes.size()));
        bytes += std::exchange(block_, {}).bytes;
    }

private:
    void continue_chain(const ScoredPosition& scored) {
        const chess::Move move = *scored.move;
        const Bitboard pieces = scored.position.pieces(scored.position.side_to_move());
        chain_.put(count_bits(pieces & (chess::bit(move.from()) - 1)), index_bits(count_bits(pieces)));
        const auto moves = numbered_moves(scored.position, move.from());
        chain_.put(std::ranges::find(moves, move) - moves.begin(), index_bits(moves.size()));
        unsigned change = zigzag(scored.score + last_->score);
        do {
            chain_.put(change > 15 ? 16 + change % 16 : change, 5);
            change /= 16;
        } while (change > 0);
        ++plies_;
    }

    void end_chain() {
        if (!last_) return;
        block_.put(std::exchange(plies_, 0), 16);
        block_.bytes += std::exchange(chain_, {}).bytes;
        last_.reset();
    }

    BitWriter block_;
    /// What follows the open chain's stem.
    BitWriter chain_;
    int plies_ = 0;
    std::optional<ScoredPosition> last_;
};

}  // namespace

constexpr PositionFormat binpack_format{
    .ending = "binpack",
    .name = "binpack",
    .content = Content::binary,
    .has_moves = true,
    .has_plies = true,
    .has_players = false,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<BinpackDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<BinpackEncoder>(); }};

}  // namespace chessrl
