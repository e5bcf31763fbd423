#include <chessrl/chessrl.hpp>

#include "arguments.hpp"
#include "match.hpp"
#include "ratings.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

std::string interval_text(const LadderResult::Estimate& estimate) {
    const auto& [rung, low, high] = estimate;
    if (low && high) return fmt::format("95% interval {:.0f} to {:.0f}", *low, *high);
    if (low) return fmt::format("95% interval {:.0f} or more", *low);
    return high ? fmt::format("95% interval {:.0f} or less", *high) : "too few games for a 95% interval";
}

void print_rating(const CommonArguments& common, const RungRating& rating) {
    const auto& [opponent, ladder, result] = rating;
    Json json{{"opponent", opponent}, {"rung", nullptr}, {"rung_low", nullptr}, {"rung_high", nullptr}};
    json["rungs"] = Json::array();
    json["interrupted"] = StopOnSignal::flag().load();
    std::string text = StopOnSignal::flag() ? "Interrupted. So far:\n" : "";
    for (const auto& [rung, played] : result.rungs) {
        json["rungs"].emplace_back(match_json(played))["rung"] = rung;
        text += fmt::format("Rung {}: {}\n", rung, played);
    }
    if (const auto estimate = result.estimate()) {
        const auto& [rung, low, high] = *estimate;
        json.update({{"rung", rung}, {"rung_low", number_or_null(low)}, {"rung_high", number_or_null(high)}});
        text += fmt::format("It would score 50% at rung {:.0f} of {} ({}).", rung, opponent, interval_text(*estimate));
        if (rung > 2000) text += "\nRungs this high are not what their labels say. Use --ladder engines.";
    } else {
        text += fmt::format("It scored from 25% to 75% at no rung of {}: it is beyond the ladder, or needs more pairs.",
                            opponent);
    }
    if (ladder.highest != Ladder{}.highest)
        text += "\nThe labels of UCI_Elo changed with Stockfish 16, so these rungs are not those of the manual.";
    print_result(common.json, json, text);
}

void print_rating(const CommonArguments& common, const PlayerSpec& player, const std::string& clock,
                  const EngineRating& rating) {
    Json json{{"time_control", clock}, {"opponents", Json::array()}, {"missing", rating.missing}};
    std::string text = fmt::format("{} at {} s, on one thread:", one_line(player.name()), clock);
    for (const auto& [opponent, played] : rating.results) {
        json["opponents"].emplace_back(Json{{"name", opponent}}).update(match_json(played));
        text += fmt::format("\nAgainst {}: {}", opponent, played);
    }
    json["interrupted"] = StopOnSignal::flag().load();
    print_result(common.json, json, StopOnSignal::flag() ? text + "\nInterrupted." : text);
}

void rate_on_levels(const CommonArguments& common, const RateArguments& arguments,
                    std::span<const PlayerSpec> players) {
    const GameEntry& game = chosen_game(common, players);
    const std::filesystem::path file = arguments.keep.value_or(std::string("runs/") + KeptGames::usual_name);
    const RatingOptions options{match_options(Contest::rate_on_levels, common, arguments.match),
                                std::make_shared<KeptGames>(file)};
    std::optional<GameLog> log = open_log(arguments.match.records, players, file);

    const StopOnSignal signals;
    const std::vector<RatedPlayer> table = rate_with_progress(game, players, options, log ? &*log : nullptr);
    Json json{{"game", game.about().name}, {"interrupted", StopOnSignal::flag().load()}};
    for (const RatedPlayer& row : table) json["players"].push_back(rating_json(row, table));
    print_result(common.json, json, (StopOnSignal::flag() ? "Interrupted. So far:\n" : "") + ratings_text(table));
}

}  // namespace

void run_rate(const CommonArguments& common, const RateArguments& arguments) {
    std::vector<PlayerSpec> players = players_from(arguments.players, arguments.match.engine_timeout);
    number_namesakes(players);
    const bool needs_levels =
        players.size() > 1 || arguments.keep || chosen_game(common, players).about().name != Chess::name;
    const std::string ladder = arguments.ladder.value_or(needs_levels ? "levels" : "rungs");
    if (ladder == "levels") return rate_on_levels(common, arguments, players);
    if (ladder != "rungs" && ladder != "engines") fail("--ladder is levels, rungs or engines, not {}", quote(ladder));
    if (needs_levels) fail("several players, --keep and games other than chess need --ladder levels");
    const PlayerSpec& player = players[0];
    const Contest contest = ladder == "rungs" ? Contest::rate_on_rungs : Contest::rate_on_engines;
    MatchOptions options = match_options(contest, common, arguments.match);
    options.on_warning = [](const std::string& warning) { print_note("warning: " + warning); };

    const StopOnSignal signals;
    const auto play = [&](const PlayerSpec& opponent, const MatchOptions& round) {
        const MatchResult played = play_match({"chess"}, player, opponent, round, arguments.match.records);
        if (played.games() > 0)
            print_note(fmt::format("{}: +{} ={} -{}", opponent.name(), played.wins, played.draws, played.losses));
        return played;
    };
    if (const auto& clock = options.time_control) {
        print_rating(common, player, clock->text(), rate_on_engines(options, play));
    } else {
        print_rating(common, rate_on_rungs(options, play));
    }
}

}  // namespace chessrl::cli
