#include <chessrl/data/detail/position_formats.hpp>

#include <sstream>

namespace chessrl {
namespace {

constexpr std::array other_text_endings{"epd", "fen", "book", "csv", "tsv", "jsonl", "ndjson", "plain"};
constexpr std::array position_formats{&text_format, &bullet_format, &viri_format, &binpack_format, &pgn_format};

/// Whether a decoder gets a few positions out of the bytes, or all that they hold.
bool decodes(const PositionFormat& format, std::string_view start) try {
    constexpr int enough = 8;
    std::istringstream in{std::string(start)};
    LeftOut left_out;
    const auto decoder = format.decoder({.in = &in, .left_out = &left_out, .views = Views()});
    int count = 0;
    for (ScoredPosition scored; count < enough && decoder->next(scored);) ++count;
    return count > 0;
} catch (const Error&) {
    return false;
}

}  // namespace

const PositionFormat& find_position_format(std::string_view name) {
    std::string wanted = lower_case(name.substr(name.starts_with('.') ? 1 : 0));
    if (wanted == "bullet" || wanted == "viri") wanted += "format";
    if (std::ranges::count(other_text_endings, wanted) > 0) return text_format;
    for (const PositionFormat* format : position_formats) {
        if (wanted == format->ending || wanted == lower_case(format->name)) return *format;
    }
    fail("unknown format {}; scored positions are txt, bf, vf, binpack or pgn", quote(name));
}

bool has_other_text_ending(const std::filesystem::path& path) {
    const std::string extension = content_extension(path);
    return !extension.empty() && std::ranges::count(other_text_endings, extension.substr(1)) > 0;
}

const PositionFormat* format_by_ending(const std::filesystem::path& path) {
    const std::string extension = content_extension(path);
    for (const PositionFormat* format : position_formats) {
        if (!extension.empty() && extension.substr(1) == format->ending) return format;
    }
    return nullptr;
}

const PositionFormat* apparent_format(std::string_view start) {
    if (start.starts_with("BINP")) return &binpack_format;
    for (const PositionFormat* format : {&text_format, &bullet_format, &viri_format}) {
        if (decodes(*format, start)) return format;
    }
    const std::string_view text = trim(start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::string_view line = trim(text.substr(0, text.find_first_of("\r\n")));
    return (line.starts_with('[') && line.ends_with("\"]")) || line.starts_with("1. ") ? &pgn_format : nullptr;
}

}  // namespace chessrl
