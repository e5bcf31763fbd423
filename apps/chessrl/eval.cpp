#include <chessrl/search/analysis.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

/// Adds the five likeliest moves of a model's policy to the result, and returns them as text.
template <Game G>
std::string add_policy(const Model& model, const GameState<G>& game, JsonObject& json) {
    std::vector<std::string> objects;
    std::vector<std::string> texts;
    for (const auto& [move, probability] : likeliest_moves(model, game, 5)) {
        objects.push_back(
            JsonObject().add("move", G::format_move(game.position(), move)).add("probability", probability).text());
        texts.push_back(fmt::format("{} {:.1f}%", G::record_move(game.position(), move), 100 * probability));
    }
    json.add_json("policy", fmt::format("[{}]", join(objects, ", ")));
    return "\nLikeliest " + join(texts, ", ");
}

template <Game G>
void evaluate(const CommonArguments& common, const PlayerArguments& arguments, const PlayerSpec& spec) {
    const Player<G> player = spec.player<G>();
    const bool with_policy = spec.model() && has_policy(*spec.model());
    const GameState<G> game = game_from<G>(common, arguments.position);
    const Outcome outcome = game.outcome();
    JsonObject json;
    json.add("outcome", outcome.reason);
    if (game.legal_moves().empty()) {
        const int value = reward(outcome.result, game.side_to_move());
        print_result(common.json, json.add("value", value).add_json("best", "null"),
                     fmt::format("Value {:+} for the side to move: {}", value, outcome.reason));
        return;
    }

    const auto agent = player.make_agent({});
    agent->new_game(arguments.seed);
    Decision<G> decision =
        agent->choose({game, limits_from(arguments.limits, {.nodes = with_policy ? 5000U : 500'000U})});
    if (outcome.over()) decision.score = 0;
    const std::vector<std::string> line = format_line<G>(game.position(), decision.line);
    const std::vector<std::string> written = record_line<G>(game.position(), decision.line);
    const float value = score_to_value(decision.score);
    json.add("value", value).add("best", line[0]).add("score", decision.score).add("line", line);
    json.add("depth", decision.depth).add("nodes", decision.nodes);
    std::string verdict = outcome.over() ? std::string(outcome.reason) : fmt::format("score {:+}", decision.score);
    if (is_decisive(decision.score)) {
        json.add("mate", moves_to_mate(decision.score));
        verdict =
            fmt::format("{} in {}", decision.score > 0 ? "wins" : "loses", std::abs(moves_to_mate(decision.score)));
    }
    const std::string policy = with_policy ? add_policy(*spec.model(), game, json) : "";
    print_result(common.json, json,
                 fmt::format("Value {:+.3f} for the side to move ({})\nBest move {}\nLine {}", value, verdict, line[0],
                             join(written, " ")) +
                     policy);
}

}  // namespace

void run_eval(const CommonArguments& common, const PlayerArguments& arguments) {
    PlayerSpec spec(arguments.player);
    use_device(common.device, {&spec});
    with_chosen_game(common, {spec}, [&]<class G>(G) { evaluate<G>(common, arguments, spec); });
}

}  // namespace chessrl::cli
