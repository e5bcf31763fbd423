#pragma once

#include "arguments.hpp"
#include "data_commands.hpp"
#include "flags.hpp"

// The flags of the commands in `data_commands.hpp`. Only command_line.cpp includes this, since CLI11 is slow to
// compile.

namespace chessrl::cli {

inline void add_position_format(const Flags& flags, const PositionFormat*& format, const char* help) {
    flags.value("--format", "NAME", fmt::format("txt, bf, vf, binpack or pgn: {}", help),
                [&format](const std::string& name) { format = &find_position_format(name); });
}

/// A flag for each setting, which stores its value in the field.
inline void add_described(const Flags& flags, const SettingList& settings) {
    for (const Setting& setting : settings) {
        const std::string flag = spelled(setting.name, Spelling::flags);
        const std::string help(setting.help);
        if (bool* const* is_on = std::get_if<bool*>(&setting.field)) {
            flags->add_flag(flag, **is_on, help);
            continue;
        }
        const char* usual_form = std::holds_alternative<std::string*>(setting.field) ? "NAME" : "N";
        flags.words(flag, setting.text_range.empty() ? usual_form : setting.text_range, help,
                    [setting, flag](const std::string& text) {
                        Setting as_flag = setting;
                        as_flag.name = flag;
                        as_flag.assign(text);
                    });
    }
}

/// The player of `datagen` and of `data --rescore`.
struct ScorerArguments {
    std::string player;
    std::vector<std::string> options{};
    double engine_timeout = 10;

    std::array<CLI::Option*, 2> add_flags(const Flags& flags) {
        return {flags.options("--option", options, "the player"),
                flags.number("--engine-timeout", engine_timeout, 0.01, 1e6,
                             "Seconds that an outside engine may be late (default 10)")};
    }
    [[nodiscard]] PlayerSpec spec() const { return players_from({{player}, options}, engine_timeout)[0]; }
};

inline void add_rescoring(const Flags& flags, ScorerArguments& scorer, RescoreOptions& options) {
    CLI::Option* rescore = flags.text("--rescore", scorer.player, "PLAYER", "Give the positions this player's scores");
    CLI::Option* nodes =
        flags.number("--nodes", options.nodes, 1, 1e9, "Nodes that it searches for each (default: its static score)");
    CLI::Option* depth = flags.number("--depth", options.depth, 1, 100, "Or plies")->excludes(nodes);
    CLI::Option* movetime =
        flags.number("--movetime", options.movetime, 1, 1e9, "Or milliseconds, for an outside engine")
            ->excludes(nodes)
            ->excludes(depth);
    CLI::Option* resume = flags->add_flag("--resume", options.resume, "Go on with scoring that was stopped");
    const auto [option, timeout] = scorer.add_flags(flags);
    for (CLI::Option* flag : {nodes, depth, movetime, resume, option, timeout, flags.threads(options.threads)})
        flag->needs(rescore);
}

inline void add_data(const Flags& flags, CommonArguments& common) {
    using Order = ConversionOptions::Order;
    const auto options = std::make_shared<ConversionOptions>();
    flags.files("files", options->inputs, "")
        ->description(
            "Scored positions: text, .bf, .vf, .binpack or .pgn, plain or compressed, folders, or - for standard input")
        ->required();
    CLI::Option* out = flags.text("--out", options->out, "FILE",
                                  "Write them here, in the format of its ending; add .zst or .gz to compress");
    add_position_format(flags, options->format, "of the files whose endings name none, or else of the inputs");
    flags.value("--view", "NAME", "Whose view text or PGN has: white, mover, mover-scores or mover-results",
                [options](const std::string& name) { options->reading.views = Views::parse(name); });
    CLI::Option* shuffle = flags->add_flag_callback(
        "--shuffle", [options] { options->order = Order::shuffled; }, "Put the positions in random order");
    flags
        ->add_flag_callback(
            "--interleave", [options] { options->order = Order::interleaved; },
            "Mix the files at random, and keep their games whole")
        ->excludes(shuffle);
    flags.seed(options->seed);
    flags->add_flag("--unique", options->unique, "Keep only the first of each position");
    const auto megabytes = std::make_shared<std::optional<std::size_t>>();
    flags.number("--memory", *megabytes, 1, 1 << 17,
                 "Megabytes for --shuffle and --unique (default 256); the rest goes beside --out");
    flags.number("--limit", options->limit, 1, 1e15, "Keep only the first N, after any shuffling");

    PositionFilter& filter = options->reading.filter;
    flags->add_flag("--skip-checks", filter.skip_checks, "Leave out positions in check");
    flags->add_flag(
        "--skip-captures", filter.skip_captures,
        "Leave out positions whose move is a capture or a promotion, or with no move, where one wins material");
    flags.number("--min-ply", filter.min_ply, 0, 1e6, "Leave out positions before this ply");
    flags.number("--max-score", filter.max_score, 1, 32767,
                 "Leave out positions whose score is further from zero than this");
    flags.move_filter(options->reading.moves);
    flags->add_flag("--force", options->force, "Replace the file at --out")->needs(out);
    const auto scorer = std::make_shared<ScorerArguments>();
    const auto rescoring = std::make_shared<RescoreOptions>();
    add_rescoring(flags, *scorer, *rescoring);
    flags.file_game(common);
    flags->callback([&common, options, megabytes, scorer, rescoring] {
        if (*megabytes && options->order != Order::shuffled && !options->unique)
            fail("--memory requires --shuffle or --unique");
        if (*megabytes) options->memory_bytes = **megabytes << 20;
        const auto player = scorer->player.empty() ? std::nullopt : std::optional(scorer->spec());
        options->reading.game = chosen_game(common, {player ? &*player : nullptr, player ? 1U : 0U}).about().name;
        player ? run_rescore(common, *player, *options, *rescoring) : run_data(common, *options);
    });
}

inline void add_datagen(const Flags& flags, CommonArguments& common) {
    struct Arguments {
        ScorerArguments scorer{"default"};
        DatagenOptions options;
    };
    const auto arguments = std::make_shared<Arguments>();
    DatagenOptions& options = arguments->options;
    DatagenSettings& settings = options.settings;
    flags.text("player", arguments->scorer.player, "PLAYER", "The player, on both sides (default: the bundled model)");
    arguments->scorer.add_flags(flags);
    flags.text("--out", options.out, "FILE", "A .txt, .bf, .vf, .binpack or .pgn file; add .zst or .gz to compress")
        ->required();
    add_position_format(flags, options.format, "if the ending of --out names none");
    flags.number("--positions", options.positions, 1, 1e15, "Stop after the game that reaches this many")->required();
    add_described(flags, settings.describe());
    flags->get_option("--nodes")->excludes("--depth")->excludes("--movetime");
    flags.number("--random-plies", settings.random_plies, 0, 100,
                 "Start after this many random plies or one more (default 8, or 0 with a book)");
    flags.text("--openings", settings.openings, "FILE", "Start positions: EPD, FEN or PGN");
    flags.value("--seed", "N", "The source of all randomness (default: a new one, which is printed)",
                [&settings](const std::string& text) { Setting("--seed", settings.seed.emplace(), "").assign(text); });
    flags.threads(options.threads);
    flags->add_flag("--resume", options.resume, "Go on with the file, or extend it to more positions");
    flags->add_flag("--force", options.force, "Start again in a file that datagen wrote");
    flags.file_game(common);
    flags->callback([&common, arguments] {
        const PlayerSpec player = arguments->scorer.spec();
        arguments->options.game = chosen_game(common, {&player, 1}).about().name;
        run_datagen(common, player, arguments->options);
    });
}

inline void add_export(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<ExportArguments>();
    flags.text("model", arguments->model, "MODEL", "A model file, a run folder, default or latest")->required();
    flags.text("--out", arguments->out, "FILE", "Where it goes")->required();
    add_described(flags, arguments->settings.describe());
    flags->get_option("--format")->required();
    flags->add_flag("--force", arguments->force, "Replace the file at --out");
    flags.json(common);
    flags->callback([&common, arguments] { run_export(common, *arguments); });
}

inline void add_import(const Flags& flags, CommonArguments& common) {
    const auto arguments = std::make_shared<ImportArguments>();
    NnueDesign& design = arguments->design;
    flags.text("file", arguments->file, "FILE", "A quantised.bin")->required();
    flags.text("--format", arguments->format, "NAME", "bullet")->required();
    flags.text("--out", arguments->out, "MODEL", "The model file to write")->required();
    flags.number("--hidden", design.hidden, 1, NnueDesign::max_hidden,
                 "Its hidden units (default: from the file's size)");
    flags.value("--king-buckets", "LIST",
                "The bucket of each of the king's 64 squares, or of 32 if the board is mirrored",
                [&design](const std::string& text) { design.king_buckets = KingBuckets::parse(text); });
    flags->add_flag("--mirror", arguments->mirror, "The board is mirrored while the king is on files e to h");
    flags.value("--activation", "NAME", "Of the first layer: screlu (default), crelu or pairwise",
                [&design](const std::string& name) { design.activation = parse_activation(name); });
    flags.value("--layers", "LIST", "The widths of its later layers, such as 16,32",
                [&design](const std::string& text) {
                    Setting("--layers", design.layers, 1, NnueDesign::max_layer_width, "").assign(text);
                });
    flags.value("--layer-activation", "NAME", "Of those: crelu (default) or screlu",
                [&design](const std::string& name) { design.layer_activation = parse_activation(name); });
    add_described(
        flags,
        {bucket_order_setting(
            arguments->bucket_order,
            "outer if the weights of each output bucket lie together, or inner (default: as the weights suggest)")});
    flags.number("--output-buckets", design.output_buckets, 1, max_output_buckets,
                 "By the count of pieces (default 1)");
    flags.number("--qa", design.qa, 1, 16384, "The scale of the first layer (default 255)");
    flags.number("--qb", design.qb, 1, 16384, "The scale of the output's weights (default 64)");
    flags.number("--scale", design.scale, 1, 16384, "The score of an output of 1 (default 400)");
    flags->add_flag("--force", arguments->force, "Replace the model at --out");
    flags.json(common);
    flags->callback([&common, arguments] { run_import(common, *arguments); });
}

}  // namespace chessrl::cli
