// Cosmo Bobak's viriformat. A game is a `MarlinBoard`, then a move and its score for each ply, and then four zero
// bytes.

#include "data/formats/marlin_board.hpp"

namespace chessrl {
namespace {

constexpr int castling_rook_code = 6;

struct ViriPly {
    /// From the lowest bit: six bits for each square, two for a promotion's kind, and two for the type of move.
    std::uint16_t move;
    /// Of the position before the move, from White's view.
    std::int16_t score;
};

enum ViriMoveType : std::uint8_t { viri_plain, viri_en_passant, viri_castling, viri_promotion };

std::uint16_t viri_move(chess::Move move) {
    const int squares = move.from() | move.to() << 6;
    if (move.is_promotion()) return squares | (move.promotion() - chess::knight) << 12 | viri_promotion << 14;
    if (move.flag() == chess::Move::en_passant) return squares | viri_en_passant << 14;
    return squares | (move.flag() == chess::Move::castling ? viri_castling : viri_plain) << 14;
}

chess::Move move_from_viri(std::uint16_t bits) {
    using chess::Move;
    const auto from = static_cast<chess::Square>(bits & 63);
    const auto to = static_cast<chess::Square>(bits >> 6 & 63);
    if (bits >> 14 == viri_promotion) return {from, to, static_cast<chess::Kind>(chess::knight + (bits >> 12 & 3))};
    return {from, to, std::array{Move::plain, Move::en_passant, Move::castling}[bits >> 14]};
}

/// Turns the mover's score into White's, or White's into the mover's.
std::int16_t swap_score_view(const chess::Position& position, std::int16_t score) {
    return position.side_to_move() == white ? score : negated_score(score);
}

class ViriDecoder final : public PositionDecoder {
public:
    explicit ViriDecoder(const DecoderInput& input) : reader_(*input.in) {}

    bool next(ScoredPosition& scored) override {
        while (in_game_ || !reader_.at_end()) {
            if (!in_game_)
                next_ =
                    at_offset(reader_.offset(), [&] { return reader_.read<MarlinBoard>("a game's start").unpack(); });
            in_game_ = at_offset(reader_.offset(), [&] { return read_ply(scored); });
            if (in_game_) return true;
        }
        return false;
    }

private:
    /// False at the end of the game.
    bool read_ply(ScoredPosition& scored) {
        const auto ply = reader_.read<ViriPly>("a move");
        if (ply.move == 0 && ply.score == 0) return false;
        const chess::Move move = checked_move(next_.position, move_from_viri(ply.move));
        scored = next_;
        scored.move = move;
        if (scored.has_score) scored.score = swap_score_view(next_.position, ply.score);
        next_.position = next_.position.after(move);
        return true;
    }

    OffsetReader reader_;
    ScoredPosition next_;
    bool in_game_ = false;
};

class ViriEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        const std::optional<chess::Move> move = scored.move ? scored.move : stand_in_move(scored.position);
        if (!move) return false;
        if (!last_ || !last_->leads_to(scored)) {
            flush(bytes);
            append_bytes(bytes, MarlinBoard::of(scored));
        }
        append_bytes(bytes, ViriPly{viri_move(*move), swap_score_view(scored.position, scored.score)});
        last_ = scored;
        return true;
    }

    void flush(std::string& bytes) override {
        if (last_) append_bytes(bytes, ViriPly{});
        last_.reset();
    }

private:
    /// The format holds a score only beside a move. Trainers drop a position whose move is a capture, so the
    /// stand-in is one only where a capture wins material.
    static std::optional<chess::Move> stand_in_move(const chess::Position& position) {
        if (const auto capture = winning_capture(position)) return capture;
        chess::MoveList moves;
        Chess::quiet_moves(position, moves);
        if (moves.empty()) Chess::noisy_moves(position, moves);
        return moves.empty() ? std::nullopt : std::optional(moves[0]);
    }

    std::optional<ScoredPosition> last_;
};

}  // namespace

MarlinBoard MarlinBoard::of(const ScoredPosition& scored) {
    const chess::Position& position = scored.position;
    const auto code_on = [&](chess::Square square) {
        const bool may_castle = (position.castling_rooks() & chess::bit(square)) != 0;
        return (may_castle ? castling_rook_code : int{position.kind_at(square)}) + 8 * position.color_at(square);
    };
    return {position.occupied(),
            pack_piece_codes(position.occupied(), code_on),
            static_cast<std::uint8_t>(position.en_passant() + 128 * position.side_to_move()),
            static_cast<std::uint8_t>(std::min(position.halfmove_clock(), 255)),
            static_cast<std::uint16_t>(std::min(position.move_number(), 65535)),
            swap_score_view(position, scored.score),
            static_cast<std::uint8_t>(reward(scored.result, white) + 1),
            !scored.has_score      ? no_score_mark
            : !scored.has_result() ? no_result_mark
                                   : std::uint8_t{0}};
}

ScoredPosition MarlinBoard::unpack() const {
    using namespace chess;
    if (result > 2) fail("the result is not 0, 1 or 2");
    if (side_and_en_passant % 128 > no_square) fail("the en-passant square is off the board");
    Setup setup{.side_to_move = side_and_en_passant < 128 ? white : black,
                .en_passant = static_cast<Square>(side_and_en_passant % 128),
                .halfmove_clock = halfmove_clock,
                .move_number = std::max<int>(move_number, 1)};
    unpack_piece_codes(occupied, pieces, [&](int code, Square square) {
        const bool may_castle = code % 8 == castling_rook_code;
        place_piece(setup, code < 8 ? white : black, may_castle ? rook : code % 8, square);
        if (may_castle) setup.castling_rooks |= bit(square);
    });
    const Bitboard kings = setup.kinds[king];
    setup.chess960 =
        castles_as_in_chess960(setup.castling_rooks, kings & setup.colors[white], kings & setup.colors[black]);
    const Position position(setup);
    constexpr std::array results{Result::black_wins, Result::draw, Result::white_wins};
    const bool has_score = extra != no_score_mark;
    return {position, std::nullopt, has_score ? swap_score_view(position, score) : std::int16_t{0},
            extra == no_result_mark ? Result::unfinished : results[result], has_score};
}

constexpr PositionFormat viri_format{
    .ending = "vf",
    .name = "viriformat",
    .content = Content::binary,
    .has_moves = true,
    .has_plies = true,
    .has_players = false,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<ViriDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<ViriEncoder>(); }};

}  // namespace chessrl
