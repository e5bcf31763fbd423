#include <chessrl/match/ladder.hpp>

#include "match.hpp"

namespace chessrl::cli {

void run_rate(const CommonArguments& common, const MatchArguments& arguments) {
    const PlayerSpec player(arguments.first);
    MatchArguments round = arguments;
    round.limits.movetime = arguments.limits.movetime.value_or(50);
    Random seeds(arguments.seed);
    const auto play = [&](int rung, int pairs) {
        round.pairs = pairs;
        round.seed = seeds.next();
        const MatchResult played =
            play_match({"chess"}, player, PlayerSpec(fmt::format("{}stockfish:{}", built_in_prefix, rung)), round);
        print_note(fmt::format("rung {}: +{} ={} -{}", rung, played.wins, played.draws, played.losses));
        return played;
    };
    const LadderResult result = climb(play, arguments.pairs);

    Json json{{"rung", nullptr}, {"rung_low", nullptr}, {"rung_high", nullptr}};
    std::string text;
    for (const auto& [rung, played] : result.rungs) {
        json["rungs"].emplace_back(match_json(played))["rung"] = rung;
        text += fmt::format("Rung {}: {}\n", rung, played);
    }
    if (const auto estimate = result.estimate()) {
        const auto [rung, margin] = *estimate;
        json.update({{"rung", rung}, {"rung_low", rung - margin}, {"rung_high", rung + margin}});
        text += fmt::format("It would score 50% at rung {:.0f} (95% interval {:.0f} to {:.0f}).", rung, rung - margin,
                            rung + margin);
    } else {
        text += "It scored from 25% to 75% at no rung: it is beyond the ladder, or needs more pairs.";
    }
    print_result(common.json, json, text);
}

}  // namespace chessrl::cli
