#include <chessrl/match/detail/engine_ratings.hpp>
#include <chessrl/match/detail/reference_engines.hpp>

#include <cmath>

namespace chessrl {

RungRating rate_on_rungs(MatchOptions options, const RatedMatch& play) {
    const UciIdentity stockfish = UciPlayer{{"stockfish"}}.identify();
    const UciIdentity::Option* elo = stockfish.find("UCI_Elo");
    if (elo == nullptr || !elo->low || !elo->high) fail("{} has no option UCI_Elo", stockfish.name);
    const int step = Ladder{}.step;
    const Ladder ladder{step * static_cast<int>(std::ceil(*elo->low / step)),
                        step * static_cast<int>(*elo->high / step), step};

    const int all_pairs = options.pairs;
    Random seeds(options.seed);
    const auto play_round = [&](int rung, int pairs) {
        options.pairs = pairs;
        options.seed = seeds.next();
        return play(PlayerSpec(fmt::format("{}stockfish:{}", built_in_prefix, rung)), options);
    };
    return {stockfish.name, ladder, climb(play_round, all_pairs, ladder)};
}

EngineRating rate_on_engines(const MatchOptions& options, const RatedMatch& play) {
    EngineRating rating;
    std::vector<PlayerSpec> opponents;
    for (const ReferenceEngine& engine : reference_engines) {
        try {
            const std::string title = engine.title();
            opponents.emplace_back(fmt::format("{}engine:{}", built_in_prefix, engine.name)).rename(title);
        } catch (const Error& error) {
            if (options.on_warning) options.on_warning(fmt::format("{} is left out: {}", engine.name, error.what()));
            rating.missing.emplace_back(engine.name);
        }
    }
    if (opponents.empty()) fail("none of the engines is installed; ./run peers installs them");
    for (const PlayerSpec& opponent : opponents) {
        const MatchResult played = play(opponent, options);
        if (played.games() == 0) break;
        rating.results.emplace_back(opponent.name(), played);
    }
    return rating;
}

}  // namespace chessrl
