#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/match/detail/player_identity.hpp>
#include <chessrl/match/detail/player_spec.hpp>

#include <sstream>

#include "match/process.hpp"

namespace chessrl {
namespace {

constexpr const char* player_key = "state.player";

/// The hash of the file that the text names, or else of the text. `label` is the flag or the option that it belongs to.
std::string hash_of_argument(std::string_view label, const std::string& text) {
    // An engine writes to its log, so the bytes of that file would never be the same twice.
    const std::string name = lower_case(std::string(label) + ' ' + std::filesystem::path(text).extension().string());
    std::error_code ignored;
    if (name.find("log") != std::string::npos || !std::filesystem::is_regular_file(text, ignored)) return sha256(text);
    return sha256_of_file(text);
}

}  // namespace

std::string identity_of(const UciPlayer& engine) {
    std::string parts;
    std::string_view flag;
    for (const std::string& word : engine.command) {
        parts += hash_of_argument(flag, parts.empty() ? find_program(word).value_or(word) : word);
        flag = word.starts_with('-') ? std::string_view(word) : "";
    }
    // Neither the order of the options nor the case of their names matters, and a later value replaces an earlier one.
    std::map<std::string, std::string> options;
    for (const auto* list : {&engine.options_if_offered, &engine.options}) {
        for (const auto& [name, value] : *list) options[lower_case(name)] = hash_of_argument(name, value);
    }
    for (const auto& [name, hash] : options) parts += fmt::format("\n{}={}", name, hash);
    return sha256(parts);
}

std::string PlayerSpec::identity() const {
    if (is_outside_engine()) return identity_of(outside_engine());
    std::ostringstream parts;
    parts << way() << ' ' << request_.argument;
    for (const auto& [name, value] : request_.options) parts << fmt::format(" {}={}", name, value);
    if (level_) parts << fmt::format(" {} {}", level_->nodes, level_->oversight);
    if (request_.style) parts << to_json(PlayStyle(*request_.style).describe());
    if (request_.model) request_.model->to_file().write_as_read(parts);
    return sha256(parts.view());
}

TensorFile with_player(TensorFile state, const std::string& identity) {
    state.metadata[player_key] = identity;
    return state;
}

void check_same_player(const TensorFile& state, const std::string& identity) {
    if (state.metadata.contains(player_key) && state.text(player_key) != identity)
        fail("it was made by another player: the program, its arguments, its options or a file that they name differ");
}

}  // namespace chessrl
