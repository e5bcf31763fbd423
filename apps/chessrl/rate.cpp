#include <chessrl/match/ladder.hpp>
#include <chessrl/match/reference_engines.hpp>

#include "arguments.hpp"
#include "match.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

/// The rungs that this version of Stockfish has.
Ladder ladder_of(const UciIdentity& stockfish) {
    const UciIdentity::Option* elo = stockfish.find("UCI_Elo");
    if (elo == nullptr || !elo->low || !elo->high) fail("{} has no option UCI_Elo", stockfish.name);
    const int step = Ladder{}.step;
    return {step * static_cast<int>(std::ceil(*elo->low / step)), step * static_cast<int>(*elo->high / step), step};
}

std::string interval_text(const LadderResult::Estimate& estimate) {
    const auto& [rung, low, high] = estimate;
    if (low && high) return fmt::format("95% interval {:.0f} to {:.0f}", *low, *high);
    if (low) return fmt::format("95% interval {:.0f} or more", *low);
    return high ? fmt::format("95% interval {:.0f} or less", *high) : "too few games for a 95% interval";
}

void rate_on_rungs(const CommonArguments& common, const PlayerSpec& player, const RateArguments& arguments) {
    if (arguments.match.time_control) fail("rungs are played at a --movetime; --tc is for --ladder engines");
    const UciIdentity stockfish = UciPlayer{{"stockfish"}}.identify();
    const Ladder ladder = ladder_of(stockfish);
    MatchArguments round = arguments.match;
    round.limits.movetime = round.limits.movetime.value_or(50);
    Random seeds(round.seed);
    const StopOnSignal signals;
    const auto play = [&](int rung, int pairs) {
        if (StopOnSignal::flag()) return MatchResult{};
        round.pairs = pairs;
        round.seed = seeds.next();
        const MatchResult played =
            play_match({"chess"}, player, PlayerSpec(fmt::format("{}stockfish:{}", built_in_prefix, rung)), round,
                       &StopOnSignal::flag());
        print_note(fmt::format("rung {}: +{} ={} -{}", rung, played.wins, played.draws, played.losses));
        return played;
    };
    const LadderResult result = climb(play, arguments.pairs.value_or(100), ladder);

    Json json{{"opponent", stockfish.name}, {"rung", nullptr}, {"rung_low", nullptr}, {"rung_high", nullptr}};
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
        text += fmt::format("It would score 50% at rung {:.0f} of {} ({}).", rung, stockfish.name,
                            interval_text(*estimate));
        if (rung > 2000) text += "\nRungs this high are not what their labels say. Use --ladder engines.";
    } else {
        text += fmt::format("It scored from 25% to 75% at no rung of {}: it is beyond the ladder, or needs more pairs.",
                            stockfish.name);
    }
    if (ladder.highest != Ladder{}.highest)
        text += "\nThe labels of UCI_Elo changed with Stockfish 16, so these rungs are not those of the manual.";
    print_result(common.json, json, text);
}

void rate_on_engines(const CommonArguments& common, const PlayerSpec& player, const RateArguments& arguments) {
    if (arguments.match.limits.movetime) fail("engines are played under a clock: give --tc, not --movetime");
    MatchArguments round = arguments.match;
    round.pairs = arguments.pairs.value_or(25);
    round.time_control = round.time_control.value_or(ReferenceEngine::time_control);
    round.time_margin = ReferenceEngine::time_margin;

    Json json{{"time_control", TimeControl::parse(*round.time_control).text()},
              {"opponents", Json::array()},
              {"missing", Json::array()}};
    std::vector<PlayerSpec> opponents;
    for (const ReferenceEngine& engine : reference_engines) {
        try {
            const std::string title = engine.title();
            opponents.emplace_back(fmt::format("{}engine:{}", built_in_prefix, engine.name)).rename(title);
        } catch (const Error& error) {
            print_note(fmt::format("warning: {} is left out: {}", engine.name, error.what()));
            json["missing"].push_back(engine.name);
        }
    }
    if (opponents.empty()) fail("none of the engines is installed; ./run peers installs them");

    const StopOnSignal signals;
    std::string text =
        fmt::format("{} at {} s, on one thread:", one_line(player.name()), json["time_control"].get<std::string>());
    for (const PlayerSpec& opponent : opponents) {
        const MatchResult played = play_match({"chess"}, player, opponent, round, &StopOnSignal::flag());
        if (played.games() > 0) {
            json["opponents"].emplace_back(Json{{"name", opponent.name()}}).update(match_json(played));
            text += fmt::format("\nAgainst {}: {}", opponent.name(), played);
            print_note(fmt::format("{}: +{} ={} -{}", opponent.name(), played.wins, played.draws, played.losses));
        }
        if (StopOnSignal::flag()) break;
    }
    json["interrupted"] = StopOnSignal::flag().load();
    print_result(common.json, json, StopOnSignal::flag() ? text + "\nInterrupted." : text);
}

}  // namespace

void run_rate(const CommonArguments& common, const RateArguments& arguments) {
    if (arguments.ladder != "rungs" && arguments.ladder != "engines")
        fail("--ladder is rungs or engines, not {}", quote(arguments.ladder));
    const PlayerSpec player = player_from(arguments.match, 0);
    find_game(Chess::name).check_player(player);
    (arguments.ladder == "rungs" ? rate_on_rungs : rate_on_engines)(common, player, arguments);
}

}  // namespace chessrl::cli
