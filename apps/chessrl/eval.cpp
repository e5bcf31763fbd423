#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

template <Game G>
void evaluate(const CommonArguments& common, const PlayerArguments& arguments, const Player<G>& player) {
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
    Decision<G> decision = agent->choose({game, limits_from(arguments.limits, {.nodes = 500'000})});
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
    print_result(common.json, json,
                 fmt::format("Value {:+.3f} for the side to move ({})\nBest move {}\nLine {}", value, verdict, line[0],
                             join(written, " ")));
}

}  // namespace

void run_eval(const CommonArguments& common, const PlayerArguments& arguments) {
    const PlayerSpec spec(arguments.player);
    with_chosen_game(common, {spec}, [&]<class G>(G) { evaluate(common, arguments, spec.player<G>()); });
}

}  // namespace chessrl::cli
