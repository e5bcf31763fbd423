#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace chessrl {

std::string_view trim(std::string_view text);

/// The runs of characters between white space.
std::vector<std::string_view> split_words(std::string_view text);

/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// ASCII only.
std::string lower_case(std::string_view text);

/// Replaces what word processors and web pages put into notation (no-break spaces, dashes, ellipses) with ASCII.
std::string plain_typography(std::string_view text);

/// The text with control characters made visible, so that it stays on one line.
std::string one_line(std::string_view text);

/// A user's text for a message: in quotes, on one line, and cut if it is long.
std::string quote(std::string_view text);

/// The whole text as a decimal number, whatever the locale.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// Refuses infinities and NaN.
std::optional<double> parse_real(std::string_view text);

}  // namespace chessrl
