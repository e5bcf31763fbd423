#include <chessrl/games/perft.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

namespace {

std::vector<std::string> all_paths(const GameState<Draughts>& game) {
    std::vector<std::string> paths;
    for (const draughts::Move move : game.legal_moves())
        std::ranges::move(draughts::spellings(game.position(), move), std::back_inserter(paths));
    std::ranges::sort(paths);
    return paths;
}

}  // namespace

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
        JsonObject json;
        json.add("fen", fen).add("outcome", outcome.reason).add("moves", moves);
        if constexpr (std::is_same_v<G, Draughts>) json.add("paths", all_paths(game));
        print_result(common.json, json,
                     fmt::format("{}\nFEN: {}\nOutcome: {}\nMoves: {}", G::diagram(game.position(), white), fen,
                                 outcome.reason, join(moves, " ")));
    });
}

}  // namespace chessrl::cli
