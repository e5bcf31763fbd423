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

inline void add_own_limits(const Flags& flags, const std::string& prefix, const char* whose, SideArguments& side) {
    const auto help = [&](const char* flag) { return fmt::format("As {}, for {} alone", flag, whose); };
    CLI::Option* nodes = flags.number(prefix + "nodes", side.limits.nodes, 1, 1e15, help("--nodes"));
    CLI::Option* time =
        flags.number(prefix + "movetime", side.limits.movetime, 1, 1e9, help("--movetime"))->excludes(nodes);
    flags.number(prefix + "depth", side.limits.depth, 1, 100, help("--depth"));
    flags.text(prefix + "tc", side.time_control, "TC", help("--tc"))->excludes(nodes)->excludes(time);
}

/// What all of them but `rate` share. Returns the flags of the limits.
inline std::array<CLI::Option*, 3> add_contest(const Flags& flags, CommonArguments& common, MatchArguments& arguments) {
    flags.number("--pairs", arguments.pairs, 1, 1e7,
                 fmt::format("Starts, each played with both colours (default {})", arguments.pairs));
    flags.number("--engine-timeout", arguments.engine_timeout, 0.01, 1e6,
                 "Seconds that an outside engine may be late (default 10)");
    flags.seed(arguments.seed);
    flags.threads(arguments.threads);
    flags.game(common);
    flags->footer("With no limit, a move gets 5000 nodes. Players that do not search ignore limits.");
    return flags.limits(arguments.limits);
}

/// What `match`, `tournament` and `tune` share.
inline void add_game_terms(const Flags& flags, CommonArguments& common, MatchArguments& arguments) {
    const auto limits = add_contest(flags, common, arguments);
    flags
        .text("--tc", arguments.time_control, "TC",
              "A clock: [MOVES/]SECONDS[+INCREMENT], as in 10+0.1, 40/10 or 1:30+1")
        ->excludes(limits[0])
        ->excludes(limits[1]);
    flags.number("--time-margin", arguments.time_margin, 0, 1e9,
                 "Milliseconds by which a move may overrun the clock (default 0)");
    flags.text("--openings", arguments.openings, "FILE",
               "Start positions: EPD, FEN, PGN or PDN (default: random, balanced ones)");
    Adjudication& rules = arguments.adjudication;
    flags.numbers("--adjudicate-win", {&rules.win_score, &rules.win_moves}, "SCORE MOVES",
                  "A side wins once both have scored it that far ahead for that many moves");
    flags.numbers("--adjudicate-draw", {&rules.draw_score, &rules.draw_moves, &rules.draw_from_move},
                  "SCORE MOVES FROM",
                  "From move FROM on, a game is drawn once both have scored it within SCORE for that many moves");
}

/// What `match` and `tournament` share.
inline void add_match_rules(const Flags& flags, CommonArguments& common, MatchArguments& arguments) {
    add_game_terms(flags, common, arguments);
    flags->add_flag("--random-starts", arguments.random_starts,
                    "Start after 8, 16, ... 56 random plies, as compare does");
    flags.text("--pgn,--pdn", arguments.records, "FILE", "Append the games to this file");
}

inline void add_match(const Flags& flags, CommonArguments& common) {
    constexpr int most_sprt_pairs = 20000;
    const auto arguments = std::make_shared<MatchArguments>();
    add_two_players(flags, *arguments);
    add_match_rules(flags, common, *arguments);
    add_own_limits(flags, "--a-", "the first player", arguments->sides[0]);
    add_own_limits(flags, "--b-", "the second player", arguments->sides[1]);
    flags.device(common);
    CLI::Option* sprt = flags
                            ->add_option("--sprt", arguments->sprt,
                                         "Stop once a sequential test can tell these two Elo differences apart")
                            ->type_name("ELO")
                            ->expected(2);
    flags
        .value("--sprt-scale", "NAME", "The Elo of those bounds: logistic (default), or normalised as in fastchess",
               [arguments](const std::string& name) { arguments->sprt_scale = Sprt::parse_scale(name); })
        ->needs(sprt);
    flags->callback([&common, arguments, flags] {
        if (!arguments->sprt.empty() && flags->count("--pairs") == 0) arguments->pairs = most_sprt_pairs;
        run_match(common, *arguments);
    });
}

inline void add_tournament(const Flags& flags, CommonArguments& common) {
    const auto players = std::make_shared<PlayerListArguments>();
    const auto arguments = std::make_shared<MatchArguments>();
    flags.players("players", "--option", *players, "The players; Elo is counted from the first");
    add_match_rules(flags, common, *arguments);
    flags->callback([&common, players, arguments] { run_tournament(common, *players, *arguments); });
}

inline void add_rate(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<RateArguments>();
    MatchArguments& match = arguments->match;
    flags.text("player", match.first, "PLAYER", "The player")->required();
    flags.options("--option", match.sides[0].options, "the player");
    flags.text("--ladder", arguments->ladder, "NAME", "rungs (default), for weak players, or engines");
    flags.number("--pairs", arguments->pairs, 1, 1e7,
                 "Starts, each played with both colours (default 100, or 25 for each engine)");
    flags.number("--movetime", match.limits.movetime, 1, 1e9,
                 "For rungs: milliseconds a move, for both sides (default 50)");
    flags.text("--tc", match.time_control, "TC", "For engines: the clock (default 2+0.02)");
    flags.text("--openings", match.openings, "FILE", "Start positions, as for match");
    flags.text("--pgn", match.records, "FILE", "Append the games to this file");
    flags.seed(match.seed);
    flags.threads(match.threads);
    flags.json(common);
    flags->footer(
        "A rung is Stockfish limited to a UCI_Elo. It is not a rating. The engines are Glaurung, Toga II,\n"
        "Ethereal, and Stockfish without and with its network, all at their full strength.");
    flags->callback([&common, arguments] { run_rate(common, *arguments); });
}

inline void add_compare(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<CompareArguments>();
    arguments->match.pairs = 128;
    add_two_players(flags, arguments->match);
    add_contest(flags, common, arguments->match);
    flags.players("--against", "--against-option", arguments->opponents, "The opponents that both play");
    flags.number("--comparisons", arguments->comparisons, 1, 1000,
                 "How many the adjusted intervals allow for (default: the opponents)");
    flags.text("--log", arguments->match.records, "FILE", "Where the games go (default: a new file under runs/)");
    flags->callback([&common, arguments] { run_compare(common, *arguments); });
}

inline void add_tune(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<TuneArguments>();
    MatchArguments& games = arguments->games;
    games.pairs = TuneSettings{}.games.pairs;
    flags.text("engine", games.first, "PLAYER", "The engine, as uci:COMMAND")->required();
    flags->add_option("--vary", arguments->options, "An option to tune; NAME* is all that start so")
        ->type_name("NAME[=START[,LOW,HIGH[,STEP]]]")
        ->allow_extra_args(false)
        ->required();
    flags.options("--option", games.sides[0].options, "both sides that stays fixed");
    add_game_terms(flags, common, games);
    flags->get_option("--pairs")->description(fmt::format("Pairs of games in a step (default {})", games.pairs));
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
