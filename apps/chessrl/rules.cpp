#include <chessrl/games/perft.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_perft(const CommonArguments& common, const PositionArguments& arguments, int depth) {
    with_chosen_game(common, {}, [&]<class G>(G) {
        const GameState<G> game = game_from<G>(common, arguments);
        const Stopwatch watch;
        const std::uint64_t nodes = perft<G>(game.position(), depth);
        const double seconds = watch.seconds();
        print_result(common.json, JsonObject().add("nodes", nodes).add("seconds", seconds),
                     fmt::format("{} nodes in {:.3f} s", nodes, seconds));
    });
}

void run_position(const CommonArguments& common, const PositionArguments& arguments) {
    with_chosen_game(common, {}, [&]<class G>(G) {
        const GameState<G> game = game_from<G>(common, arguments);
        std::vector<std::string> moves;
        for (const auto move : game.legal_moves()) moves.push_back(G::format_move(game.position(), move));
        std::ranges::sort(moves);
        const std::string fen = G::format_position(game.position());
        const Outcome outcome = game.outcome();
        print_result(common.json, JsonObject().add("fen", fen).add("outcome", outcome.reason).add("moves", moves),
                     fmt::format("{}\nFEN: {}\nOutcome: {}\nMoves: {}", G::diagram(game.position(), white), fen,
                                 outcome.reason, join(moves, " ")));
    });
}

}  // namespace chessrl::cli
