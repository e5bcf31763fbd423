#include <chessrl/backend/devices.hpp>
#include <chessrl/core/files.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/train.hpp>

#include <cmath>
#include <csignal>
#include <iostream>

#include "match.hpp"

namespace chessrl::cli {
namespace {

std::atomic<bool> stop_requested = false;

void set_stop_handler(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // `nohup` ignores hang-ups on purpose.
        if (std::signal(signal, handler) == SIG_IGN && signal == SIGHUP) std::signal(signal, SIG_IGN);
    }
}

/// A resumed run's own settings, then the config file's, then the flags.
SettingValues gather_settings(const TrainArguments& arguments, const TrainOptions& options) {
    SettingValues given;
    if (arguments.config) {
        const std::string json = read_file(*arguments.config, max_config_bytes);
        given = in_context("config " + quote(*arguments.config), [&] { return parse_setting_values(json); });
    }
    given.insert(given.end(), arguments.settings.begin(), arguments.settings.end());
    if (!options.resume) return given;
    return resumed_settings(from_leader(options.cluster, [&] { return stored_config(options.out).value_or("{}"); }),
                            given);
}

/// What docs/clusters.md predicts from.
JsonObject costs_json(const TrainResult& result) {
    const ChunkCosts& costs = result.costs;
    JsonObject json;
    json.add("chunks", costs.chunks).add("chunk_seconds", costs.seconds).add("longest_seconds", costs.longest_seconds);
    json.add("sum_seconds", costs.sum_seconds).add("checkpoint_seconds", result.checkpoint_seconds);
    return json.add("result_bytes", costs.result_bytes)
        .add("part_bytes", costs.part_bytes)
        .add("sum_bytes", costs.sum_bytes);
}

std::string status(const StepEvent& event) {
    const Learner& learner = event.learner;
    const auto left = std::llround(event.seconds_left);
    std::string first_metric;
    if (!event.report.metrics.empty()) {
        const auto value = event.report.metrics[0];
        first_metric =
            fmt::format("{} {} | ", learner.info().metrics[0].name, value ? fmt::format("{:.4f}", *value) : "-");
    }
    const auto tenths =
        static_cast<std::size_t>(std::lround(10 * event.seconds / (event.seconds + event.seconds_left)));
    return fmt::format("[{:<10}] step {} | {} games | {:.0f} positions/s | {}{}:{:02} left", std::string(tenths, '#'),
                       learner.progress().steps, learner.progress().games,
                       static_cast<double>(event.positions) / event.seconds, first_metric, left / 60, left % 60);
}

/// The path as one word for a shell.
std::string shell_word(const std::filesystem::path& path) {
    std::string text = path.string();
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("/._-+").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, plain)) return text;
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

std::string next_steps(const TrainResult& result, const Learner& learner, const Paths& data) {
    std::error_code ignored;
    const std::filesystem::path programs = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
    const std::string program = shell_word(std::filesystem::proximate(programs / "chessrl", ignored));
    std::string text = fmt::format("Play it:        {} play {}", program, shell_word(result.model));
    if (!learner.finished()) {
        text += fmt::format("\nTrain it more:  {} train --resume --out {}{}", program, shell_word(result.folder),
                            data.empty() ? "" : " --data");
        for (const std::filesystem::path& path : data) text += " " + shell_word(path);
    }
    if (learner.info().game == Chess::name) {
        text += fmt::format("\nIn a chess GUI: {} --model {}", shell_word(programs / "chessrl-uci"),
                            shell_word(std::filesystem::absolute(result.model)));
    }
    return text;
}

TrainResult train_with_progress(Learner& learner, TrainOptions options, const TrainArguments& arguments) {
    ProgressLine progress;
    options.stop = &stop_requested;
    options.on_step = [&](const StepEvent& event) {
        if (progress.due() && leads(options.cluster)) progress.show(status(event));
    };
    set_stop_handler([](int) { stop_requested = true; });
    std::signal(SIGPIPE, SIG_IGN);  // a reader of the progress that goes away must not end the run
    TrainResult result = arguments.dashboard ? arguments.watched(learner, options, arguments.server, stop_requested)
                                             : train(learner, options);
    if (!stop_requested) set_stop_handler(SIG_DFL);
    return result;
}

}  // namespace

void run_train(const CommonArguments& common, const TrainArguments& arguments) {
    if (arguments.dashboard && !arguments.watched) throw NeedsDashboard{};
    Backend& device = find_device(common.device);
    TrainOptions options{arguments.out,     arguments.minutes, arguments.steps,
                         arguments.threads, arguments.resume,  arguments.force};
    options.checkpoint_seconds = arguments.checkpoint_seconds;
    options.cluster = launched_cluster();
    if (options.cluster != nullptr) {
        if (arguments.dashboard) fail("--dashboard cannot show a run on several ranks");
        options.cluster->expect_same("flags", fmt::format("{} {}", options.resume, options.out.empty()));
    }
    if (options.resume && options.out.empty()) {
        options.out = from_leader(options.cluster, [] {
            const auto newest = newest_run(run_files::config);
            if (!newest) fail("there is no run under runs/ to resume; name its folder with --out");
            return newest->string();
        });
    }
    const std::optional<Model> init = arguments.init ? std::optional(find_model(*arguments.init)) : std::nullopt;
    const SettingValues settings = gather_settings(arguments, options);
    std::optional<RecordFiles> data;
    if (!arguments.data.empty()) data.emplace(arguments.data, leads(options.cluster) ? print_note : Notes());
    const auto learner = make_learner(settings, init ? &*init : nullptr, data ? &*data : nullptr, device);

    if (arguments.profile) start_profile();
    const TrainResult result = train_with_progress(*learner, options, arguments);
    if (!leads(options.cluster)) return;
    if (arguments.profile) std::cerr << finish_profile();

    const Progress& done = result.progress;
    JsonObject json;
    json.add("steps", done.steps)
        .add("games", done.games)
        .add("seconds", result.seconds)
        .add("positions", done.positions);
    json.add("model", result.model.string()).add("interrupted", result.interrupted);
    if (arguments.profile) json.add("costs", costs_json(result));
    std::string text = fmt::format("{} at step {} after {:.1f} s, with {} games and {} positions in all.\nModel: {}\n",
                                   result.interrupted ? "Interrupted and saved" : "Finished", done.steps,
                                   result.seconds, done.games, done.positions, one_line(result.model.string()));
    if (!arguments.no_rating && !stop_requested && !result.interrupted) {
        const std::string& opponent = find_learner(learner->info().name).opponent;
        std::cerr << fmt::format("Saved {}. Playing it against {}.\n", one_line(result.model.string()), opponent);
        MatchArguments rating;
        rating.threads = arguments.threads;
        for (const auto& [name, value] : settings) {
            if (name == "seed") rating.seed = parse_unsigned(value).value_or(rating.seed);
        }
        const MatchResult score =
            play_match({learner->info().game}, PlayerSpec(learner->model(), "model"), PlayerSpec(opponent), rating);
        json.add("rating", to_json(score).add("opponent", opponent));
        text += fmt::format("Against {}: {}\n", opponent, score);
    }
    print_result(common.json, json, text + next_steps(result, *learner, arguments.data));
}

}  // namespace chessrl::cli
