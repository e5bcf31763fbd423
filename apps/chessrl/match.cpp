#include "match.hpp"

#include <chessrl/match/game_log.hpp>

#include "arguments.hpp"
#include "signals.hpp"

namespace chessrl::cli {

namespace {

std::optional<Sprt> sprt_of(const MatchArguments& arguments) {
    if (arguments.sprt.empty()) return std::nullopt;
    return Sprt{arguments.sprt[0], arguments.sprt[1]};
}

std::string sprt_text(const Sprt& test, const MatchResult& result) {
    return fmt::format("LLR {:+.2f} of ±{:.2f}", test.llr(result), test.bound());
}

}  // namespace

MatchResult play_match(const CommonArguments& common, const PlayerSpec& first, const PlayerSpec& second,
                       const MatchArguments& arguments, const std::atomic<bool>* stop, Cluster* cluster) {
    MatchOptions options{.pairs = arguments.pairs,
                         .limits = limits_from(arguments.limits, {}),
                         .openings = arguments.openings.value_or(""),
                         .random_starts = arguments.random_starts,
                         .chess960 = common.chess960,
                         .seed = arguments.seed,
                         .threads = arguments.threads,
                         .sprt = sprt_of(arguments),
                         .cluster = cluster,
                         .stop = stop};
    if (arguments.time_control) options.time_control = TimeControl::parse(*arguments.time_control);

    std::array players{first, second};
    number_namesakes(players);
    const GameEntry& rules = chosen_game(common, players);

    std::optional<GameLog> log;
    if (arguments.records && leads(cluster)) {
        Paths inputs{options.openings};
        for (const PlayerSpec& player : players) {
            if (player.model()) inputs.push_back(player.model()->source);
        }
        log = GameLog::shared(*arguments.records, inputs);
    }

    ProgressLine progress;
    MatchResult finished;
    options.on_warning = [&](const std::string& warning) { progress.note("warning: " + warning); };
    options.on_game = [&](const MatchGame& game, const MatchResult& so_far) {
        finished = so_far;
        if (log) log->append(game.record);
        if (!progress.due()) return;
        const std::string test = options.sprt ? "; " + sprt_text(*options.sprt, so_far) : "";
        progress.show(fmt::format("{}/{} games: {}{}", so_far.games(), 2 * options.pairs, so_far, test));
    };
    try {
        return rules.match(players[0], players[1], options);
    } catch (const Interrupted&) {
        return finished;
    }
}

void run_match(const CommonArguments& common, const MatchArguments& arguments) {
    PlayerSpec first = player_from(arguments, 0);
    PlayerSpec second = player_from(arguments, 1);
    use_device(common.device, {&first, &second});
    Cluster* cluster = launched_cluster();
    for (const PlayerSpec* player : {&first, &second}) {
        if (cluster != nullptr) cluster->expect_same("models", player->model() ? sha256(*player->model()) : "");
    }
    const StopOnSignal signals;
    const MatchResult result = play_match(common, first, second, arguments, &StopOnSignal::flag(), cluster);
    if (!leads(cluster)) return;

    const bool interrupted = StopOnSignal::flag();
    Json json = match_json(result);
    json["interrupted"] = interrupted;
    std::string text = fmt::format("{}{} against {}: {}", interrupted ? "Interrupted. So far, " : "",
                                   one_line(first.name()), one_line(second.name()), result);
    if (const auto test = sprt_of(arguments)) {
        const auto verdict = static_cast<std::size_t>(test->verdict(result));
        const std::array meanings{std::string("no verdict yet"),
                                  fmt::format("{:+} Elo rather than {:+}", test->elo0, test->elo1),
                                  fmt::format("{:+} Elo rather than {:+}", test->elo1, test->elo0)};
        json["llr"] = test->llr(result);
        json["verdict"] = Sprt::name_of(test->verdict(result));
        text += fmt::format("\nSequential test: {}, {}", meanings[verdict], sprt_text(*test, result));
    }
    print_result(common.json, json, text);
}

}  // namespace chessrl::cli
