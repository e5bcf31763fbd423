#include "match.hpp"

#include <chessrl/core/files.hpp>
#include <chessrl/match/match.hpp>

#include "arguments.hpp"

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
                       const MatchArguments& arguments, Cluster* cluster) {
    MatchOptions options{.pairs = arguments.pairs,
                         .limits = limits_from(arguments.limits, {}),
                         .openings = arguments.openings.value_or(""),
                         .random_starts = arguments.random_starts,
                         .chess960 = common.chess960,
                         .seed = arguments.seed,
                         .threads = arguments.threads,
                         .sprt = sprt_of(arguments),
                         .cluster = cluster};
    if (arguments.time_control) options.time_control = TimeControl::parse(*arguments.time_control);

    MatchResult result;
    with_chosen_game(common, {first, second}, [&]<class G>(G) {
        const Player<G> a = first.player<G>();
        const Player<G> b = second.player<G>();
        std::optional<AppendFile> records;
        if (arguments.records && leads(cluster)) records.emplace(*arguments.records, SIZE_MAX);
        ProgressLine progress;
        options.on_warning = [&](const std::string& warning) { progress.note("warning: " + warning); };
        options.on_game = [&](const MatchGame& game, const MatchResult& so_far) {
            if (records) records->append(game.record);
            if (!progress.due()) return;
            const std::string test = options.sprt ? "; " + sprt_text(*options.sprt, so_far) : "";
            progress.show(fmt::format("{}/{} games: {}{}", so_far.games(), 2 * options.pairs, so_far, test));
        };
        result = match<G>(a, b, options);
    });
    return result;
}

void run_match(const CommonArguments& common, const MatchArguments& arguments) {
    PlayerSpec first(arguments.first, arguments.engine_timeout);
    PlayerSpec second(arguments.second, arguments.engine_timeout);
    use_device(common.device, {&first, &second});
    Cluster* cluster = launched_cluster();
    for (const PlayerSpec* player : {&first, &second}) {
        if (cluster != nullptr) cluster->expect_same("models", player->model() ? sha256(*player->model()) : "");
    }
    const MatchResult result = play_match(common, first, second, arguments, cluster);
    if (!leads(cluster)) return;

    JsonObject json = to_json(result);
    std::string text = fmt::format("{} against {}: {}", one_line(arguments.first), one_line(arguments.second), result);
    if (const auto test = sprt_of(arguments)) {
        const auto verdict = static_cast<std::size_t>(test->verdict(result));
        const std::array meanings{std::string("no verdict yet"),
                                  fmt::format("{:+} Elo rather than {:+}", test->elo0, test->elo1),
                                  fmt::format("{:+} Elo rather than {:+}", test->elo1, test->elo0)};
        json.add("llr", test->llr(result)).add("verdict", std::array{"open", "h0", "h1"}[verdict]);
        text += fmt::format("\nSequential test: {}, {}", meanings[verdict], sprt_text(*test, result));
    }
    print_result(common.json, json, text);
}

}  // namespace chessrl::cli
