#include <chessrl/match/analysis/detail/game_analysis.hpp>

#include "data/formats/score_comments.hpp"

namespace chessrl {
namespace {

struct VerdictText {
    std::string_view mark;
    std::string_view word;
};
constexpr std::array<VerdictText, 4> verdict_texts{
    {{"", ""}, {"?!", "Inaccuracy"}, {"?", "Mistake"}, {"??", "Blunder"}}};

bool is_glyph(const RawRecord::Remark& remark) {
    return !remark.text.starts_with('{') && !remark.text.starts_with('(');
}

/// Whether a glyph is one of the six that say how good a move is.
bool judges_move(const RawRecord::Remark& remark) {
    const std::string& text = remark.text;
    return text.find_first_not_of("!?") == std::string::npos ||
           (text.size() == 2 && text[0] == '$' && text[1] >= '1' && text[1] <= '6');
}

/// A comment without the scores that an earlier analysis has left in it. It is empty if it held nothing else.
std::string without_scores(std::string_view comment) {
    std::string kept;
    for (std::size_t at = comment.find("[%eval"); at != std::string_view::npos; at = comment.find("[%eval")) {
        const std::size_t close = comment.find(']', at);
        if (close == std::string_view::npos) break;
        kept += comment.substr(0, at);
        comment.remove_prefix(close + 1);
    }
    const bool had_scores = !kept.empty();
    kept += comment;
    return had_scores && kept.find_first_not_of("{} \t\n") == std::string::npos ? "" : kept;
}

/// Writes one game's moves and remarks as tokens.
class Annotator {
public:
    explicit Annotator(const AnalysedGame& analysed) : analysed_(analysed), left_(analysed.record.remarks) {}

    std::vector<std::string> tokens() && {
        const std::vector<RawRecord::Move>& words = analysed_.record.moves;
        // A bare number among the words is a move number, unless all the words are moves.
        const bool numbers_are_moves = words.size() + 1 == analysed_.positions.size();
        const auto next_move = [&](std::size_t word) {
            while (word < words.size() && words[word].is_number() && !numbers_are_moves) ++word;
            return word;
        };
        std::size_t word = next_move(0);
        for (const RawRecord::Remark& remark : take_remarks(word)) add_remark(remark);
        for (std::size_t ply = 0; word < words.size(); ++ply) {
            const std::string_view written = words[word].text();
            word = next_move(word + 1);
            add_move(ply, written.substr(written.find_last_not_of("!?") + 1), take_remarks(word));
        }
        return std::move(tokens_);
    }

private:
    using Remarks = std::span<const RawRecord::Remark>;

    /// Those that are left, up to this word.
    Remarks take_remarks(std::size_t word) {
        const auto count = static_cast<std::size_t>(
            std::ranges::find_if(left_, [&](const auto& remark) { return remark.after > word; }) - left_.begin());
        return std::exchange(left_, left_.subspan(count)).first(count);
    }

    void add_remark(const RawRecord::Remark& remark) {
        std::string text = remark.text.starts_with('{') ? without_scores(remark.text) : remark.text;
        if (!text.empty()) tokens_.push_back(std::move(text));
    }

    /// Black's moves have a number only with `always`.
    [[nodiscard]] std::string numbered(std::size_t ply, const std::string& move, bool always) const {
        const std::size_t plies = analysed_.game->plies_before_start() + ply;
        return plies % 2 == 0 || always ? fmt::format("{}{} {}", plies / 2 + 1, plies % 2 == 0 ? "." : "...", move)
                                        : move;
    }

    /// The user's own mark stands, and so do a verdict and a line that are there already.
    void add_move(std::size_t ply, std::string_view own_mark, Remarks remarks) {
        const AnalysedPosition& here = analysed_.positions[ply];
        const AnalysedPosition& next = analysed_.positions[ply + 1];
        const auto [mark, word] = verdict_texts.at(static_cast<std::size_t>(here.verdict));
        const auto has = [&](std::string_view text) {
            return std::ranges::any_of(remarks,
                                       [&](const auto& remark) { return remark.text.find(text) != std::string::npos; });
        };
        const bool is_marked = !own_mark.empty() || std::ranges::any_of(remarks, judges_move);
        tokens_.push_back(numbered(ply, here.move, true).append(is_marked ? own_mark : mark));
        for (const RawRecord::Remark& remark : remarks) {
            if (is_glyph(remark)) add_remark(remark);
        }
        if (std::abs(next.score) != win_score) tokens_.push_back("{" + score_comment(next.score, next.mover) + "}");
        const std::string verdict = fmt::format("{}. {} was best.", word, here.line[0]);
        const bool advises = here.verdict != MoveVerdict::sound && !has(verdict);
        if (advises) tokens_.push_back("{" + verdict + "}");
        for (const RawRecord::Remark& remark : remarks) {
            if (!is_glyph(remark)) add_remark(remark);
        }
        for (std::size_t i = 0; advises && i < here.line.size(); ++i)
            tokens_.push_back((i == 0 ? "(" : "") + numbered(ply + i, here.line[i], i == 0) +
                              (i + 1 == here.line.size() ? ")" : ""));
    }

    const AnalysedGame& analysed_;
    Remarks left_;
    std::vector<std::string> tokens_;
};

}  // namespace

std::string AnalysedGame::annotated(std::string_view record_extension, std::string_view annotator) const {
    std::string text;
    for (const auto& [name, value] : record.tags) text += detail::format_tag(name, value);
    const auto add_if_missing = [&](std::string_view name, std::string_view value) {
        if (std::ranges::none_of(record.tags,
                                 [&](const auto& tag) { return lower_case(tag.first) == lower_case(name); }))
            text += detail::format_tag(name, value);
    };
    add_if_missing("Result", result_token(record.result));
    add_if_missing("Annotator", fmt::format("chessrl {}", annotator));
    std::vector<std::string> tokens = Annotator(*this).tokens();
    tokens.emplace_back(detail::terminator_of(record_extension, record.result));
    return text + "\n" + detail::format_movetext(tokens);
}

}  // namespace chessrl
