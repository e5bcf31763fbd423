#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

/// Adds the five likeliest moves of a model's policy to the result, and returns them as text.
std::string add_policy(const GameEntry& rules, const Model& model, const AnyGame& game, Json& json) {
    std::vector<std::string> texts;
    for (const auto& [move, probability] : rules.likeliest_moves(model, game, 5)) {
        json["policy"].push_back({{"move", move}, {"probability", probability}});
        texts.push_back(fmt::format("{} {:.1f}%", game->record_move(move), 100 * probability));
    }
    return "\nLikeliest " + join(texts, ", ");
}

/// The line as a game record would show it.
std::string written_line(AnyGame game, const std::vector<std::string>& line) {
    std::vector<std::string> written;
    for (const std::string& move : line) {
        written.push_back(game->record_move(move));
        game->play(move);
    }
    return join(written, " ");
}

std::string score_in_words(int score) {
    if (!is_mate(score)) return fmt::format("score {:+}", score);
    return fmt::format("{} in {}", score > 0 ? "wins" : "loses", std::abs(moves_to_mate(score)));
}

/// Adds the ranked moves to the result, and returns them as text if there are several.
std::string add_ranking(std::span<const AnyDecision> ranked, const AnyGame& game, Json& json) {
    std::string text;
    for (std::size_t place = 1; const AnyDecision& one : ranked) {
        json["moves"].push_back(
            {{"move", one.line[0]}, {"value", score_to_value(one.score)}, {"score", one.score}, {"line", one.line}});
        text += fmt::format("\n{:2}. {:<12} {}", place++, score_in_words(one.score), written_line(game, one.line));
    }
    return ranked.size() > 1 ? text : "";
}

}  // namespace

void run_eval(const CommonArguments& common, const PlayerArguments& arguments, int lines) {
    PlayerSpec player = player_from(arguments);
    use_device(common.device, {&player});
    const GameEntry& rules = chosen_game(common, {&player, 1});
    const AnyGame game = game_from(rules, common, arguments.position);
    const Outcome outcome = game->outcome();
    if (game->legal_moves().empty()) {
        const int value = reward(outcome.result, game->side_to_move());
        print_result(common.json, {{"outcome", outcome.reason}, {"value", value}, {"best", nullptr}},
                     fmt::format("Value {:+} for the side to move: {}", value, outcome.reason));
        return;
    }

    const bool with_policy = player.model() && has_policy(*player.model());
    AnyAgent agent = rules.agent(player);
    agent.new_game(arguments.seed.value_or(1));
    const std::vector<AnyDecision> ranked =
        agent.rank(game, limits_from(arguments.limits, {.nodes = with_policy ? 5000U : 500'000U}), lines);
    AnyDecision decision = ranked[0];
    if (outcome.over()) decision.score = 0;

    const float value = score_to_value(decision.score);
    Json json{{"outcome", outcome.reason}, {"value", value},        {"best", decision.line[0]},
              {"score", decision.score},   {"line", decision.line}, {"depth", decision.depth},
              {"nodes", decision.nodes}};
    const std::string verdict = outcome.over() ? std::string(outcome.reason) : score_in_words(decision.score);
    if (is_mate(decision.score)) json["mate"] = moves_to_mate(decision.score);
    const std::string ranking = add_ranking(ranked, game, json);
    const std::string policy = with_policy ? add_policy(rules, *player.model(), game, json) : "";
    print_result(common.json, json,
                 fmt::format("Value {:+.3f} for the side to move ({})\nBest move {}\nLine {}{}{}", value, verdict,
                             decision.line[0], written_line(game, decision.line), ranking, policy));
}

}  // namespace chessrl::cli
