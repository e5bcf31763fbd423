#include <chessrl/core/detail/text.hpp>
#include <chessrl/match/detail/uci_identity.hpp>

#include <algorithm>
#include <array>

namespace chessrl {
namespace {

/// The words from after `first` up to the next of the `keywords`, with single spaces between them.
std::string uci_field(std::span<const std::string_view> words, std::string_view first,
                      std::span<const std::string_view> keywords = {}) {
    const auto start = std::ranges::find(words, first);
    if (start == words.end()) return "";
    const auto end = std::find_first_of(start + 1, words.end(), keywords.begin(), keywords.end());
    return join(std::vector<std::string>(start + 1, end), " ");
}

}  // namespace

void UciIdentity::read(std::string_view line) {
    constexpr std::array<std::string_view, 5> keywords{"type", "default", "min", "max", "var"};
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() < 3 || words[1] != "name") return;
    if (words[0] == "id") name = one_line(uci_field(words, "name"));
    if (words[0] != "option" || options.size() == max_options) return;

    // A name may hold the other keywords.
    const std::span rest(std::ranges::find(words, "type"), words.end());
    options.push_back({uci_field(words, "name", std::span(keywords).first(1)), uci_field(rest, "type", keywords),
                       uci_field(rest, "default", keywords), parse_real(uci_field(rest, "min", keywords)),
                       parse_real(uci_field(rest, "max", keywords))});
}

const UciIdentity::Option* UciIdentity::find(std::string_view option) const {
    const auto found =
        std::ranges::find(options, lower_case(option), [](const Option& one) { return lower_case(one.name); });
    return found != options.end() ? &*found : nullptr;
}

}  // namespace chessrl
