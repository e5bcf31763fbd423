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

Json sweep_json(const SweepResult& result) {
    Json json{{"opponent", result.opponent}, {"table", result.table.string()}, {"plot", result.plot.string()}};
    for (const auto& [settings, score, steps] : result.rows) {
        const std::optional<Interval>& interval = score.interval;
        json["rows"].push_back({{"settings", std::map(settings.begin(), settings.end())},
                                {"score", score.mean()},
                                {"score_low", interval ? Json(interval->low) : Json()},
                                {"score_high", interval ? Json(interval->high) : Json()},
                                {"margin", interval ? Json(interval->half_width()) : Json()},
                                {"scores", score.values},
                                {"steps", steps.mean()}});
    }
    return json;
}

std::string elo_text(const Standing& standing) {
    const auto& [total, elo, low, high] = standing;
    if (elo && low && high) return fmt::format("{:+.0f} ({:+.0f} to {:+.0f})", *elo, *low, *high);
    if (low) return fmt::format("{:+.0f} or more", *low);
    return high ? fmt::format("{:+.0f} or less", *high) : "unknown";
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
        print_result(common.json, sweep_json(result),
                     fmt::format("{}\nTable: {}\nPlot:  {}", result.summary(), one_line(result.table.string()),
                                 one_line(result.plot.string())));
    } catch (const Interrupted&) {
        print_result(common.json, {{"interrupted", true}},
                     "Interrupted and saved. Go on with the same command, --resume and its --out.");
    }
}

void run_tournament(CommonArguments common, const PlayerListArguments& entrants, const MatchArguments& arguments) {
    MatchOptions options = match_options(Contest::tournament, common, arguments);
    std::vector<PlayerSpec> players = players_from(entrants, arguments.engine_timeout);
    number_namesakes(players);
    common.game = chosen_game(common, players).about().name;

    const StopOnSignal signals;
    Json json{{"matches", Json::array()}};
    const auto pairings =
        round_robin(players.size(), options.seed, [&](std::size_t a, std::size_t b, std::uint64_t seed) {
            options.seed = seed;
            const MatchResult result = play_match(common, players[a], players[b], options, arguments.records);
            if (result.games() == 0) return result;
            print_note(
                fmt::format("{} against {}: {}", one_line(players[a].name()), one_line(players[b].name()), result));
            json["matches"]
                .emplace_back(Json{{"a", players[a].name()}, {"b", players[b].name()}})
                .update(match_json(result));
            return result;
        });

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
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(-table[i].total.score(), i); });
    std::string text = fmt::format("{:<{}}  Games   Score  Elo above {}, with its 95% interval", "Player", width,
                                   one_line(players[0].name()));
    for (const std::size_t i : order) {
        if (table[i].total.games() == 0) continue;
        text += fmt::format("\n{:<{}}  {:5}  {:5.1f}%  {}", one_line(players[i].name()), width, table[i].total.games(),
                            100 * table[i].total.score(), i == 0 ? "0" : elo_text(table[i]));
    }
    const bool interrupted = StopOnSignal::flag();
    json["interrupted"] = interrupted;
    print_result(common.json, json, interrupted ? "Interrupted. So far:\n" + text : text);
}

}  // namespace chessrl::cli
