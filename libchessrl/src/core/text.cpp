#include <fmt/format.h>

#include <chessrl/core/detail/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace chessrl {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(white_space); start != std::string_view::npos;) {
        const std::size_t stop = text.find_first_of(white_space, start);
        words.push_back(text.substr(start, stop - start));
        start = text.find_first_not_of(white_space, stop);
    }
    return words;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t stop = text.find(separator); stop != std::string_view::npos; stop = text.find(separator)) {
        pieces.push_back(text.substr(0, stop));
        text.remove_prefix(stop + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        if (&part != parts.data()) joined += separator;
        joined += part;
    }
    return joined;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string plain_typography(std::string_view text) {
    using Replacement = std::pair<std::string_view, std::string_view>;
    static constexpr std::array<Replacement, 8> replacements{{{"\u00A0", " "},
                                                              {"\u2011", "-"},
                                                              {"\u2013", "-"},
                                                              {"\u2014", "-"},
                                                              {"\u2212", "-"},
                                                              {"\u2026", "..."},
                                                              {"\u00BD", "1/2"},
                                                              {"\u00D7", "x"}}};
    // Nearly all text is ASCII, and the part before its first other byte is copied at once.
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    std::string plain(text.begin(), std::ranges::find_if_not(text, is_ascii));
    text.remove_prefix(plain.size());
    while (!text.empty()) {
        Replacement step{text.substr(0, 1), text.substr(0, 1)};
        if (static_cast<unsigned char>(text[0]) >= 0x80) {
            for (const Replacement& replacement : replacements) {
                if (text.starts_with(replacement.first)) step = replacement;
            }
        }
        plain += step.second;
        text.remove_prefix(step.first.size());
    }
    return plain;
}

std::string one_line(std::string_view text) {
    std::string line;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        line += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    }
    return line;
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 200;
    return fmt::format("'{}{}'", one_line(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_number<std::int64_t>(text); }

std::optional<std::uint64_t> parse_unsigned(std::string_view text) { return parse_number<std::uint64_t>(text); }

std::optional<double> parse_real(std::string_view text) {
    const auto value = parse_number<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace chessrl
