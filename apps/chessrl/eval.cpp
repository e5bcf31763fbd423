#include <numeric>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

/// Adds the five likeliest moves of a model's policy to the result, and returns them as text.
template <Game G>
std::string likeliest_moves(const Model& model, const GameState<G>& game, JsonObject& json) {
    const auto moves = game.legal_moves();
    const auto predictor = model_predictors<G>(model)();
    predictor->add(game.position(), moves);
    const std::span<const float> chances = predictor->run().probabilities(0);
    std::vector<std::size_t> order(moves.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return chances[i]; });
    std::vector<std::string> objects;
    std::vector<std::string> texts;
    for (const std::size_t i : std::span(order).first(std::min<std::size_t>(5, order.size()))) {
        objects.push_back(
            JsonObject().add("move", G::format_move(game.position(), moves[i])).add("probability", chances[i]).text());
        texts.push_back(fmt::format("{} {:.1f}%", G::record_move(game.position(), moves[i]), 100 * chances[i]));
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
    std::vector<std::string> line;
    std::vector<std::string> written;
    for (auto position = game.position(); const auto move : decision.line) {
        line.push_back(G::format_move(position, move));
        written.push_back(G::record_move(position, move));
        position = G::play(position, move);
    }
    const float value = score_to_value(decision.score);
    json.add("value", value).add("best", line[0]).add("score", decision.score).add("line", line);
    json.add("depth", decision.depth).add("nodes", decision.nodes);
    std::string verdict = outcome.over() ? std::string(outcome.reason) : fmt::format("score {:+}", decision.score);
    if (is_decisive(decision.score)) {
        json.add("mate", moves_to_mate(decision.score));
        verdict =
            fmt::format("{} in {}", decision.score > 0 ? "wins" : "loses", std::abs(moves_to_mate(decision.score)));
    }
    const std::string policy = with_policy ? likeliest_moves(*spec.model(), game, json) : "";
    print_result(common.json, json,
                 fmt::format("Value {:+.3f} for the side to move ({})\nBest move {}\nLine {}", value, verdict, line[0],
                             join(written, " ")) +
                     policy);
}

}  // namespace

void run_eval(const CommonArguments& common, const PlayerArguments& arguments) {
    const PlayerSpec spec(arguments.player);
    with_chosen_game(common, {spec}, [&]<class G>(G) { evaluate<G>(common, arguments, spec); });
}

}  // namespace chessrl::cli
