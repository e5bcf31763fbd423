#include "match.hpp"

#include <chessrl/core/files.hpp>
#include <chessrl/match/match.hpp>

#include "arguments.hpp"

namespace chessrl::cli {

MatchResult play_match(const CommonArguments& common, const PlayerSpec& first, const PlayerSpec& second,
                       const MatchArguments& arguments) {
    MatchOptions options{.pairs = arguments.pairs,
                         .limits = limits_from(arguments.limits, {}),
                         .openings = arguments.openings.value_or(""),
                         .random_starts = arguments.random_starts,
                         .chess960 = common.chess960,
                         .seed = arguments.seed,
                         .threads = arguments.threads};
    if (arguments.time_control) options.time_control = TimeControl::parse(*arguments.time_control);

    MatchResult result;
    with_chosen_game(common, {first, second}, [&]<class G>(G) {
        const Player<G> a = first.player<G>();
        const Player<G> b = second.player<G>();
        std::optional<AppendFile> records;
        if (arguments.records) records.emplace(*arguments.records, SIZE_MAX);
        ProgressLine progress;
        options.on_warning = [&](const std::string& warning) { progress.note("warning: " + warning); };
        options.on_game = [&](const MatchGame& game, const MatchResult& so_far) {
            if (records) records->append(game.record);
            if (progress.due())
                progress.show(fmt::format("{}/{} games: {}", so_far.games(), 2 * options.pairs, so_far));
        };
        result = match<G>(a, b, options);
    });
    return result;
}

void run_match(const CommonArguments& common, const MatchArguments& arguments) {
    const PlayerSpec first(arguments.first, arguments.engine_timeout);
    const PlayerSpec second(arguments.second, arguments.engine_timeout);
    const MatchResult result = play_match(common, first, second, arguments);
    print_result(common.json, to_json(result),
                 fmt::format("{} against {}: {}", one_line(arguments.first), one_line(arguments.second), result));
}

}  // namespace chessrl::cli
