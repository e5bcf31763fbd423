#include <chessrl/backend/devices.hpp>
#include <chessrl/match/player_spec.hpp>
#include <chessrl/match/reference_engines.hpp>

#include <algorithm>

namespace chessrl {
namespace {

constexpr std::array plain_kinds{"random", "greedy", "material", "heuristic"};
constexpr std::array kinds_with_argument{"depth", "level", "uci", "engine", "stockfish"};

bool is_one_of(std::string_view word, const auto& words) { return std::ranges::find(words, word) != words.end(); }

bool names_model(std::string_view name) {
    std::error_code ignored;
    return is_built_in_model_name(name) || name.find_first_of("/.") != std::string_view::npos ||
           std::filesystem::exists(name, ignored);
}

std::string program_name(std::string_view command) {
    const std::vector<std::string> words = split_command(command);
    return words.empty() ? "uci:" : std::filesystem::path(words[0]).filename().string();
}

}  // namespace

PlayerSpec::PlayerSpec(std::string_view text, double patience_seconds) : patience_seconds_(patience_seconds) {
    const std::string_view plain = text.substr(text.starts_with(built_in_prefix) ? built_in_prefix.size() : 0);
    const std::size_t colon = plain.find(':');
    const bool prefixed = colon != std::string_view::npos;
    kind_ = plain.substr(0, colon);
    if (prefixed) argument_ = plain.substr(colon + 1);

    if (prefixed ? is_one_of(kind_, kinds_with_argument) : is_one_of(kind_, plain_kinds)) {
        refuse_ambiguous_name(text);
        name_ = kind_ == "uci" ? program_name(argument_) : std::string(plain);
        if (kind_ == "level") {
            const int elo = number_argument();
            take_model(find_playing_model(bundled_model_name));
            limit_strength(elo);
            is_bundled_ = true;
        }
    } else if (names_way_to_play(text) || names_model(text)) {
        const PlayingModel playing = find_playing_model(text);
        name_ = (names_way_to_play(text) ? playing.style.way + ":" : "") + short_name(playing.model);
        take_model(playing);
        is_bundled_ = playing.model.source.empty();
    } else {
        fail(
            "unknown player {}; give random, greedy, material, heuristic, depth:N, level:ELO, uci:COMMAND, "
            "engine:NAME, "
            "stockfish:ELO, default, latest or a model file",
            quote(text));
    }
}

PlayerSpec::PlayerSpec(Model model, std::string name, std::string_view way) : name_(std::move(name)) {
    PlayStyle style(model, way);
    take_model({std::move(model), std::move(style)});
}

void PlayerSpec::take_model(PlayingModel playing) {
    kind_ = playing.style.way;
    model_ = std::move(playing.model);
    style_ = std::move(playing.style);
}

void PlayerSpec::limit_strength(int elo) {
    if (!model_) fail("{} has no levels: only a model does", quote(name_));
    level_.emplace(elo);
}

std::optional<std::string> PlayerSpec::game() const {
    if (model_ && !is_bundled_) return model_->game;
    if (is_outside_engine()) return std::string(Chess::name);
    return std::nullopt;
}

bool PlayerSpec::has_options() const {
    return is_outside_engine() || (style_ && !PlayStyle(*style_).describe().empty());
}

void PlayerSpec::set_option(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || one_line(text) != text)
        fail("an option is NAME=VALUE on one line, not {}", quote(text));
    const std::string_view name = trim(text.substr(0, equals));
    const std::string_view value = trim(text.substr(equals + 1));
    if (!has_options()) fail("{} has no options: only outside engines and mcts: and policy: players do", quote(name_));
    if (style_) {
        find_setting(style_->describe(), name).assign(value);
    } else {
        engine_options_.emplace_back(name, value);
    }
}

int PlayerSpec::number_argument() const {
    const auto value = parse_unsigned(argument_);
    if (!value || *value > 100'000) fail("{}: must be followed by a whole number, not {}", kind_, quote(argument_));
    return static_cast<int>(*value);
}

UciPlayer PlayerSpec::outside_engine() const {
    if (!is_outside_engine()) fail("{} is not an outside engine; write uci:COMMAND", quote(name_));
    UciPlayer engine = kind_ == "uci"      ? UciPlayer{split_command(argument_)}
                       : kind_ == "engine" ? find_reference_engine(argument_).player()
                                           : UciPlayer::stockfish(number_argument());
    engine.patience_seconds = patience_seconds_;
    engine.options.insert(engine.options.end(), engine_options_.begin(), engine_options_.end());
    return engine;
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
    std::map<std::string, int> count;
    for (PlayerSpec& player : players) {
        if (const int number = ++count[player.name()]; number > 1)
            player.rename(fmt::format("{} ({})", player.name(), number));
    }
}

}  // namespace chessrl
