#include <chessrl/chessrl.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

Json comparison_json(const Comparison& comparison) {
    Json json;
    for (const int player : {0, 1}) {
        json[player == 0 ? "a" : "b"] = {{"name", comparison.names[player]},
                                         {"promotions_per_100_moves", comparison.promotions_per_100_moves(player)},
                                         {"cutoffs", comparison.cutoffs[player]}};
    }
    for (const auto& [opponent, results, difference, interval, adjusted] : comparison.rows) {
        json["opponents"].push_back({{"opponent", opponent},
                                     {"a", match_json(results[0])},
                                     {"b", match_json(results[1])},
                                     {"difference", difference},
                                     {"low", interval.low},
                                     {"high", interval.high},
                                     {"adjusted_low", adjusted.low},
                                     {"adjusted_high", adjusted.high}});
    }
    json["comparisons"] = comparison.comparisons;
    json["decisions"] = comparison.decisions;
    json["disagreement_rate"] = comparison.disagreement_rate();
    return json;
}

}  // namespace

void run_compare(const CommonArguments& common, const CompareArguments& arguments) {
    const MatchArguments& match = arguments.match;
    const MatchOptions options = match_options(Contest::compare, common, match);
    std::vector<PlayerSpec> players{player_from(match, 0), player_from(match, 1)};
    std::ranges::move(players_from(arguments.opponents, match.engine_timeout), std::back_inserter(players));
    // A tag says which of the two played a game, so a name need only differ from the others of its kind.
    number_namesakes(std::span(players).first(2));
    number_namesakes(std::span(players).subspan(2));
    const GameEntry& rules = chosen_game(common, players);
    const GameLog log = match.records
                            ? GameLog::sole(*match.records)
                            : GameLog::numbered("runs", "compare", fmt::format(".{}", rules.about().record_extension));

    const Comparison comparison = [&] {
        ProgressLine progress;
        std::size_t games = 0;
        const auto on_record = [&](const std::string& record) {
            log.append(record);
            ++games;
            if (progress.due())
                progress.show(fmt::format("{}/{} games", games, 4 * arguments.opponents.names.size() * options.pairs));
        };
        return rules.compare(players, {options.pairs, options.limits, common.chess960, options.seed, options.threads,
                                       arguments.comparisons, on_record,
                                       [&](const std::string& warning) { progress.note("warning: " + warning); }});
    }();
    Json json = comparison_json(comparison);
    json["log"] = log.path().string();
    print_result(common.json, json, fmt::format("{}\nLog: {}", comparison.summary(), one_line(log.path().string())));
}

void run_replay(const CommonArguments& common, const std::string& log) {
    std::error_code ignored;
    const bool read_twice = !common.game && std::filesystem::is_regular_file(log, ignored);  // a pipe cannot be
    RecordFiles files(read_twice ? Paths{log} : Paths{});
    const GameEntry& rules = read_twice ? game_of(files) : chosen_game(common);
    const Comparison comparison = in_context(quote(log), [&] { return rules.replay_comparison(*open_input(log)); });
    print_result(common.json, comparison_json(comparison), comparison.summary());
}

}  // namespace chessrl::cli
