#pragma once

#include "flags.hpp"

// The flags of the commands that play matches. Only command_line.cpp includes this, since CLI11 is slow to compile.

namespace chessrl::cli {

inline void add_two_players(const Flags& flags, MatchArguments& arguments) {
    flags.text("first", arguments.first, "PLAYER", "The player whose result is given")->required();
    flags.text("second", arguments.second, "PLAYER", "The one that it is measured by")->required();
    flags.options("--a-option", arguments.sides[0].options, "the first player");
    flags.options("--b-option", arguments.sides[1].options, "the second player");
    flags.text("--a-name", arguments.sides[0].name, "NAME", "What the results and the games call the first player");
    flags.text("--b-name", arguments.sides[1].name, "NAME", "The same for the second");
}

inline void add_names(const Flags& flags, PlayerListArguments& players) {
    flags->add_option("--name", players.titles, "What the results and the games call the Nth player")
        ->type_name("N:NAME")
        ->allow_extra_args(false);
}

/// A flag for each of the contest's settings that has none yet. One of several numbers takes a word for each.
inline void add_match_settings(const Flags& flags, Contest contest, SettingValues& named) {
    MatchSettings described(contest);
    for (const Setting& setting : described.describe()) {
        const std::string name(setting.name);
        const std::string flag = spelled(name, Spelling::flags);
        const std::string help(setting.help);
        if (name == "chess960") continue;  // every command with a game has that flag
        if (flags->get_option_no_throw(flag) != nullptr) continue;
        if (std::holds_alternative<bool*>(setting.field)) {
            flags->add_flag_callback(flag, [&named, name] { named.emplace_back(name, "true"); }, help);
            continue;
        }
        flags.words(flag, setting.text_range.empty() ? "N" : setting.text_range, help,
                    [&named, name](const std::string& text) { named.emplace_back(name, text); });
    }
}

/// What all of them but `rate` share.
inline void add_contest(const Flags& flags, Contest contest, CommonArguments& common, MatchArguments& arguments) {
    add_match_settings(flags, contest, arguments.settings);
    flags.number("--engine-timeout", arguments.engine_timeout, 0.01, 1e6,
                 "Seconds that an outside engine may be late (default 10)");
    flags.game(common);
    flags->footer("With no limit, a move gets 5000 nodes. Players that do not search ignore limits.");
}

inline void add_match(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<MatchArguments>();
    add_two_players(flags, *arguments);
    add_contest(flags, Contest::match, common, *arguments);
    flags.text("--pgn,--pdn", arguments->records, "FILE", "Append the games to this file");
    flags.device(common);
    flags->callback([&common, arguments] { run_match(common, *arguments); });
}

inline void add_tournament(const Flags& flags, CommonArguments& common) {
    const auto players = std::make_shared<PlayerListArguments>();
    const auto arguments = std::make_shared<MatchArguments>();
    flags.players("players", "--option", *players, "The players; Elo is counted from the first");
    add_names(flags, *players);
    add_contest(flags, Contest::tournament, common, *arguments);
    flags.text("--pgn,--pdn", arguments->records, "FILE", "Append the games to this file");
    flags->callback([&common, players, arguments] { run_tournament(common, *players, *arguments); });
}

inline void add_rate(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<RateArguments>();
    MatchArguments& match = arguments->match;
    flags.players("players", "--option", arguments->players, "The players; only levels take more than one");
    add_names(flags, arguments->players);
    flags.text("--ladder", arguments->ladder, "NAME",
               "levels, for any game and strength; rungs, the default for one chess player; or engines");
    add_match_settings(flags, Contest::rate_on_levels, match.settings);
    add_match_settings(flags, Contest::rate_on_rungs, match.settings);
    flags.text(
        "--keep", arguments->keep, "FILE",
        fmt::format("For levels: the results that later ratings use again (default runs/{})", KeptGames::usual_name));
    flags.text("--pgn,--pdn", match.records, "FILE", "Append the games to this file");
    flags.text("--game", common.game, "NAME", "The game, where no model settles it (default chess)");
    flags.json(common);
    flags->footer(
        "The levels give each game one scale, on which random play has an Elo of 0. A rung is Stockfish limited to a\n"
        "UCI_Elo. The engines are Glaurung, Toga II, Ethereal, and Stockfish without and with its network.");
    flags->callback([&common, arguments] { run_rate(common, *arguments); });
}

inline void add_compare(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<CompareArguments>();
    add_two_players(flags, arguments->match);
    add_contest(flags, Contest::compare, common, arguments->match);
    flags.players("--against", "--against-option", arguments->opponents, "The opponents that both play");
    flags.number("--comparisons", arguments->comparisons, 1, 1000,
                 "How many the adjusted intervals allow for (default: the opponents)");
    flags.text("--log", arguments->match.records, "FILE", "Where the games go (default: a new file under runs/)");
    flags->callback([&common, arguments] { run_compare(common, *arguments); });
}

inline void add_tune(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<TuneArguments>();
    MatchArguments& games = arguments->games;
    flags.text("engine", games.first, "PLAYER", "The engine, as uci:COMMAND, hub:COMMAND or ugi:COMMAND")->required();
    flags->add_option("--vary", arguments->options, "An option to tune; NAME* is all that start so")
        ->type_name("NAME[=START[,LOW,HIGH[,STEP]]]")
        ->allow_extra_args(false)
        ->required();
    flags.options("--option", games.sides[0].options, "both sides that stays fixed");
    add_contest(flags, Contest::tune, common, games);
    flags.number("--rate", arguments->rate, 1e-9, 10,
                 fmt::format("The steps by which a won game moves the values at first (default {})", arguments->rate));

    TrainArguments& run = arguments->run;
    flags.text("--out", run.out, "DIR", "The run's folder (default: a new one under runs/)");
    CLI::Option* minutes = flags.number("--minutes", run.minutes, 1e-6, 1e7, "How long to tune (default 2)");
    flags.number("--steps", run.steps, 1, 1e15, "The step to stop after, counted from the run's start")
        ->excludes(minutes);
    flags->add_flag("--resume", run.resume, "Go on with the run in --out, under the same flags");
    flags->add_flag("--force", run.force, "Replace the run in --out");
    flags->callback([&common, arguments] { run_tune(common, *arguments); });
}

}  // namespace chessrl::cli
