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

}  // namespace

void run_eval(const CommonArguments& common, const PlayerArguments& arguments) {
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
    agent.new_game(arguments.seed);
    AnyDecision decision = agent.choose(game, limits_from(arguments.limits, {.nodes = with_policy ? 5000U : 500'000U}));
    if (outcome.over()) decision.score = 0;

    const float value = score_to_value(decision.score);
    Json json{{"outcome", outcome.reason}, {"value", value},        {"best", decision.line[0]},
              {"score", decision.score},   {"line", decision.line}, {"depth", decision.depth},
              {"nodes", decision.nodes}};
    std::string verdict = outcome.over() ? std::string(outcome.reason) : fmt::format("score {:+}", decision.score);
    if (is_decisive(decision.score)) {
        json["mate"] = moves_to_mate(decision.score);
        verdict =
            fmt::format("{} in {}", decision.score > 0 ? "wins" : "loses", std::abs(moves_to_mate(decision.score)));
    }
    const std::string policy = with_policy ? add_policy(rules, *player.model(), game, json) : "";
    print_result(common.json, json,
                 fmt::format("Value {:+.3f} for the side to move ({})\nBest move {}\nLine {}{}", value, verdict,
                             decision.line[0], written_line(game, decision.line), policy));
}

}  // namespace chessrl::cli
