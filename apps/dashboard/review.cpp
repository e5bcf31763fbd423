#include "review.hpp"

#include <chessrl/chessrl.hpp>

namespace chessrl::dashboard {

Line read_pasted_game(const std::string& game, const std::string& text) {
    const AnyGame read = find_game(game).read_record(text);
    return {game, read->start(), read->moves()};
}

Json review_json(const Model& model, const Line& line, const std::atomic<bool>& stop) {
    constexpr std::int64_t all_milliseconds = 6000;
    constexpr std::array verdicts{"", "inaccuracy", "mistake", "blunder"};
    AnyGame game = line.played();
    if (game->plies() == 0) fail("the game has no moves to analyse");
    const std::int64_t each = std::clamp<std::int64_t>(all_milliseconds / std::ssize(line.moves), 2, 100);
    const AnalysedGame analysed =
        analyse_game(PlayerSpec(model, "model"), game, {.limits = {.movetime = each, .stop = &stop}, .threads = 1});

    const std::vector<std::string> played = game->moves();
    while (game->plies() > 0) game->undo();
    Json plies = Json::array();
    for (const AnalysedPosition& position : analysed.positions) {
        Json& ply = plies.emplace_back(
            Json{{"value", score_to_value(position.mover == white ? position.score : -position.score)},
                 {"verdict", verdicts.at(static_cast<std::size_t>(position.verdict))}});
        if (position.verdict != MoveVerdict::sound) {
            AnyGame better = game;
            better->play(position.line[0]);
            ply["better"] = {{"written", position.line[0]}, {"cells", cells_of_moves(game)[better->moves().back()]}};
        }
        if (plies.size() <= played.size()) game->play(played[plies.size() - 1]);
    }
    return {{"game", board_json(line)},
            {"start", game->start()},
            {"plies", plies},
            {"accuracies", {analysed.sides[white].accuracy, analysed.sides[black].accuracy}}};
}

}  // namespace chessrl::dashboard
