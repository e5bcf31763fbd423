#include "arguments.hpp"

namespace chessrl::cli {

PlayerSpec player_from(const PlayerArguments& arguments) {
    PlayerSpec player(arguments.player);
    for (const std::string& option : arguments.options) player.set_option(option);
    return player;
}

PlayerSpec player_from(const MatchArguments& arguments, int side) {
    PlayerSpec player(side == 0 ? arguments.first : arguments.second, arguments.engine_timeout);
    for (const std::string& option : arguments.options.at(side)) player.set_option(option);
    return player;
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

Limits limits_from(const LimitArguments& arguments, const Limits& otherwise) {
    if (!arguments.depth && !arguments.nodes && !arguments.movetime) return otherwise;
    return {.depth = arguments.depth.value_or(0),
            .nodes = arguments.nodes.value_or(0),
            .movetime = arguments.movetime.value_or(0)};
}

}  // namespace chessrl::cli
