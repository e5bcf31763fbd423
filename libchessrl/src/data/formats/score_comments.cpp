#include "data/formats/score_comments.hpp"

#include "data/formats/written_score.hpp"

namespace chessrl {
namespace {

struct CommentScore {
    WrittenScore written;
    LabelView view;
    /// An analysis scores the position after the move, and a player's own search the one before it.
    bool is_analysis;
    /// The number of that position in its game.
    std::size_t ply = 0;
};

/// The score that follows a label such as `wv=`.
std::optional<WrittenScore> labelled_score(std::string_view comment, std::string_view label) {
    const std::size_t start = comment.find(label);
    if (start == std::string_view::npos) return std::nullopt;
    const std::string_view rest = trim(comment.substr(start + label.size()));
    return WrittenScore::parse(rest.substr(0, rest.find_first_of(",] \t\r\n")));
}

/// A match runner's score is a word such as `+0.31/12`, or else a first word such as `+0.31`.
std::optional<WrittenScore> players_score(std::string_view comment) {
    bool is_first = true;
    for (std::string_view word : split_words(comment)) {
        if (word.ends_with(',')) word.remove_suffix(1);
        const std::size_t slash = word.find('/');
        const std::string_view value = word.substr(0, slash);
        const std::string_view depth = slash == std::string_view::npos ? "" : word.substr(slash + 1);
        const bool leads = std::exchange(is_first, false);
        const std::optional<WrittenScore> score = WrittenScore::parse(value);
        if (!score) continue;

        // Prose has numbers too. Two decimals, a sign or the first place tell a score from a date or a fraction.
        const bool is_plain = score->is_mate() || (value.size() >= 4 && value[value.size() - 3] == '.');
        const bool has_sign = value[0] == '+' || value[0] == '-' || score->size == 0;
        if (is_plain && (depth.find_first_of("0123456789") == 0 || (leads && has_sign && depth.empty()))) return score;
        if (leads && score->kind == WrittenScore::Kind::whole && parse_unsigned(depth) && trim(comment) != "1/2")
            return score;
    }
    return std::nullopt;
}

std::optional<CommentScore> comment_score(std::string_view comment) {
    if (const auto score = labelled_score(comment, "[%eval")) return CommentScore{*score, LabelView::white, true};
    if (const auto score = labelled_score(comment, "wv=")) return CommentScore{*score, LabelView::white, false};
    if (const auto score = players_score(comment)) return CommentScore{*score, LabelView::mover, false};
    return std::nullopt;
}

/// One comment cannot show its units, but the comments of its kind in a game do. They count pawns if any has decimals.
/// A player's mates count plies, unless its other scores are in centipawns or some mate has no such number of plies.
WrittenScore::Units units_of(std::span<const CommentScore> found, bool is_analysis) {
    bool has_decimals = false;
    bool has_whole = false;
    bool fits_plies = !is_analysis;
    for (const CommentScore& one : found) {
        if (one.is_analysis != is_analysis) continue;
        has_decimals = has_decimals || one.written.kind == WrittenScore::Kind::decimal;
        has_whole = has_whole || one.written.kind == WrittenScore::Kind::whole;
        if (one.written.kind == WrittenScore::Kind::mate && !one.written.can_count_plies()) fits_plies = false;
    }
    return {.pawns = has_decimals, .plies = fits_plies && (has_decimals || !has_whole)};
}

}  // namespace

CommentScores read_comment_scores(const RawRecord& record, const GameState<Chess>& game,
                                  std::optional<LabelView> view) {
    std::vector<CommentScore> found;
    std::size_t words = 0;
    std::size_t plies = 0;
    for (const RawRecord::Comment& comment : record.comments) {
        for (; words < comment.after; ++words) plies += record.moves[words].is_number() ? 0 : 1;
        std::optional<CommentScore> score = comment_score(plain_typography(comment.text));
        if (!score || (plies == 0 && !score->is_analysis)) continue;
        score->ply = score->is_analysis ? plies : plies - 1;
        score->view = view.value_or(score->view);
        const Color first = game.start().side_to_move();
        score->written = score->written.for_mover(score->view, score->ply % 2 == 0 ? first : !first);
        found.push_back(*score);
    }

    const std::array units{units_of(found, false), units_of(found, true)};
    CommentScores read{std::vector<std::optional<std::int16_t>>(game.plies() + 1)};
    for (const CommentScore& one : found) {
        const WrittenScore::Units own = units[one.is_analysis ? 1 : 0];
        // Among a player's scores in pawns, a word such as `3/4` is prose.
        const bool is_prose = !one.is_analysis && own.pawns && one.written.kind == WrittenScore::Kind::whole;
        if (is_prose || (read.scores[one.ply] && !one.is_analysis)) continue;
        read.scores[one.ply] = one.written.value(own);
        read.view = one.view;
    }
    return read;
}

std::string score_comment(int score, Color mover) {
    const int sign = mover == white ? 1 : -1;
    const int size = std::abs(score);
    const int plies = ScoredPosition::mate_score - size;
    // The mover mates in an odd number of plies, and is mated in an even number.
    if (plies > 0 && size >= ScoredPosition::least_mate_score && (plies % 2 == 1) == (score > 0))
        return fmt::format("[%eval #{}]", sign * (score > 0 ? (plies + 1) / 2 : -plies / 2));
    return fmt::format("[%eval {:.2f}]", sign * score / 100.0);
}

}  // namespace chessrl
