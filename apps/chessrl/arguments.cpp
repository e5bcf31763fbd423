#include "arguments.hpp"

namespace chessrl::cli {

PlayerSpec player_from(const PlayerArguments& arguments, bool meets_person) {
    PlayerSpec player(arguments.player);
    if (meets_person) player.vary_games();
    for (const std::string& option : arguments.options) player.set_option(option);
    if (arguments.elo) player.limit_strength(*arguments.elo);
    return player;
}

PlayerSpec player_from(const MatchArguments& arguments, int side) {
    PlayerSpec player(side == 0 ? arguments.first : arguments.second, arguments.engine_timeout);
    const SideArguments& own = arguments.sides.at(side);
    if (own.name) player.rename(*own.name);
    for (const std::string& option : own.options) player.set_option(option);
    return player;
}

std::vector<PlayerSpec> players_from(const PlayerListArguments& arguments, double engine_timeout) {
    std::vector<PlayerSpec> players;
    players.reserve(arguments.names.size());
    for (const std::string& name : arguments.names) players.emplace_back(name, engine_timeout);
    // The player that N:TEXT is for, if the text has that form. It is then cut to what follows the colon.
    const auto addressed = [&](std::string_view& text) -> PlayerSpec* {
        const std::size_t colon = text.find(':');
        const auto number = colon == std::string_view::npos ? std::nullopt : parse_unsigned(text.substr(0, colon));
        if (!number) return nullptr;
        if (*number < 1 || *number > players.size())
            fail("{} must be for a player from 1 to {}", quote(text), players.size());
        text.remove_prefix(colon + 1);
        return &players[*number - 1];
    };
    for (std::string_view title : arguments.titles) {
        PlayerSpec* player = addressed(title);
        if (player == nullptr || trim(title).empty()) fail("--name takes N:NAME, as in 2:wide, not {}", quote(title));
        player->rename(std::string(trim(title)));
    }
    const bool any_has_options = std::ranges::any_of(players, &PlayerSpec::has_options);
    for (std::string_view option : arguments.options) {
        if (PlayerSpec* player = addressed(option)) {
            player->set_option(option);
            continue;
        }
        // If none has options, the first refuses it.
        for (PlayerSpec& player : players) {
            if (player.has_options() || !any_has_options) player.set_option(option);
        }
    }
    return players;
}

const GameEntry& chosen_game(const CommonArguments& common, std::span<const PlayerSpec> players) {
    std::optional<std::string> name = common.game;
    for (const PlayerSpec& player : players) {
        if (!name) name = player.game();
    }
    const GameEntry& rules = find_game(name.value_or(std::string(Chess::name)));
    if (common.chess960 && !rules.about().has_shuffled_starts) fail("chess960 does not apply to {}", *name);
    for (const PlayerSpec& player : players) rules.check_player(player);
    return rules;
}

AnyGame game_from(const GameEntry& rules, const CommonArguments& common, const PositionArguments& arguments) {
    return rules.start(arguments.fen, common.chess960, join(arguments.moves, " "));
}

std::optional<PlayerSpec> teacher_from(const TeacherArguments& arguments) {
    if (!arguments.player) return std::nullopt;
    return players_from({{*arguments.player}, arguments.options}, MatchArguments().engine_timeout)[0];
}

std::optional<Model> init_model(const TrainArguments& arguments) {
    if (!arguments.init) return std::nullopt;
    return find_model(*arguments.init, last_value(arguments.settings, "game").value_or(std::string(Chess::name)));
}

TrainOptions train_options(const TrainArguments& arguments) {
    return {.out = arguments.out,
            .minutes = arguments.minutes,
            .steps = arguments.steps,
            .threads = arguments.threads,
            .resume = arguments.resume,
            .force = arguments.force,
            .checkpoint_seconds = arguments.checkpoint_seconds,
            .snapshot_every = arguments.snapshot_every};
}

ContestOptions match_options(Contest contest, const CommonArguments& common, const MatchArguments& arguments) {
    SettingValues named = arguments.settings;
    if (common.chess960) named.emplace_back("chess960", "true");
    ContestOptions options = match_options(contest, named, Spelling::flags);
    options.annotate = true;
    return options;
}

Limits limits_from(const LimitArguments& arguments, const Limits& otherwise) {
    if (!arguments.depth && !arguments.nodes && !arguments.movetime) return otherwise;
    return {.depth = arguments.depth.value_or(0),
            .nodes = arguments.nodes.value_or(0),
            .movetime = arguments.movetime.value_or(0)};
}

}  // namespace chessrl::cli
