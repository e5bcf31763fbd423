// PGN with scores in its comments, of two kinds that differ in every way:
// - Lichess's `[%eval 0.31]` is of the position after the move, from White's view, and `#3` is a mate in three moves.
// - cutechess's and fastchess's `+0.31/12` is of the position before the move, from the mover's view, and `+M5` is a
//   mate in five plies.

#include <chessrl/data/position_formats.hpp>

#include <cmath>

namespace chessrl {
namespace {

constexpr int longest_mate_plies = ScoredPosition::mate_score - ScoredPosition::least_mate_score;

int mate_in_plies(std::int64_t plies) {
    return ScoredPosition::mate_score - static_cast<int>(std::min<std::int64_t>(plies, longest_mate_plies));
}

std::optional<int> centipawns_of(std::string_view pawns) {
    const std::optional<double> value = parse_real(pawns);
    if (!value) return std::nullopt;
    return static_cast<int>(std::round(std::clamp(100 * *value, -1.0 * INT16_MAX, 1.0 * INT16_MAX)));
}

/// For `mover`, who is to move after the comment.
std::optional<int> lichess_score(std::string_view comment, Color mover) {
    constexpr std::string_view command = "[%eval";
    const std::size_t start = comment.find(command);
    if (start == std::string_view::npos) return std::nullopt;
    std::string_view value = comment.substr(start + command.size());
    value = trim(value.substr(0, value.find_first_of(",]")));  // a depth may follow a comma
    const int sign = mover == white ? 1 : -1;
    if (!value.starts_with('#')) {
        const std::optional<int> score = centipawns_of(value);
        return score ? std::optional(sign * *score) : std::nullopt;
    }
    const std::optional<std::int64_t> moves = parse_integer(value.substr(1));
    if (!moves) return std::nullopt;
    const std::int64_t own = sign * std::clamp<std::int64_t>(*moves, -longest_mate_plies, longest_mate_plies);
    return own > 0 ? mate_in_plies(2 * own - 1) : -mate_in_plies(-2 * own);
}

/// For the side that moved before the comment. The score is the first word of the form `score/depth`.
std::optional<int> match_runner_score(std::string_view comment) {
    for (const std::string_view word : split_words(comment)) {
        const std::size_t slash = word.find('/');
        if (slash == std::string_view::npos || word.find_first_of("0123456789", slash) != slash + 1) continue;
        const std::string_view value = word.substr(0, slash);
        if (const std::size_t mate = value.find('M'); mate <= 1) {
            const std::optional<std::uint64_t> plies = parse_unsigned(value.substr(mate + 1));
            if (!plies || *plies > INT16_MAX) continue;
            return (value[0] == '-' ? -1 : 1) * mate_in_plies(static_cast<std::int64_t>(*plies));
        }
        // Two decimals tell a score from a date or a fraction.
        if (value.size() >= 4 && value[value.size() - 3] == '.') return centipawns_of(value);
    }
    return std::nullopt;
}

std::string lichess_comment(const ScoredPosition& scored) {
    const int sign = scored.position.side_to_move() == white ? 1 : -1;
    const int plies = ScoredPosition::mate_score - std::abs(scored.score);
    // The mover mates in an odd number of plies, and is mated in an even number.
    if (plies > 0 && plies <= longest_mate_plies && (plies % 2 == 1) == (scored.score > 0))
        return fmt::format("[%eval #{}]", sign * (scored.score > 0 ? (plies + 1) / 2 : -plies / 2));
    return fmt::format("[%eval {:.2f}]", sign * scored.score / 100.0);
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

private:
    /// The score of each position of the game, the last one included.
    [[nodiscard]] std::vector<std::optional<int>> scores() const {
        std::vector<std::optional<int>> scores(game_.plies() + 1);
        std::size_t words = 0;
        std::size_t ply = 0;
        for (const RawRecord::Comment& comment : record_.comments) {
            for (; words < comment.after; ++words) ply += record_.moves[words].is_number() ? 0 : 1;
            const Color first = game_.start().side_to_move();
            if (const auto after_move = lichess_score(comment.text, ply % 2 == 0 ? first : !first)) {
                scores[ply] = after_move;
            } else if (ply > 0 && !scores[ply - 1]) {
                scores[ply - 1] = match_runner_score(comment.text);
            }
        }
        return scores;
    }

    void take_positions() {
        positions_.clear();
        given_ = 0;
        const std::array chosen = input_.moves.sides(record_);
        chess::Position position = game_.start();
        for (int ply = 0; const std::optional<int> score : scores()) {
            const auto move = ply < game_.plies() ? std::optional(game_.moves()[ply++]) : std::nullopt;
            if (!score) {
                input_.left_out->unscored += move ? 1 : 0;
            } else if (record_.result == Result::unfinished || !chosen[position.side_to_move()]) {
                ++input_.left_out->positions;
            } else {
                positions_.push_back({position, move, static_cast<std::int16_t>(*score), record_.result});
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
};

/// Writes Lichess's kind.
class ScoredPgnEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        if (!last_ || !last_->leads_to(scored) || game_.plies() + 1 == RecordScanner::max_plies) {
            flush(bytes);
            game_.reset(scored.position);
        }
        comments_.push_back(lichess_comment(scored));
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
