#include <chessrl/core/detail/line_reader.hpp>
#include <chessrl/data/detail/position_formats.hpp>

#include "data/formats/written_score.hpp"

namespace chessrl {
namespace {

class OtherGamesDecoder final : public PositionDecoder {
public:
    OtherGamesDecoder(const DecoderInput& input, std::string_view game)
        : input_(input), game_(game), views_(input.views.value_or(Views())), lines_(*input.in, 1 << 16) {}

    bool next(ScoredPosition& scored) override {
        for (std::string line; lines_.next(line);) {
            if (trim(line).empty()) continue;
            scored = in_context(fmt::format("line {}", lines_.number()), [&] { return parse(line); });
            if (scored.has_score || scored.has_result()) return true;
            ++input_.left_out->unscored;
        }
        return false;
    }

    [[nodiscard]] std::optional<Views> views() const override { return views_; }

private:
    [[nodiscard]] ScoredPosition parse(std::string_view line) const {
        // A position may have bars of its own, so the labels are taken from the end.
        const auto take_last = [&] {
            const std::size_t bar = line.rfind('|');
            if (bar == std::string_view::npos) fail("a line of {} has the form POSITION | SCORE | RESULT", game_);
            return trim(std::exchange(line, line.substr(0, bar)).substr(bar + 1));
        };
        const std::string_view result = take_last();
        const std::string_view score = take_last();
        ScoredPosition scored{
            .result = Result::unfinished, .has_score = score != "-", .other = AnyGame(game_, trim(line))->clone()};
        if (scored.has_score) {
            const std::optional<WrittenScore> written = WrittenScore::parse(score);
            if (!written || written->kind == WrittenScore::Kind::decimal)
                fail("the score must be a whole number or -, not {}", quote(score));
            scored.score = written->for_mover(views_.scores, scored.mover()).value({});
        }
        if (result == "-") return scored;
        const std::optional<double> points = parse_real(result);
        if (points != 0 && points != 0.5 && points != 1)
            fail("the result must be 1, 0.5, 0 or -, not {}", quote(result));
        const Color viewer = views_.results == LabelView::white ? white : scored.mover();
        scored.result = points == 0.5 ? Result::draw : win_for(points == 1 ? viewer : !viewer);
        return scored;
    }

    DecoderInput input_;
    std::string game_;
    Views views_;
    LineReader lines_;
};

}  // namespace

void check_format_holds(const PositionFormat& format, std::string_view game) {
    if (game != Chess::name && &format != &text_format)
        fail("scored positions in {} are only for chess; those of {} are text, in a .txt file", format.name, game);
}

std::unique_ptr<PositionDecoder> other_games_decoder(const DecoderInput& input, std::string_view game) {
    return std::make_unique<OtherGamesDecoder>(input, game);
}

}  // namespace chessrl
