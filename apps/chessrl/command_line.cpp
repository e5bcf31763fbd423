// Which command has which flags.

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/catalog.hpp>

#include <iostream>
#include <set>

#include "data_flags.hpp"
#include "flags.hpp"
#include "match_flags.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

/// The settings of the learner with this name, or else a line for each learner.
std::string learners_help(std::string_view name) {
    std::string list = "The learners. Name one before --help to see its settings.\n";
    for (const LearnerEntry& learner : learner_catalog()) {
        list += fmt::format("  {:<28}{}\n", learner.name, learner.summary);
        if (learner.name != name) continue;
        std::string help = fmt::format("{}: {}. Presets: {}.\n", name, learner.summary, join(learner.presets, ", "));
        for (const SettingSummary& setting : learner.settings) {
            help += fmt::format("  {:<28}{} (default {})\n", spelled(setting.name, Spelling::flags), setting.help,
                                setting.default_value);
        }
        return help;
    }
    return list;
}

/// Offers every learner's settings as flags. The chosen learner refuses those that are not its own.
void add_settings(const Flags& flags, SettingValues& values) {
    std::set<std::string> added;
    for (const LearnerEntry& learner : learner_catalog()) {
        for (const SettingSummary& setting : learner.settings) {
            const std::string flag = spelled(setting.name, Spelling::flags);
            if (!added.insert(flag).second) continue;
            const std::string names =
                setting.name.find('_') == std::string::npos ? flag : fmt::format("{},--{}", flag, setting.name);
            CLI::Option* option = flags.value(names, "", "", [&values, name = setting.name](const std::string& text) {
                values.emplace_back(name, text);
            });
            if (setting.default_value == "true" || setting.default_value == "false")
                option->expected(0)->default_str("true");
            option->group("")->take_last();
        }
    }
    flags->footer([learner = flags->get_option("learner")] {
        return learners_help(learner->count() > 0 ? lower_case(trim(learner->results()[0])) : "");
    });
}

const Dashboard* required(const Dashboard* dashboard) {
    if (dashboard == nullptr)
        fail("this program has no dashboard, nor chessrl-dashboard beside it; ./run dashboard builds that");
    return dashboard;
}

void add_dashboard(const Flags& flags, ServerArguments& arguments, const Dashboard& dashboard) {
    flags.address(arguments);
    flags.text("--runs", arguments.runs, "DIR", "The folder of runs (default runs)");
    flags.text("--data", arguments.data, "DIR", "The folder of files that runs may learn from (default data)");
    flags->callback([&] { dashboard.serve(arguments); });
}

void add_teacher(const Flags& flags, TeacherArguments& arguments, const char* help) {
    CLI::Option* player = flags.text("--teacher", arguments.player, "PLAYER", help);
    flags.options("--teacher-option", arguments.options, "that teacher")->needs(player);
}

/// What `train` and `sweep` share.
void add_training(const Flags& flags, CommonArguments& common, TrainArguments& arguments) {
    const auto setting = [&](const char* flag, const char* name, const char* help) {
        flags.value(flag, "NAME", help,
                    [&arguments, name](const std::string& text) { arguments.settings.emplace_back(name, text); });
    };
    setting("learner", "learner", "The learner (default td)");
    setting("--game", "game", "The game (default chess)");
    setting("--preset", "preset", "The settings to start from");
    flags.text("--config", arguments.config, "FILE",
               "Settings as JSON, such as a run's config.json; flags override it");
    flags
        ->add_option_function<std::vector<std::string>>(
            "--change",
            [&arguments](const std::vector<std::string>& changes) {
                for (const std::string& change : changes) arguments.settings.emplace_back("change", change);
            },
            "Give a live setting a new value once STEP steps are done")
        ->type_name("STEP:NAME=VALUE");
    flags.text("--out", arguments.out, "DIR", "The run's folder (default: a new one under runs/)");
    CLI::Option* minutes =
        flags.number("--minutes", arguments.minutes, 1e-6, 1e7, "How long to train (default 2, or all of --epochs)");
    flags.number("--steps", arguments.steps, 0, 1e15, "The step to stop after, counted from the run's start")
        ->excludes(minutes);
    flags.threads(arguments.threads);
    flags.number("--checkpoint-seconds", arguments.checkpoint_seconds, 0, 1e9,
                 "The least time between checkpoints (default 20)");
    flags.number("--snapshot-every", arguments.snapshot_every, 1, 1e15,
                 "Keep the model of every Nth step in snapshots/");
    flags.text("--init", arguments.init, "MODEL", "Start from this model's weights");
    flags.files("--data", arguments.data, "")
        ->description("The games that supervised learns from, or the scored positions for nnue: files, folders or -");
    add_teacher(flags, arguments.teacher, "The player whose scores nnue learns, in place of --data");
    flags.device(common);
    flags->add_flag("--resume", arguments.resume, "Go on with the run in --out, or with the newest under runs/");
    flags->add_flag("--force", arguments.force, "Replace the run in --out");
    flags.json(common);
    // These flags are so many that adding them would take most of every other command's start.
    flags->preparse_callback([flags, &arguments](std::size_t) { add_settings(flags, arguments.settings); });
}

void add_sweep(const Flags& flags, CommonArguments& common, SweepArguments& arguments) {
    flags->add_option("--vary", arguments.varied, "A setting, preset or learner, and the values to try")
        ->type_name("NAME=A,B")
        ->allow_extra_args(false);
    flags.number("--seeds", arguments.seeds, 1, 1000, "Runs of each combination, from --seed on (default 3)");
    flags.number("--points", arguments.points, 1, 40,
                 "The models of each run that are rated, for its curve (default 5)");
    CLI::Option* against =
        flags.text("--against", arguments.opponent, "PLAYER", "An opponent that each run's last model plays too");
    flags.options("--against-option", arguments.opponent_options, "that opponent")->needs(against);
    flags.number("--pairs", arguments.pairs, 1, 1e7, "Pairs of games for each model (default 50)");
    CLI::Option* nodes = flags.number("--match-nodes", arguments.limits.nodes, 1, 1e15,
                                      "Nodes a move in those games (default: as in rate and in match)");
    flags.number("--match-movetime", arguments.limits.movetime, 1, 1e9, "Or milliseconds a move, for equal time")
        ->excludes(nodes);
    add_training(flags, common, arguments.training);
    flags->callback([&] { run_sweep(common, arguments); });
}

void add_train(const Flags& flags, CommonArguments& common, TrainArguments& arguments, const Dashboard* dashboard) {
    add_training(flags, common, arguments);
    flags->add_flag("--no-rating", arguments.no_rating, "Skip the rating at the end");
    flags->add_flag("--profile", arguments.profile, "Print where the time went");
    CLI::Option* watched = flags->add_flag_callback(
        "--dashboard", [&arguments, dashboard] { arguments.dashboard = required(dashboard); },
        "Show the run in a browser");
    for (CLI::Option* option : flags.address(arguments.server)) option->needs(watched);
    flags->callback([&] { run_train(common, arguments); });
}

void add_verify(const Flags& flags, CommonArguments& common, VerifyArguments& arguments) {
    flags.text("model", arguments.model, "MODEL", "A model file, a run folder, default or latest")->required();
    flags.text("--init", arguments.init, "MODEL", "The model that its run started from");
    flags.files("--data", arguments.data, "The games that it learned from");
    add_teacher(flags, arguments.teacher, "The teacher that it learned from");
    flags.threads(arguments.threads);
    flags.json(common);
    flags->footer("The exit status is 1 if the two differ.");
    flags->callback([&] { run_verify(common, arguments); });
}

void add_score(const Flags& flags, CommonArguments& common, ScoreArguments& arguments) {
    flags.text("scored", arguments.player, "PLAYER", "The player")->required();
    CLI::Option* games = flags.files("--games", arguments.games, "Games whose moves it should match");
    flags.text("--puzzles", arguments.puzzles, "FILE", "Lichess puzzle CSV, or EPD with bm, am or dm")->excludes(games);
    flags.options("--option", arguments.options, "the player");
    flags.move_filter(arguments.filter);
    flags.device(common);
    flags.number("--limit", arguments.count, 1, 1e15, "Stop after this many games or puzzles");
    flags.limits(arguments.limits);
    flags.seed(arguments.seed);
    flags.threads(arguments.threads);
    flags.game(common);
    flags->footer("With no limit, a move gets 5000 nodes. Players that do not search ignore limits.");
    flags->callback([&] { run_score(common, arguments); });
}

void add_analyse(const Flags& flags, CommonArguments& common, AnalyseArguments& arguments) {
    flags.text("games", arguments.games, "FILE", "PGN or PDN, plain or compressed, a folder, or - for standard input")
        ->required();
    flags.text("player", arguments.player, "PLAYER", "The player that judges the moves (default: the bundled model)");
    flags.text("--out", arguments.out, "FILE", "Where the games go; add .zst or .gz to compress")->required();
    flags.options("--option", arguments.options, "the player");
    flags.limits(arguments.limits);
    flags.threads(arguments.threads);
    flags->add_flag("--force", arguments.force, "Replace the file at --out");
    flags.file_game(common);
    flags->footer(fmt::format("With no limit, a position gets {} nodes.", AnalysisOptions().limits.nodes));
    flags->callback([&] { run_analyse(common, arguments); });
}

bool is_true_or_false_setting(std::string_view flag) {
    return std::ranges::any_of(learner_catalog(), [&](const LearnerEntry& learner) {
        return std::ranges::any_of(learner.settings, [&](const SettingSummary& setting) {
            return setting.kind == "flag" &&
                   (flag == spelled(setting.name, Spelling::flags) || flag == "--" + setting.name);
        });
    });
}

/// The arguments, last first, as CLI11 takes them. A setting that is true or false needs no value, so CLI11 would not
/// take the word after it as one. This joins the two, as in `--relations=false`.
std::vector<std::string> reversed_arguments(int argc, char** argv) {
    std::vector<std::string> words;
    for (int i = 1; i < argc; ++i) {
        const std::string word = argv[i];
        if ((word == "true" || word == "false") && !words.empty() && is_true_or_false_setting(words.back())) {
            words.back() += "=" + word;
        } else {
            words.push_back(word);
        }
    }
    std::ranges::reverse(words);
    return words;
}

/// Runs the callbacks. Gives an exit status if only help or the version was asked for.
std::optional<int> parse(CLI::App& app, int argc, char** argv) {
    try {
        active_simd();  // refuses a bad CHESSRL_SIMD before any work starts
        app.parse(reversed_arguments(argc, argv));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fail("{} (see --help)", error.what());
    }
    return std::nullopt;
}

int run(int argc, char** argv, const Dashboard* dashboard) {
    CLI::App app("Train, measure and play board-game players.", "chessrl");
    app.set_version_flag("--version", CHESSRL_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "A PLAYER is " + player_forms() +
        ".\nA run's folder stands for its model. A model may follow a way to play it: " + player_kinds_text(true) +
        ".\n"
        "Where a run has a built-in player's name, ./NAME is the run and builtin:NAME is the player.");
    CommonArguments common;

    TrainArguments training;
    add_train({app, "train", "Train a model"}, common, training, dashboard);
    ServerArguments server;
    if (dashboard != nullptr)
        add_dashboard({app, "dashboard", "Start, watch, compare and play runs in a browser"}, server, *dashboard);
    add_match({app, "match", "Play two players against each other"}, common);

    SweepArguments sweep;
    add_sweep({app, "sweep", "Train combinations of settings with several seeds, and measure them"}, common, sweep);
    add_tournament({app, "tournament", "Have each player meet each other, and give their Elo"}, common);
    add_rate({app, "rate", "Put players on one scale of Elo, or measure one against known engines"}, common);
    add_tune({app, "tune", "Tune an engine's numeric options by SPSA"}, common);
    VerifyArguments verification;
    add_verify({app, "verify", "Train again from a model's recipe, and compare the bytes"}, common, verification);
    add_compare({app, "compare", "Measure two players against the same opponents"}, common);

    ScoreArguments score;
    add_score({app, "score", "Measure a player on recorded games or puzzles"}, common, score);
    AnalyseArguments analyse;
    add_analyse({app, "analyse", "Score the moves of recorded games, and mark the mistakes"}, common, analyse);

    add_datagen({app, "datagen", "Write scored positions from a player's games against itself"}, common);
    add_data({app, "data", "Count, describe, filter, shuffle, relabel and convert scored positions"}, common);

    add_export({app, "export", "Write a network for another engine"}, common);
    add_import({app, "import", "Make a model from another trainer's network"}, common);

    std::string log;
    const Flags replay(app, "replay", "Replay a comparison's log, and work out its results again");
    replay.text("log", log, "FILE", "The log")->required();
    replay.file_game(common);
    replay->callback([&] { run_replay(common, log); });

    Paths files;
    bool summary = false;
    const Flags games(app, "games", "Read and replay PGN or PDN files");
    games.files("files", files, "The games")->required();
    games->add_flag("--summary", summary, "Print only the counts");
    games.file_game(common);
    games->callback([&] { run_games(common, files, summary); });

    PlayerArguments player;
    const Flags eval(app, "eval", "Give a player's value and best moves for a position");
    eval.player(common, player);
    eval.device(common);
    int lines = 1;
    eval.number("--lines", lines, 1, 256, "Rank this many moves (default 1)");
    eval->callback([&] { run_eval(common, player, lines); });

    std::optional<std::string> color;
    const Flags play(app, "play", "Play against a player in the terminal");
    play.player(common, player);
    play.device(common);
    play.text("--color", color, "COLOR", "Your side, such as white or black (default: the one that moves first)");
    play->callback([&] { run_play(common, player, color); });

    EngineArguments served;
    const Flags engine(app, "engine", "Play for a GUI, a server or a match runner, on standard input and output");
    engine.text("model", served.model, "MODEL", "A model, perhaps after a way to play it (default: the bundled one)");
    engine.text("--protocol", served.protocol, "NAME",
                "uci, hub or ugi (default: uci for chess, hub for draughts, and else ugi)");
    engine.text("--game", served.game, "NAME", "The game, if it is to be played by its bundled model");
    engine->callback([&] { run_engine(served); });

    PositionArguments start;
    int depth = 0;
    const Flags perft(app, "perft", "Count the move sequences of a length");
    perft.number("--depth", depth, 0, 64, "Plies")->required();
    perft.position(start);
    perft.game(common);
    perft->callback([&] { run_perft(common, start, depth); });

    const Flags position(app, "position", "Show a position, its outcome and its legal moves");
    position.position(start);
    position.game(common);
    position->callback([&] { run_position(common, start); });

    ConformanceOptions checks;
    const Flags conformance(app, "conformance", "Check that the functions of a game agree with each other");
    conformance.number("--games", checks.games, 1, 1e6, "Random games to check (default 20)");
    conformance.seed(checks.seed);
    conformance.game(common);
    conformance->footer("The exit status is 1 if a check fails.");
    conformance->callback([&] { run_conformance(common, checks); });

    std::string model;
    const Flags inspect(app, "inspect", "Describe a model");
    inspect.text("model", model, "MODEL", "A model file, a run folder, default or latest")->required();
    inspect.json(common);
    inspect->callback([&] { run_inspect(common, model); });

    Flags(app, "settings", "Print every learner's settings")->callback([] { std::cout << settings_reference(); });

    if (const auto status = parse(app, argc, argv)) return *status;
    if (app.get_subcommands().empty()) fail("give a command, such as train, match or play (see --help)");
    return 0;
}

}  // namespace

}  // namespace chessrl::cli

int chessrl::run_command_line(int argc, char** argv, const Dashboard* dashboard) {
    cli::prepare_process();
    try {
        const int status = cli::run(argc, argv, dashboard);
        if (!std::cout.flush()) fail("cannot write to standard output");
        return status;
    } catch (const Error& error) {
        std::cerr << "chessrl: " << one_line(error.what()) << '\n';
        return 2;
    } catch (const std::bad_alloc&) {
        std::cerr << "chessrl: out of memory\n";
    } catch (const std::exception& error) {
        std::cerr << "chessrl: " << error.what() << '\n';
    }
    return 1;
}
