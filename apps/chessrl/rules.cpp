#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_perft(const CommonArguments& common, const PositionArguments& arguments, int depth) {
    const GameEntry& rules = chosen_game(common);
    const AnyGame game = game_from(rules, common, arguments);
    const Stopwatch watch;
    const std::uint64_t nodes = rules.perft(game, depth);
    const double seconds = watch.seconds();
    print_result(common.json, {{"nodes", nodes}, {"seconds", seconds}},
                 fmt::format("{} nodes in {:.3f} s", nodes, seconds));
}

void run_position(const CommonArguments& common, const PositionArguments& arguments) {
    const AnyGame game = game_from(chosen_game(common), common, arguments);
    std::vector<std::string> moves = game->legal_moves();
    std::ranges::sort(moves);
    const std::string_view outcome = game->outcome().reason;
    Json json{{"fen", game->position()}, {"outcome", outcome}, {"moves", moves}};
    if (auto paths = game->legal_paths()) {
        std::ranges::sort(*paths);
        json["paths"] = *paths;
    }
    print_result(common.json, json,
                 fmt::format("{}\nFEN: {}\nOutcome: {}\nMoves: {}", game->diagram(white), game->position(), outcome,
                             join(moves, " ")));
}

void run_conformance(const CommonArguments& common, const ConformanceOptions& options) {
    const GameEntry& rules = chosen_game(common);
    const std::string_view name = rules.about().name;
    const std::vector<std::string> faults = rules.faults(options);
    print_result(common.json, {{"game", name}, {"games", options.games}, {"faults", faults}},
                 faults.empty() ? fmt::format("{} passes every check in {} random games.", name, options.games)
                                : join(faults, "\n"));
    if (!faults.empty()) throw std::runtime_error(fmt::format("{} fails {} of the checks", name, faults.size()));
}

}  // namespace chessrl::cli
