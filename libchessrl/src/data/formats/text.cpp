// A line for each position: `FEN | score | result`, with the score in centipawns and both from White's view.

#include <chessrl/core/csv.hpp>
#include <chessrl/data/position_formats.hpp>

#include <cmath>

namespace chessrl {
namespace {

Result read_text_result(std::string_view written) {
    std::string text(written);
    std::erase_if(text, [](char c) { return c == '[' || c == ']' || c == ';'; });
    std::ranges::replace(text, ',', '.');
    const std::optional<double> points = parse_real(text);
    if (points == 1 || text == "1-0") return Result::white_wins;
    if (points == 0 || text == "0-1") return Result::black_wins;
    if (points == 0.5 || text == "1/2" || text == "1/2-1/2") return Result::draw;
    fail("the result {} is not 1, 0.5 or 0, from White's view", quote(written));
}

int read_text_score(std::string_view text) {
    const std::optional<double> score = parse_real(text);
    // A point before three digits may as well separate thousands.
    const bool grouped = text.size() > 4 && text[text.size() - 4] == '.';
    if (!score || *score != std::floor(*score) || grouped)
        fail("the score {} is not a whole number of centipawns", quote(text));
    if (std::abs(*score) <= INT16_MAX) return static_cast<int>(*score);
    return *score > 0 ? ScoredPosition::mate_score : -ScoredPosition::mate_score;  // as some scripts write a mate
}

/// A spreadsheet may have put the line in quotes, or its own separators in place of the bars.
std::vector<std::string> text_fields(std::string_view line) {
    std::vector<std::string> fields;
    if (line.find('|') == std::string_view::npos) {
        CsvRecord row;
        CsvReader(line).next(row);
        fields = std::move(row.fields);
    } else {
        for (const std::string_view field : split(line, '|')) fields.emplace_back(field);
    }
    for (std::string& field : fields) {
        std::erase(field, '"');
        field = std::string(trim(field));
    }
    while (fields.size() > 3 && fields.back().empty()) fields.pop_back();
    return fields;
}

class TextDecoder final : public PositionDecoder {
public:
    explicit TextDecoder(const DecoderInput& input) : lines_(*input.in, 1 << 16) {}

    bool next(ScoredPosition& scored) override {
        while (lines_.next(line_)) {
            const std::string plain = plain_typography(line_);
            const std::string_view text = trim(plain);
            if (text.find_first_not_of("|,;\t \"\x1a") == std::string_view::npos || text.starts_with('#') ||
                text.starts_with("sep="))
                continue;
            try {
                if (read_line(text_fields(text), scored)) return true;
            } catch (const Error& error) {
                fail("line {}: {}", lines_.number(), error.what());
            }
        }
        return false;
    }

private:
    /// False for a header.
    static bool read_line(const std::vector<std::string>& fields, ScoredPosition& scored) {
        if (fields.size() != 3) fail("it is not of the form FEN | score | result");
        if (lower_case(fields[0]) == "fen") {
            const std::string second = lower_case(fields[1]);
            if (second == "result" || second == "wdl") fail("the score must come before the result");
            return false;
        }
        const chess::Position position = chess::parse_fen(fields[0], false, chess::Chess960Rights::accept);
        const int score = read_text_score(fields[1]);
        scored = {position, std::nullopt, static_cast<std::int16_t>(position.side_to_move() == white ? score : -score),
                  read_text_result(fields[2])};
        return true;
    }

    LineReader lines_;
    std::string line_;
};

class TextEncoder final : public PositionEncoder {
public:
    bool add(const ScoredPosition& scored, std::string& bytes) override {
        constexpr std::array points{"0.0", "0.5", "1.0"};
        const int score = scored.position.side_to_move() == white ? scored.score : -scored.score;
        fmt::format_to(std::back_inserter(bytes), "{} | {} | {}\n", chess::to_fen(scored.position),
                       std::clamp(score, -INT16_MAX, +INT16_MAX), points[reward(scored.result, white) + 1]);
        return true;
    }
};

}  // namespace

constexpr PositionFormat text_format{
    .ending = "txt",
    .name = "text",
    .content = Content::text,
    .has_moves = false,
    .has_plies = true,
    .has_players = false,
    .decoder = [](const DecoderInput& input) -> std::unique_ptr<PositionDecoder> {
        return std::make_unique<TextDecoder>(input);
    },
    .encoder = []() -> std::unique_ptr<PositionEncoder> { return std::make_unique<TextEncoder>(); }};

}  // namespace chessrl
