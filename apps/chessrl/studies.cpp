// The commands that train or play many: sweep and tournament.

#include <chessrl/chessrl.hpp>

#include <numeric>

#include "arguments.hpp"
#include "match.hpp"
#include "progress.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

/// Reads NAME=VALUE,VALUE. Values that hold commas themselves have semicolons between them.
std::pair<std::string, std::vector<std::string>> parse_varied(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) fail("--vary takes NAME=VALUE,VALUE, not {}", quote(text));
    std::string name(trim(text.substr(0, equals)));
    std::ranges::replace(name, '-', '_');
    std::vector<std::string> values;
    for (const std::string_view value :
         split(text.substr(equals + 1), text.find(';') != std::string_view::npos ? ';' : ',')) {
        if (!trim(value).empty()) values.emplace_back(trim(value));
    }
    return {name, values};
}

/// Its mean under the name, and the ends of its interval. They are null where it has none.
Json spread_json(const std::string& name, const Spread& spread) {
    const std::optional<Interval>& interval = spread.interval;
    return {{name, spread.values.empty() ? Json() : Json(spread.mean())},
            {name + "_low", interval ? Json(interval->low) : Json()},
            {name + "_high", interval ? Json(interval->high) : Json()},
            {name + "s", spread.values}};
}

Json sweep_json(const SweepResult& result) {
    Json json{{"opponent", result.opponent.empty() ? Json() : Json(result.opponent)},
              {"table", result.table.string()},
              {"curves", result.curves.string()},
              {"plot", result.plot.string()}};
    for (const SweepResult::Row& row : result.rows) {
        Json& entry = json["rows"].emplace_back();
        entry["settings"] = std::map(row.settings.begin(), row.settings.end());
        entry.update(spread_json("elo", row.elo));
        entry.update(spread_json("score", row.score));
        entry["margin"] = row.score.interval ? Json(row.score.interval->half_width()) : Json();
        entry["steps"] = row.steps.mean();
    }
    return json;
}

}  // namespace

void run_sweep(const CommonArguments& common, const SweepArguments& arguments) {
    const TrainArguments& each = arguments.training;
    ProgressLine progress;
    SweepOptions options{
        .request = {.settings = each.settings, .config = each.config, .backend = &find_device(common.device)},
        .data = each.data,
        .teacher = teacher_from(each.teacher),
        .seeds = arguments.seeds,
        .points = arguments.points,
        .training = train_options(each),
        .match = {.pairs = arguments.pairs, .limits = limits_from(arguments.limits, {}), .threads = each.threads},
        .on_run = [&](const std::string& name) { progress.note("Training " + name); }};
    for (const std::string& text : arguments.varied) options.varied.push_back(parse_varied(text));
    options.request.init = init_model(each);
    if (arguments.opponent)
        options.opponent =
            players_from({{*arguments.opponent}, arguments.opponent_options}, MatchArguments().engine_timeout)[0];
    options.training.stop = &StopOnSignal::flag();
    options.training.on_note = [&](const std::string& note) { progress.note(note); };
    options.training.on_step = [&](const StepEvent& event) {
        if (progress.due()) progress.show(job_status(event));
    };

    const StopOnSignal signals;
    try {
        const SweepResult result = sweep(options);
        progress.note("Done.");
        print_result(
            common.json, sweep_json(result),
            fmt::format("{}\nTable:  {}\nCurves: {}\nPlot:   {}", result.summary(), one_line(result.table.string()),
                        one_line(result.curves.string()), one_line(result.plot.string())));
    } catch (const Interrupted&) {
        print_result(common.json, {{"interrupted", true}},
                     "Interrupted and saved. Go on with the same command, --resume and its --out.");
    }
}

void run_tournament(CommonArguments common, const PlayerListArguments& entrants, const MatchArguments& arguments) {
    ContestOptions options = match_options(Contest::tournament, common, arguments);
    std::vector<PlayerSpec> players = players_from(entrants, arguments.engine_timeout);
    number_namesakes(players);
    common.game = chosen_game(common, players).about().name;
    options.open_journal(*common.game, players);

    const StopOnSignal signals;
    Json json{{"matches", Json::array()}};
    const auto pairings = round_robin(
        players.size(), options.seed,
        [&](std::size_t a, std::size_t b, std::uint64_t seed) {
            options.seed = seed;
            const MatchResult result = play_match(common, players[a], players[b], options, arguments.records);
            if (result.games() == 0) return result;
            print_note(
                fmt::format("{} against {}: {}", one_line(players[a].name()), one_line(players[b].name()), result));
            json["matches"]
                .emplace_back(Json{{"a", players[a].name()}, {"b", players[b].name()}})
                .update(match_json(result));
            return result;
        },
        options.gauntlet);

    const std::vector<Standing> table = standings(players.size(), pairings);
    std::size_t width = 6;
    for (std::size_t i = 0; const auto& [total, elo, low, high] : table) {
        width = std::max(width, players[i].name().size());
        json["players"].push_back({{"name", players[i++].name()},
                                   {"games", total.games()},
                                   {"score", total.games() > 0 ? Json(total.score()) : Json()},
                                   {"elo", number_or_null(elo)},
                                   {"elo_low", number_or_null(low)},
                                   {"elo_high", number_or_null(high)}});
    }
    std::vector<std::size_t> order(players.size());
    std::iota(order.begin(), order.end(), 0);
    // In a gauntlet the players meet different opponents, so their scores would not put them in order.
    const RoughStandings rough(std::vector<double>(players.size()), pairings);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-rough.elo[i], i); });
    std::string text = fmt::format("{:<{}}  Games   Score  Elo above {}, with its 95% interval", "Player", width,
                                   one_line(players[0].name()));
    for (const std::size_t i : order) {
        if (table[i].total.games() == 0) continue;
        text += fmt::format("\n{:<{}}  {:5}  {:5.1f}%  {}", one_line(players[i].name()), width, table[i].total.games(),
                            100 * table[i].total.score(),
                            i == 0 ? "0" : elo_text(table[i].elo, table[i].elo_low, table[i].elo_high, /*sign=*/true));
    }
    const bool interrupted = StopOnSignal::flag();
    json["interrupted"] = interrupted;
    if (interrupted && options.journal) text += "\nGo on with the same command and --resume.";
    print_result(common.json, json, interrupted ? "Interrupted. So far:\n" + text : text);
}

}  // namespace chessrl::cli
