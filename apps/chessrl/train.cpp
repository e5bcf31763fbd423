#include <chessrl/chessrl.hpp>

#include <algorithm>
#include <iostream>

#include "arguments.hpp"
#include "progress.hpp"
#include "ratings.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

/// What docs/clusters.md predicts from.
Json costs_json(const TrainResult& result) {
    const ChunkCosts& costs = result.costs;
    return {{"chunks", costs.chunks},
            {"chunk_seconds", costs.seconds},
            {"longest_seconds", costs.longest_seconds},
            {"sum_seconds", costs.sum_seconds},
            {"checkpoint_seconds", result.checkpoint_seconds},
            {"result_bytes", costs.result_bytes},
            {"part_bytes", costs.part_bytes},
            {"sum_bytes", costs.sum_bytes}};
}

/// The path as one word for a shell, which the command line takes for no flag and no kind of player.
std::string shell_word(const std::filesystem::path& path) {
    std::string text = path.string();
    if (path.is_relative() && text != "-" && (text.starts_with('-') || text.find(':') != std::string::npos))
        text.insert(0, "./");
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("/._-+").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, plain)) return text;
    std::string quoted = "'";
    for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

std::string next_steps(const TrainResult& result, const Learner& learner, const TrainArguments& arguments) {
    std::error_code ignored;
    std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", ignored);
    if (self.filename() == "chessrl-dashboard") self.replace_filename("chessrl");
    const std::filesystem::path nearby = std::filesystem::proximate(self, ignored);
    // A program outside the current folder, such as an installed one, is named in full.
    const bool is_outside = nearby.empty() || *nearby.begin() == "..";
    const std::string program = shell_word(is_outside ? self : nearby.has_parent_path() ? nearby : "." / nearby);

    std::string text = fmt::format("Play it:        {} play {}", program, shell_word(result.model));
    if (const std::string advice = learner.advice(); !advice.empty()) {
        text = advice + "\n" + text;
    } else if (learner.last_step() != 0) {
        text += fmt::format("\nTrain it more:  {} train --resume --out {}{}{}", program, shell_word(result.location),
                            learner.finished() ? " --minutes 2" : "", arguments.data.empty() ? "" : " --data");
        for (const std::filesystem::path& path : arguments.data) text += " " + shell_word(path);
        // An engine's command and options may hold secrets, so they are not repeated.
        if (const auto& teacher = arguments.teacher.player) {
            const bool is_plain = teacher->find(':') == std::string::npos && arguments.teacher.options.empty();
            text += is_plain ? " --teacher " + shell_word(*teacher) : ", with the same --teacher";
        }
    }
    text += fmt::format("\nMeasure it:     {} rate {} --ladder {}", program, shell_word(result.model),
                        learner.info().game == Chess::name ? "engines" : "levels");
    const std::filesystem::path engine = self.parent_path() / "chessrl-uci";
    if (learner.info().game == Chess::name && std::filesystem::exists(engine, ignored)) {
        text += fmt::format("\nIn a chess GUI: {} --model {}", shell_word(engine),
                            shell_word(std::filesystem::absolute(result.model)));
    }
    return text;
}

TrainResult train_with_progress(Learner& learner, TrainOptions options, const TrainArguments& arguments) {
    ProgressLine progress;
    options.stop = &StopOnSignal::flag();
    options.on_note = [&](const std::string& note) { progress.note(note); };
    options.on_step = [&](const StepEvent& event) {
        if (progress.due() && leads(options.cluster)) progress.show(job_status(event));
    };
    if (arguments.dashboard == nullptr) return train(learner, options);
    return arguments.dashboard->train(learner, options, arguments.server, StopOnSignal::flag());
}

/// Adds the closing evaluation to the result, and returns it as text.
std::string report_evaluation(const Learner& learner, const MetricValues& values, Json& json) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!values[i]) continue;
        const std::string& name = learner.info().metrics[i].name;
        json["evaluation"][name] = *values[i];
        parts.push_back(fmt::format("{} {:.4g}", name, *values[i]));
    }
    return parts.empty() ? "" : fmt::format("The last weights: {}\n", join(parts, ", "));
}

/// Rates the model, and the one that it started from, in at most a quarter of the time that it trained. Adds the
/// results to the JSON, and returns them as text.
std::string report_rating(const PreparedRun& run, const TrainArguments& arguments, double seconds, Json& json) {
    const JobInfo& info = run.learner->info();
    // Setting the players up and ending their games take some of that quarter.
    RatingOptions options{.seconds = seconds / 4 - 0.2};
    if (options.seconds < 0.1) return "The run was too short to rate in a quarter of its time.\n";
    options.match.threads = arguments.threads;
    const auto seed = last_value(parse_setting_values(info.settings), "seed");
    Setting("seed", options.match.seed, "").assign(seed ? *seed : last_value(arguments.settings, "seed").value_or("1"));
    std::vector players{rated_player(run.learner->model(), "model")};
    // Both play in the same way, so that the gap shows only what the training changed.
    if (run.init) players.emplace_back(*run.init, "init", players[0].way());

    const std::vector<RatedPlayer> table = rate_with_progress(find_game(info.game), players, options);
    const auto& [name, limits, games, elo, low, high, rough, margin, tied, best, worst] = table[0];
    json["rating"] = rating_json(table[0], table);
    std::string text = fmt::format("Elo above random play, at {} a move: {}, from {} games.\n", limits_text(limits),
                                   elo_text(elo, low, high), games);
    if (run.init) {
        json["init_rating"] = rating_json(table[1], table);
        text += fmt::format("The model that it started from has {}, and is {}.\n",
                            elo_text(table[1].elo, table[1].elo_low, table[1].elo_high),
                            !tied.empty() ? "tied with it"
                            : best == 1   ? "weaker"
                                          : "stronger");
    }
    if (const auto bundled = Scale::bundled_elo(info.game); bundled && players[0].way() == "alphabeta") {
        text += fmt::format("The bundled model has {:.0f}.\n", *bundled);
        // The engines need not be installed, so a model is placed among them by its distance from the bundled one.
        if (info.game == Chess::name && elo && margin < 200) text += expected_against_engines(*elo - *bundled) + "\n";
    }
    return text;
}

}  // namespace

void run_train(const CommonArguments& common, const TrainArguments& arguments) {
    Backend& device = find_device(common.device);
    TrainOptions options = train_options(arguments);
    options.cluster = launched_cluster();
    if (options.cluster != nullptr) {
        if (arguments.dashboard != nullptr) fail("--dashboard cannot show a run on several ranks");
        options.cluster->expect_same("flags", fmt::format("{} {}", options.resume, options.out.empty()));
    }
    TrainingData data(arguments.data, leads(options.cluster) ? print_note : Notes(), nullptr,
                      teacher_from(arguments.teacher));
    RunRequest request{
        .settings = arguments.settings, .config = arguments.config, .data = data.if_given(), .backend = &device};
    request.init = init_model(arguments);
    const PreparedRun run = prepare_run(request, options);

    if (!device.on_host() && leads(options.cluster)) print_note(fmt::format("Training on {}.", device.description()));
    if (arguments.profile) start_profile();
    const StopOnSignal signals;
    const TrainResult result = train_with_progress(*run.learner, options, arguments);
    if (!leads(options.cluster)) return;
    if (arguments.profile) std::cerr << finish_profile();

    const Progress& done = result.progress;
    Json json{{"steps", done.steps},
              {"games", done.games},
              {"seconds", result.seconds},
              {"positions", done.positions},
              {"model", result.model.string()},
              {"interrupted", result.interrupted}};
    if (request.data != nullptr) json.update({{"samples", done.positions}, {"skipped", data.skipped()}});
    if (const std::string advice = run.learner->advice(); !advice.empty()) json["advice"] = advice;
    if (arguments.profile) json["costs"] = costs_json(result);
    std::string text = fmt::format("{} at step {} after {:.1f} s, with {} games and {} positions in all.\nModel: {}\n",
                                   result.interrupted ? "Interrupted and saved" : "Finished", done.steps,
                                   result.seconds, done.games, done.positions, one_line(result.model.string()));
    text += report_evaluation(*run.learner, result.evaluation, json);
    if (!arguments.no_rating && !result.interrupted) {
        print_note(fmt::format("Saved {}.", one_line(result.model.string())));
        text += report_rating(run, arguments, result.seconds, json);
    }
    print_result(common.json, json, text + next_steps(result, *run.learner, arguments));
}

}  // namespace chessrl::cli
