#pragma once

#include "data_commands.hpp"
#include "flags.hpp"

// The flags of the commands in `data_commands.hpp`. Only command_line.cpp includes this, since CLI11 is slow to
// compile.

namespace chessrl::cli {

inline void add_position_format(const Flags& flags, const PositionFormat*& format, const char* help) {
    flags.value("--format", "NAME", fmt::format("txt, bf, vf, binpack or pgn: {}", help),
                [&format](const std::string& name) { format = &find_position_format(name); });
}

inline void add_data(const Flags& flags, CommonArguments& common) {
    using Order = ConversionOptions::Order;
    const auto options = std::make_shared<ConversionOptions>();
    flags.files("files", options->inputs, "")
        ->description(
            "Scored positions: .txt, .bf, .vf, .binpack or .pgn, plain or compressed, folders, or - for standard input")
        ->required();
    CLI::Option* out = flags.text("--out", options->out, "FILE",
                                  "Write them here, in the format of its ending; add .zst or .gz to compress");
    add_position_format(flags, options->format, "of the files whose endings name none, or else of the inputs");
    CLI::Option* shuffle = flags->add_flag_callback(
        "--shuffle", [options] { options->order = Order::shuffled; }, "Put the positions in random order");
    flags
        ->add_flag_callback(
            "--interleave", [options] { options->order = Order::interleaved; },
            "Mix the files at random, and keep their games whole")
        ->excludes(shuffle);
    flags.seed(options->seed);
    const auto megabytes = std::make_shared<std::size_t>(options->memory_bytes >> 20);
    flags
        .number("--memory", *megabytes, 1, 1 << 17, "Megabytes for shuffling (default 256); the rest goes beside --out")
        ->needs(shuffle);
    flags.number("--limit", options->limit, 1, 1e15, "Keep only the first N, after any shuffling");

    PositionFilter& filter = options->reading.filter;
    flags->add_flag("--skip-checks", filter.skip_checks, "Leave out positions in check");
    flags->add_flag("--skip-captures", filter.skip_captures,
                    "Leave out positions whose move is a capture or a promotion");
    flags.number("--min-ply", filter.min_ply, 0, 1e6, "Leave out positions before this ply");
    flags.number("--max-score", filter.max_score, 1, 32767,
                 "Leave out positions whose score is further from zero than this");
    flags.move_filter(options->reading.moves);
    flags->add_flag("--force", options->force, "Replace the file at --out")->needs(out);
    flags.json(common);
    flags->callback([&common, options, megabytes] {
        options->memory_bytes = *megabytes << 20;
        run_data(common, *options);
    });
}

inline void add_datagen(const Flags& flags, CommonArguments& common) {
    struct Arguments {
        std::string player = "default";
        double engine_timeout = 10;
        DatagenOptions options;
    };
    const auto arguments = std::make_shared<Arguments>();
    DatagenOptions& options = arguments->options;
    DatagenSettings& settings = options.settings;
    flags.text("player", arguments->player, "PLAYER", "The player, on both sides (default: the bundled model)");
    flags.text("--out", options.out, "FILE", "A .txt, .bf, .vf, .binpack or .pgn file; add .zst or .gz to compress")
        ->required();
    add_position_format(flags, options.format, "if the ending of --out names none");
    flags.number("--positions", options.positions, 1, 1e15, "Stop after the game that reaches this many")->required();
    flags.number("--nodes", settings.nodes, 1, 1e9, "Nodes a move, as a soft limit (default 5000)");
    flags.number("--random-plies", settings.random_plies, 0, 100,
                 "Start after this many random plies or one more (default 8, or 0 with a book)");
    flags.text("--openings", settings.openings, "FILE", "Start positions: EPD, FEN or PGN");
    flags.number("--max-opening-score", settings.max_opening_score, 0, 32000,
                 "Pass over starts that score beyond this (default 1000; 0 keeps all)");
    flags->add_flag("--chess960", settings.chess960, "Play Chess960");
    flags->add_flag("--all-positions", settings.all_positions, "Keep checks, captures and mates in .txt and .bf too");
    flags.value("--seed", "N", "The source of all randomness (default: a new one, which is printed)",
                [&settings](const std::string& text) { Setting("--seed", settings.seed.emplace(), "").assign(text); });
    flags.threads(options.threads);
    flags.number("--engine-timeout", arguments->engine_timeout, 0.01, 1e6,
                 "Seconds that an outside engine may be late (default 10)");
    flags->add_flag("--resume", options.resume, "Go on with the file, or extend it to more positions");
    flags->add_flag("--force", options.force, "Start again in a file that datagen wrote");
    flags.json(common);
    flags->callback([&common, arguments] {
        run_datagen(common, PlayerSpec(arguments->player, arguments->engine_timeout), arguments->options);
    });
}

}  // namespace chessrl::cli
