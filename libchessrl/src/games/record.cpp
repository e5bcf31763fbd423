#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/detail/record.hpp>

#include <array>

namespace chessrl {

std::string_view result_token(Result result) {
    constexpr std::array tokens{"*", "1-0", "0-1", "1/2-1/2"};
    return tokens.at(static_cast<std::size_t>(result));
}

void detail::expect_variant(std::optional<std::string_view> variant, std::string_view game) {
    if (variant && lower_case(*variant) != lower_case(game)) fail("the variant {} is not {}", quote(*variant), game);
}

std::string detail::format_tag(std::string_view name, std::string_view value) {
    std::string line = "[" + std::string(name) + " \"";
    for (const char c : value) {
        if (c == '"' || c == '\\') line += '\\';
        line += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
    }
    return line + "\"]\n";
}

std::string detail::format_record(const RecordHeader& header, std::string_view more_tags,
                                  std::vector<std::string> tokens, const RecordStyle& style) {
    constexpr std::array out_of_two{"*", "2-0", "0-2", "1-1"};
    const std::string_view result = style.win_counts_two
                                        ? out_of_two.at(static_cast<std::size_t>(header.outcome.result))
                                        : result_token(header.outcome.result);
    std::string text = format_tag("Event", header.event) + format_tag("Site", "?") + format_tag("Date", header.date) +
                       format_tag("Round", header.round) + format_tag(style.side_names[white], header.white) +
                       format_tag(style.side_names[black], header.black) + format_tag("Result", result);
    for (const auto& [name, value] : header.more) text += format_tag(name, value);
    text.append(more_tags).append("\n");

    if (header.outcome.reason != Outcome{}.reason) tokens.push_back("{" + std::string(header.outcome.reason) + "}");
    tokens.emplace_back(terminator_of(style.extension, header.outcome.result));
    return text + format_movetext(tokens);
}

std::string detail::format_movetext(std::span<const std::string> tokens) {
    constexpr std::size_t line_width = 79;
    std::string text;
    std::size_t column = 0;
    for (const std::string& token : tokens) {
        if (column > 0) {
            const bool fits = column + 1 + token.size() <= line_width;
            text += fits ? ' ' : '\n';
            column = fits ? column + 1 : 0;
        }
        text += token;
        column += token.size();
    }
    return text + "\n\n";
}

}  // namespace chessrl
