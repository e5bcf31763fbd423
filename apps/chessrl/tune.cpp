#include "arguments.hpp"
#include "output.hpp"
#include "progress.hpp"
#include "signals.hpp"

namespace chessrl::cli {

void run_tune(const CommonArguments& common, const TuneArguments& arguments) {
    const PlayerSpec player = player_from(arguments.games, 0);
    const UciPlayer engine = player.outside_engine();
    const TuneSettings settings{arguments.options, match_options(Contest::tune, common, arguments.games),
                                arguments.rate, std::string(chosen_game(common, {&player, 1}).about().name)};
    JobOptions options = train_options(arguments.run);
    options.threads = settings.games.threads;
    options.cluster = launched_cluster();
    options.stop = &StopOnSignal::flag();

    const StopOnSignal signals;
    const TuneResult result = [&] {
        ProgressLine progress;
        options.on_note = [&](const std::string& note) { progress.note(note); };
        options.on_step = [&, warned = false](const StepEvent& event) mutable {
            if (!leads(options.cluster)) return;
            if (event.report.metrics.back() > 0.0 && !std::exchange(warned, true))
                progress.note("warning: a game was lost by a fault or on time; metrics.csv counts those");
            if (progress.due()) progress.show(job_status(event));
        };
        return tune(engine, settings, options);
    }();
    if (!leads(options.cluster)) return;

    const std::filesystem::path plot = result.location / run_files::curves;
    Json json{{"steps", result.progress.steps},
              {"games", result.progress.games},
              {"seconds", result.seconds},
              {"interrupted", result.interrupted},
              {"plot", plot.string()}};
    std::string text =
        fmt::format("{} at step {}, with {} games in all.", result.interrupted ? "Interrupted and saved" : "Finished",
                    result.progress.steps, result.progress.games);
    for (std::size_t i = 0; const TunedOption& option : result.options) {
        const double value = result.values[i++];
        json["values"][option.name] = value;
        text += fmt::format("\n{}={}, from {}", one_line(option.name), option.text(value), option.text(option.start));
    }
    print_result(common.json, json, fmt::format("{}\nPlot: {}", text, one_line(plot.string())));
}

}  // namespace chessrl::cli
