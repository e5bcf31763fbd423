#include <chessrl/backend/detail/devices.hpp>
#include <chessrl/match/detail/player_spec.hpp>

#include <algorithm>

namespace chessrl {
namespace {

bool names_model(std::string_view name) {
    std::error_code ignored;
    return is_built_in_model_name(name) || name.find_first_of("/.") != std::string_view::npos ||
           std::filesystem::exists(name, ignored);
}

std::string program_name(std::string_view protocol, std::string_view command) {
    const std::vector<std::string> words = split_command(command);
    return words.empty() ? std::string(protocol) + ":" : std::filesystem::path(words[0]).filename().string();
}

}  // namespace

std::string player_forms() { return player_kinds_text(false) + ", level:ELO, default, latest or a model file"; }

PlayerSpec::PlayerSpec(std::string_view text, double patience_seconds) {
    request_.patience_seconds = patience_seconds;
    const std::string_view plain = text.substr(text.starts_with(built_in_prefix) ? built_in_prefix.size() : 0);
    const std::string_view head = plain.substr(0, plain.find(':'));
    const bool has_argument = head.size() < plain.size();
    const std::string_view argument = plain.substr(has_argument ? head.size() + 1 : head.size());
    const PlayerKind* kind = find_player_kind(head);
    if (kind != nullptr && kind->argument.empty() == has_argument) kind = nullptr;

    if (kind != nullptr && !kind->plays_models()) {
        refuse_ambiguous_name(text);
        kind_ = *kind;
        request_.argument = argument;
        name_ = kind->engine && kind->argument == "COMMAND" ? program_name(head, argument) : std::string(plain);
        return;
    }
    if (head == "level" && has_argument) {
        refuse_ambiguous_name(text);
        take_model(find_model(bundled_model_name), "");
        name_ = plain;
        limit_strength(detail::number_after(head, argument));
    } else if (kind != nullptr || names_model(text)) {
        const Model model = find_model(kind != nullptr ? argument : text);
        take_model(model, kind != nullptr ? head : "");
        name_ = (kind != nullptr ? way() + ":" : "") + short_name(model);
    } else {
        fail("unknown player {}; give {}", quote(text), player_forms());
    }
    is_bundled_ = request_.model && request_.model->source.empty();
}

PlayerSpec::PlayerSpec(Model model, std::string name, std::string_view way) : name_(std::move(name)) {
    take_model(std::move(model), way);
}

void PlayerSpec::take_model(Model model, std::string_view way) {
    const PlayStyle& style = request_.style.emplace(model, way);
    const PlayerKind* kind = find_player_kind(style.way);
    if (kind == nullptr || !kind->plays_models())
        fail("this program cannot play by {}; it knows {}", quote(style.way), player_kinds_text(true));
    kind_ = *kind;
    request_.model = std::move(model);
}

void PlayerSpec::limit_strength(int elo) {
    if (!model()) fail("{} has no levels: only a model does", quote(name_));
    level_.emplace(elo);
}

std::optional<std::string> PlayerSpec::game() const {
    if (request_.model && !is_bundled_) return request_.model->game;
    if (is_outside_engine() && way() != "hub" && way() != "ugi") return std::string(Chess::name);
    return std::nullopt;
}

void PlayerSpec::require_scores(std::string_view wanted) const {
    if (!gives_scores()) fail("{} gives no scores; use a model, material or uci:COMMAND", way());
    if (const auto bound = game(); bound && *bound != wanted)
        fail("the positions are of {}, and {} plays {}", wanted, quote(name()), *bound);
}

bool PlayerSpec::has_options() const {
    return kind_.takes_options || (request_.style && !PlayStyle(*request_.style).describe().empty());
}

void PlayerSpec::set_option(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || one_line(text) != text)
        fail("an option is NAME=VALUE on one line, not {}", quote(text));
    const std::string_view name = trim(text.substr(0, equals));
    const std::string_view value = trim(text.substr(equals + 1));
    if (!has_options()) fail("{} has no options: only outside engines and mcts: and policy: players do", quote(name_));
    if (request_.style && !kind_.takes_options) {
        find_setting(request_.style->describe(), name).assign(value);
    } else {
        request_.options.emplace_back(name, value);
    }
}

UciPlayer PlayerSpec::outside_engine() const {
    if (!is_outside_engine())
        fail("{} is not an outside engine; write uci:COMMAND, hub:COMMAND or ugi:COMMAND", quote(name_));
    return detail::requested_engine(kind_, request_);
}

#define CHESSRL_DEFINE(G) template Player<G> PlayerSpec::player<G>() const;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

void use_device(std::string_view name, std::initializer_list<PlayerSpec*> players) {
    Backend& backend = find_device(name);
    if (!backend.on_host() && std::ranges::none_of(players, &PlayerSpec::has_batches))
        fail("only mcts: players run on a GPU");
    for (PlayerSpec* player : players) player->use(backend);
}

void number_namesakes(std::span<PlayerSpec> players) {
    constexpr int most_folders = 4;
    for (int folders = 0; folders < most_folders; ++folders) {
        const std::vector<PlayerSpec> before(players.begin(), players.end());
        for (PlayerSpec& player : players) {
            const auto is_other_model = [&](const PlayerSpec& other) {
                return other.name() == player.name() && other.model() &&
                       other.model()->source != player.model()->source;
            };
            if (!player.model() || std::ranges::none_of(before, is_other_model)) continue;
            const std::string shown = short_name(*player.model(), folders);
            if (!player.name().ends_with(shown)) continue;  // the user has named it
            player.rename(player.name().substr(0, player.name().size() - shown.size()) +
                          short_name(*player.model(), folders + 1));
        }
    }
    std::map<std::string, int> count;
    for (PlayerSpec& player : players) {
        if (const int number = ++count[player.name()]; number > 1)
            player.rename(fmt::format("{} ({})", player.name(), number));
    }
}

}  // namespace chessrl
