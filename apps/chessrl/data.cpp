#include "data_commands.hpp"
#include "output.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

double ratio_of(std::uint64_t part, std::uint64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

double mean_absolute_score(const PositionSummary& summary) {
    return ratio_of(summary.score_sum, summary.positions - summary.only_result - summary.mates);
}

Json summary_json(const PositionSummary& summary) {
    Json json{{"positions", summary.positions},
              {"skipped", summary.left_out.positions},
              {"repeats", summary.repeats},
              {"unscored", summary.left_out.unscored},
              {"skipped_games", summary.left_out.games},
              {"games", summary.games},
              {"wins", summary.results[2]},
              {"draws", summary.results[1]},
              {"losses", summary.results[0]},
              {"only_score", summary.only_score},
              {"only_result", summary.only_result},
              {"in_check", summary.in_check},
              {"with_move", summary.with_move},
              {"captures", summary.captures},
              {"mates", summary.mates},
              {"mean_absolute_score", mean_absolute_score(summary)},
              {"mean_pieces", ratio_of(summary.piece_sum, summary.positions)},
              {"agreement", nullptr}};
    if (summary.decided > 0) json["agreement"] = ratio_of(summary.foreseen, summary.decided);
    return json;
}

std::string summary_text(const PositionSummary& summary) {
    const auto percent = [&](std::uint64_t part) { return 100 * ratio_of(part, summary.positions); };
    const LeftOut& left_out = summary.left_out;
    std::string text = fmt::format("{} positions", summary.positions);
    // After a shuffle every position stands alone, and the count of games says nothing.
    if (summary.games > 0 && 2 * summary.games <= summary.positions) text += fmt::format(" in {} games", summary.games);
    text += fmt::format(", {} skipped", left_out.positions);
    if (summary.repeats > 0) text += fmt::format(" ({} as repeats)", summary.repeats);
    if (left_out.unscored > 0) text += fmt::format(", {} with no score", left_out.unscored);
    if (left_out.games > 0) text += fmt::format(", {} bad games", left_out.games);
    if (summary.positions == 0) return text;

    if (summary.only_score > 0) text += fmt::format("\n{} have a score and no result", summary.only_score);
    if (summary.only_result > 0) text += fmt::format("\n{} have a result and no score", summary.only_result);
    if (const std::uint64_t with_result = summary.positions - summary.only_score; with_result > 0) {
        const auto share = [&](int outcome) { return 100 * ratio_of(summary.results[outcome], with_result); };
        text += fmt::format("\nThe mover wins {:.1f}%, draws {:.1f}% and loses {:.1f}%", share(2), share(1), share(0));
    }
    if (const std::uint64_t with_score = summary.positions - summary.only_result; with_score > 0) {
        text += fmt::format("\nScores: {:.0f} from zero on average, and {:.1f}% are mates",
                            mean_absolute_score(summary), 100 * ratio_of(summary.mates, with_score));
    }
    text += fmt::format("\nBoards: {:.1f} pieces on average, {:.1f}% in check",
                        ratio_of(summary.piece_sum, summary.positions), percent(summary.in_check));
    if (summary.with_move > 0)
        text += fmt::format(", {:.1f}% with a capture or promotion to play",
                            100 * ratio_of(summary.captures, summary.with_move));
    if (summary.decided > 0) {
        text += fmt::format("\nIn won games, a score of {} or more favours the winner {:.1f}% of the time",
                            PositionSummary::clear_score, 100 * ratio_of(summary.foreseen, summary.decided));
    }
    return text;
}

void watch_conversion(ConversionOptions& options, ProgressLine& progress) {
    options.reading.notes = [&](const std::string& note) { progress.note(note); };
    options.reading.stop = &StopOnSignal::flag();
    options.on_progress = [&](std::string_view doing, std::uint64_t count) {
        if (progress.due()) progress.show(fmt::format("{} positions {}", count, doing));
    };
}

/// How fast the work goes, and how long the rest will take.
std::string pace_text(std::uint64_t done_here, double seconds, std::uint64_t left) {
    const double rate = static_cast<double>(std::max<std::uint64_t>(done_here, 1)) / seconds;
    return fmt::format("{:.0f} positions/s, {:.1f} minutes left", rate, static_cast<double>(left) / rate / 60);
}

std::string duration_text(double seconds, bool interrupted) {
    return interrupted ? fmt::format("Stopped after {:.1f} s; add --resume to the same command to go on.", seconds)
                       : fmt::format("That took {:.1f} s.", seconds);
}

}  // namespace

void run_data(const CommonArguments& common, ConversionOptions options) {
    std::optional<StopOnSignal> signals;
    if (!options.out.empty()) signals.emplace();  // so that a half-written output is removed
    PositionSummary summary;
    try {
        ProgressLine progress;
        watch_conversion(options, progress);
        summary = convert_positions(options);
    } catch (const Interrupted&) {
        fail("interrupted; nothing was written");
    }
    print_result(common.json, summary_json(summary), summary_text(summary));
}

void run_rescore(const CommonArguments& common, const PlayerSpec& player, ConversionOptions conversion,
                 RescoreOptions options) {
    options.cluster = launched_cluster();
    const StopOnSignal signals;
    RescoreProgress done;
    try {
        ProgressLine progress;
        if (leads(options.cluster)) watch_conversion(conversion, progress);
        conversion.reading.stop = &StopOnSignal::flag();
        options.on_progress = [&](const RescoreProgress& so_far) {
            if (!leads(options.cluster) || !progress.due() || so_far.done == so_far.total) return;
            progress.show(fmt::format("{} of {} positions, {}", so_far.done, so_far.total,
                                      pace_text(so_far.newly_done, so_far.seconds, so_far.total - so_far.done)));
        };
        done = rescore_positions(player, conversion, options);
    } catch (const Interrupted&) {
        fail("interrupted while reading; nothing was written");
    }
    if (!leads(options.cluster)) return;
    const Json json{{"positions", done.positions},
                    {"skipped", done.skipped},
                    {"nodes", done.nodes},
                    {"seconds", done.seconds},
                    {"search_seconds", done.search_seconds},
                    {"interrupted", done.interrupted}};
    print_result(common.json, json,
                 fmt::format("{} positions scored by {}, {} skipped. {}", done.positions, one_line(player.name()),
                             done.skipped, duration_text(done.seconds, done.interrupted)));
}

void run_datagen(const CommonArguments& common, const PlayerSpec& player, DatagenOptions options) {
    options.cluster = launched_cluster();
    const StopOnSignal signals;
    options.stop = &StopOnSignal::flag();
    DatagenProgress done;
    {
        ProgressLine progress;
        options.notes = [&](const std::string& note) { progress.note(note); };
        options.on_progress = [&](const DatagenProgress& so_far) {
            if (!leads(options.cluster) || !progress.due() || so_far.positions >= options.positions) return;
            progress.show(
                fmt::format("{} of {} positions, {} games, {}", so_far.positions, options.positions, so_far.games,
                            pace_text(so_far.new_positions, so_far.seconds, options.positions - so_far.positions)));
        };
        done = generate_positions(player, options);
    }
    if (!leads(options.cluster)) return;
    const Json json{{"positions", done.positions},
                    {"games", done.games},
                    {"seed", done.seed},
                    {"nodes", done.nodes},
                    {"seconds", done.seconds},
                    {"search_seconds", done.search_seconds},
                    {"interrupted", done.interrupted}};
    print_result(common.json, json,
                 fmt::format("{} holds {} positions from {} games, with seed {}. {}", one_line(options.out.string()),
                             done.positions, done.games, done.seed, duration_text(done.seconds, done.interrupted)));
}

}  // namespace chessrl::cli
