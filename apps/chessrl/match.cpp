#include "match.hpp"

#include <chessrl/chessrl.hpp>

#include "arguments.hpp"
#include "signals.hpp"

namespace chessrl::cli {

namespace {

std::string sprt_text(const Sprt& test, const MatchResult& result) {
    return fmt::format("LLR {:+.2f} of ±{:.2f}", test.llr(result), test.bound());
}

}  // namespace

std::optional<GameLog> open_log(const std::optional<std::string>& records, std::span<const PlayerSpec> players,
                                const std::filesystem::path& other_input) {
    if (!records) return std::nullopt;
    Paths inputs{other_input};
    for (const PlayerSpec& player : players) {
        if (player.model()) inputs.push_back(player.model()->source);
    }
    return GameLog::shared(*records, inputs);
}

MatchResult play_match(const CommonArguments& common, const PlayerSpec& first, const PlayerSpec& second,
                       MatchOptions options, const std::optional<std::string>& records) {
    if (StopOnSignal::flag() && options.cluster == nullptr) return {};
    options.stop = &StopOnSignal::flag();

    std::array players{first, second};
    number_namesakes(players);
    const GameEntry& rules = chosen_game(common, players);

    std::optional<GameLog> log = open_log(leads(options.cluster) ? records : std::nullopt, players, options.openings);

    ProgressLine progress;
    MatchResult finished;
    options.on_warning = [&](const std::string& warning) { progress.note("warning: " + warning); };
    options.on_game = [&](const MatchGame& game, const MatchResult& so_far) {
        finished = so_far;
        if (log) game.is_resumed ? log->append_if_missing(game.record) : log->append(game.record);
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
    ContestOptions options = match_options(Contest::match, common, arguments);
    PlayerSpec first = player_from(arguments, 0);
    PlayerSpec second = player_from(arguments, 1);
    use_device(common.device, {&first, &second});
    Cluster* cluster = launched_cluster();
    for (const PlayerSpec* player : {&first, &second}) {
        if (cluster != nullptr) cluster->expect_same("models", player->model() ? sha256(*player->model()) : "");
    }
    options.cluster = cluster;
    const std::array players{first, second};
    options.open_journal(chosen_game(common, players).about().name, players);
    const StopOnSignal signals;
    const MatchResult result = play_match(common, first, second, options, arguments.records);
    if (!leads(cluster)) return;

    const bool interrupted = StopOnSignal::flag();
    Json json = match_json(result);
    json["interrupted"] = interrupted;
    std::string text = fmt::format("{}{} against {}: {}", interrupted ? "Interrupted. So far, " : "",
                                   one_line(first.name()), one_line(second.name()), result);
    if (const auto& test = options.sprt) {
        const auto verdict = static_cast<std::size_t>(test->verdict(result));
        const std::array meanings{std::string("no verdict yet"),
                                  fmt::format("{:+} rather than {:+}", test->elo0, test->elo1),
                                  fmt::format("{:+} rather than {:+}", test->elo1, test->elo0)};
        json["sprt_scale"] = test->scale_name();
        json["llr"] = test->llr(result);
        json["verdict"] = Sprt::name_of(test->verdict(result));
        text += fmt::format("\nSequential test in {} Elo: {}, {}", test->scale_name(), meanings[verdict],
                            sprt_text(*test, result));
    }
    if (interrupted && options.journal) text += "\nGo on with the same command and --resume.";
    print_result(common.json, json, text);
}

}  // namespace chessrl::cli
