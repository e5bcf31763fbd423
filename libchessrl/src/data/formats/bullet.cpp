// bulletformat: a `BulletRecord` for each position, and nothing else.

#include <chessrl/data/detail/bullet_record.hpp>

#include "data/formats/binary.hpp"

namespace chessrl {
namespace {

class BulletDecoder final : public PositionDecoder {
public:
    explicit BulletDecoder(const DecoderInput& input) : reader_(*input.in) {}

    bool next(ScoredPosition& scored) override {
        if (reader_.at_end()) return false;
        scored = at_offset(reader_.offset(), [&] { return reader_.read<BulletRecord>("a position").unpack(); });
        return true;
    }

private:
    OffsetReader reader_;
};

class BulletEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        append_bytes(bytes, BulletRecord::of(scored));
        return true;
    }
};

}  // namespace

BulletRecord BulletRecord::of(const ScoredPosition& scored) {
    const chess::Position& position = scored.position;
    const Color us = position.side_to_move();
    const chess::Bitboard occupied = us == white ? position.occupied() : __builtin_bswap64(position.occupied());
    const auto code_on = [&](chess::Square seen) {
        const chess::Square square = chess::relative(us, seen);
        return position.kind_at(square) + (position.color_at(square) == us ? 0 : 8);
    };
    return {occupied,
            pack_piece_codes(occupied, code_on),
            scored.score,
            static_cast<std::uint8_t>(reward(scored.result, us) + 1),
            chess::relative(us, position.king_square(us)),
            chess::relative(!us, position.king_square(!us)),
            !scored.has_score      ? no_score_mark
            : !scored.has_result() ? no_result_mark
                                   : std::array<std::uint8_t, 3>{}};
}

ScoredPosition BulletRecord::unpack() const {
    if (const char* cause = fault()) fail("{}", cause);
    chess::Setup setup;
    unpack_piece_codes(occupied, pieces, [&](int code, chess::Square square) {
        place_piece(setup, code < 8 ? white : black, code % 8, square);
    });
    constexpr std::array results{Result::black_wins, Result::draw, Result::white_wins};
    return {chess::Position(setup), std::nullopt, has_score() ? score : std::int16_t{0},
            has_result() ? results[result] : Result::unfinished, has_score()};
}

constexpr PositionFormat bullet_format{
    .ending = "bf",
    .name = "bulletformat",
    .content = Content::binary,
    .has_moves = false,
    .has_plies = false,
    .has_players = false,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<BulletDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<BulletEncoder>(); }};

}  // namespace chessrl
