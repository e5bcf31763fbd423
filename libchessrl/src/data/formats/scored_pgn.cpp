// PGN with scores in its comments.

#include <chessrl/data/detail/position_formats.hpp>

#include "data/formats/score_comments.hpp"

namespace chessrl {
namespace {

/// Whether a clock, a crash or an illegal move ended the game, so that its result says nothing of its positions. The
/// tag `Termination` tells, or without one the closing comment.
bool was_forfeited(const RawRecord& record) {
    constexpr std::array causes{"forfeit", "on time",    "timeout",      "abandon",  "disconnect",
                                "stall",   "infraction", "illegal move", "emergency"};
    const bool has_closing = !record.comments.empty() && record.comments.back().after == record.moves.size();
    const std::string_view closing = has_closing ? std::string_view(record.comments.back().text) : "";
    const std::string ending = lower_case(record.tag("Termination").value_or(closing));
    return std::ranges::any_of(causes, [&](const char* cause) { return ending.find(cause) != std::string::npos; });
}

class ScoredPgnDecoder final : public PositionDecoder {
public:
    explicit ScoredPgnDecoder(const DecoderInput& input) : input_(input), scanner_(*input.in) {
        scanner_.keep_comments(true);
    }

    bool next(ScoredPosition& scored) override {
        while (given_ == positions_.size()) {
            if (input_.check_stop) input_.check_stop();
            if (!scanner_.next(record_)) return false;
            const auto skip = [&](std::size_t line, const std::string& cause) {
                ++input_.left_out->games;
                if (input_.on_skipped) input_.on_skipped(line, cause);
            };
            if (replay_record<Chess>(record_, game_, {{}, skip})) take_positions();
        }
        scored = positions_[given_++];
        return true;
    }

    [[nodiscard]] std::optional<Views> views() const override { return Views{.scores = view_}; }

private:
    void take_positions() {
        positions_.clear();
        given_ = 0;
        const std::array chosen = was_forfeited(record_) ? std::array{false, false} : input_.moves.sides(record_);
        const CommentScores read =
            read_comment_scores(record_, game_, input_.views ? std::optional(input_.views->scores) : std::nullopt);
        view_ = read.view.value_or(view_);
        chess::Position position = game_.start();
        for (int ply = 0; const std::optional<std::int16_t> score : read.scores) {
            const auto move = ply < game_.plies() ? std::optional(game_.moves()[ply++]) : std::nullopt;
            if (!score) {
                input_.left_out->unscored += move ? 1 : 0;
            } else if (!chosen[position.side_to_move()]) {
                ++input_.left_out->positions;
            } else {
                positions_.push_back({position, move, *score, record_.result});
            }
            if (move) position = position.after(*move);
        }
    }

    DecoderInput input_;
    RecordScanner scanner_;
    RawRecord record_;
    GameState<Chess> game_;
    std::vector<ScoredPosition> positions_;
    std::size_t given_ = 0;
    LabelView view_ = LabelView::white;
};

class ScoredPgnEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        if (!scored.has_score) fail("PGN cannot hold a position with no score; write .vf, .bf or .txt");
        if (!last_ || !last_->leads_to(scored) || game_.plies() + 1 == RecordScanner::max_plies) {
            flush(bytes);
            game_.reset(scored.position);
        }
        comments_.push_back(score_comment(scored.score, scored.position.side_to_move()));
        if (scored.move) game_.play(*scored.move);
        last_ = scored;
        return true;
    }

    void flush(std::string& bytes) override {
        if (last_) bytes += format_record(game_, {.outcome = {last_->result}}, comments_);
        comments_.clear();
        last_.reset();
    }

private:
    GameState<Chess> game_;
    std::vector<std::string> comments_;
    std::optional<ScoredPosition> last_;
};

}  // namespace

constexpr PositionFormat pgn_format{
    .ending = "pgn",
    .name = "PGN",
    .content = Content::text,
    .has_moves = true,
    .has_plies = true,
    .has_players = true,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<ScoredPgnDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<ScoredPgnEncoder>(); }};

}  // namespace chessrl
