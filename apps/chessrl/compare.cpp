#include <chessrl/core/files.hpp>
#include <chessrl/data/record_files.hpp>
#include <chessrl/match/compare.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

JsonObject comparison_json(const Comparison& comparison) {
    std::vector<std::string> rows;
    for (const auto& [opponent, results, difference, interval, adjusted] : comparison.rows) {
        JsonObject row;
        row.add("opponent", opponent)
            .add("a", to_json(results[0]))
            .add("b", to_json(results[1]))
            .add("difference", difference);
        rows.push_back(row.add("low", interval.low)
                           .add("high", interval.high)
                           .add("adjusted_low", adjusted.low)
                           .add("adjusted_high", adjusted.high)
                           .text());
    }
    JsonObject json;
    for (const int player : {0, 1}) {
        JsonObject about;
        about.add("name", comparison.names[player])
            .add("promotions_per_100_moves", comparison.promotions_per_100_moves(player));
        json.add(player == 0 ? "a" : "b", about.add("cutoffs", comparison.cutoffs[player]));
    }
    json.add_json("opponents", fmt::format("[{}]", join(rows, ", "))).add("comparisons", comparison.comparisons);
    return json.add("decisions", comparison.decisions).add("disagreement_rate", comparison.disagreement_rate());
}

/// The path that was asked for, or an unused one under `runs/`.
std::filesystem::path log_path(const std::optional<std::string>& given, std::string_view extension) {
    std::error_code ignored;
    if (given) {
        if (std::filesystem::is_regular_file(*given, ignored) && !std::filesystem::is_empty(*given, ignored))
            fail("the log {} is there already", quote(*given));
        return *given;
    }
    std::filesystem::create_directory("runs", ignored);
    return unused_path("runs", "compare", fmt::format(".{}", extension));
}

}  // namespace

void run_compare(const CommonArguments& common, const CompareArguments& arguments) {
    const MatchArguments& match = arguments.match;
    std::vector<PlayerSpec> specs{PlayerSpec(match.first, match.engine_timeout),
                                  PlayerSpec(match.second, match.engine_timeout)};
    for (const std::string& opponent : arguments.opponents) specs.emplace_back(opponent, match.engine_timeout);
    with_chosen_game(common, specs, [&]<class G>(G) {
        std::vector<Player<G>> players;
        players.reserve(specs.size());
        for (const PlayerSpec& spec : specs) players.push_back(spec.player<G>());
        const std::filesystem::path path = log_path(match.records, G::record_extension);
        AppendFile log(path, SIZE_MAX);
        std::size_t games = 0;
        const Comparison comparison = [&] {
            ProgressLine progress;
            const auto on_record = [&](const std::string& record) {
                log.append(record);
                if (++games; progress.due())
                    progress.show(fmt::format("{}/{} games", games, 4 * arguments.opponents.size() * match.pairs));
            };
            return compare<G>(players[0], players[1], {players.begin() + 2, players.end()},
                              {match.pairs, limits_from(match.limits, {}), common.chess960, match.seed, match.threads,
                               arguments.comparisons, on_record,
                               [&](const std::string& warning) { progress.note("warning: " + warning); }});
        }();
        print_result(common.json, comparison_json(comparison).add("log", path.string()),
                     fmt::format("{}\nLog: {}", comparison.summary(), one_line(path.string())));
    });
}

void run_replay(const CommonArguments& common, const std::string& log) {
    std::error_code ignored;
    const bool read_twice = !common.game && std::filesystem::is_regular_file(log, ignored);  // a pipe cannot be
    const std::string game =
        read_twice ? RecordFiles(Paths{log}).game() : common.game.value_or(std::string(Chess::name));
    in_context(quote(log), [&] {
        with_game(game, [&]<class G>(G) {
            const Comparison comparison = replay_comparison<G>(*open_input(log));
            print_result(common.json, comparison_json(comparison), comparison.summary());
        });
    });
}

}  // namespace chessrl::cli
