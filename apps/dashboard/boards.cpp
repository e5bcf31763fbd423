#include "boards.hpp"

#include <chessrl/match/game_catalog.hpp>

namespace chessrl::dashboard {
namespace {

AnyGame played_line(const Line& line) {
    if (line.moves.size() > Line::max_moves) fail("a game may have {} moves at most", Line::max_moves);
    AnyGame game =
        find_game(line.game).start(line.start.empty() ? std::nullopt : std::optional<std::string_view>(line.start));
    for (const std::string& move : line.moves) game->play(move);
    return game;
}

/// The two cells of each legal move, by its text.
Json cells_of_moves(const AnyGame& game) {
    Json cells = Json::object();
    const std::vector<std::string> moves = game->legal_moves();
    for (std::size_t i = 0; const auto& ends : game->legal_cells()) cells[moves[i++]] = ends;
    return cells;
}

}  // namespace

Json board_json(const Line& line) {
    const AnyGame game = played_line(line);
    const GameEntry::About& about = find_game(line.game).about();
    Json pieces = Json::array();
    for (const Placed piece : game->pieces())
        pieces.push_back({{"cell", game->cell(piece.square)}, {"white", piece.color == white}, {"kind", piece.kind}});
    const Outcome outcome = game->outcome();
    std::vector<std::string> legal;
    if (!outcome.over()) legal = game->legal_paths().value_or(game->legal_moves());
    Json last_cells = Json::array();
    if (AnyGame before = game; before->plies() > 0) {
        const std::string last = before->undo();
        last_cells = cells_of_moves(before)[last];
    }
    return {{"game", about.name},
            {"files", about.files},
            {"ranks", about.ranks},
            {"fen", game->position()},
            {"whiteMoves", game->side_to_move() == white},
            {"pieces", pieces},
            {"legal", legal},
            {"legalCells", cells_of_moves(game)},
            {"lastCells", last_cells},
            {"firstPly", game->plies_before_start()},
            {"moves", game->moves()},
            {"written", game->record_moves()},
            {"result", result_token(outcome.result)},
            {"reason", outcome.reason}};
}

Thought think(const Model& model, const Line& line, const Limits& limits, std::size_t candidates) {
    const GameEntry& rules = find_game(line.game);
    const AnyGame game = played_line(line);
    Thought thought{.best = {line.game, game->position()}, .by_policy = has_policy(model)};
    if (const Outcome outcome = game->outcome(); outcome.over()) {
        thought.value = reward(outcome.result, white);
        return thought;
    }
    const auto for_white = [&](int score) { return score_to_value(game->side_to_move() == white ? score : -score); };
    AnyAgent agent = rules.agent(PlayerSpec(model, "model"), {.hash_bytes = 1 << 20});
    agent.new_game(game->hash());
    const std::vector<AnyDecision> decisions = agent.rank(game, limits, thought.by_policy ? 1 : candidates);
    thought.best.moves = decisions[0].line;
    thought.value = for_white(decisions[0].score);
    if (thought.by_policy) {
        for (const auto& [move, probability] : rules.likeliest_moves(model, game, candidates))
            thought.candidates.push_back({move, probability});
    } else {
        for (const AnyDecision& decision : decisions)
            thought.candidates.push_back({decision.line[0], for_white(decision.score)});
    }
    return thought;
}

Json thought_json(const Thought& thought) {
    Json candidates = Json::array();
    for (const auto& [move, figure] : thought.candidates) {
        const Json after = board_json({thought.best.game, thought.best.start, {move}});
        candidates.push_back({{"move", move}, {"written", after["written"][0]}, {"figure", figure}});
    }
    return {{"board", board_json(thought.best)},
            {"value", thought.value},
            {"candidates", candidates},
            {"byPolicy", thought.by_policy}};
}

Json games_json(RecordFiles& files) {
    constexpr std::size_t max_games = 2000;
    Json games = Json::array();
    game_of(files).read_games(files, [&](const AnyGame& game, const RawRecord& record) {
        games.push_back({{"white", record.tag("White").value_or("?")},
                         {"black", record.tag("Black").value_or("?")},
                         {"round", record.tag("Round").value_or("?")},
                         {"result", result_token(record.result)},
                         {"game", game->name()},
                         {"start", game->start()},
                         {"moves", game->moves()}});
        return games.size() < max_games;
    });
    return games;
}

}  // namespace chessrl::dashboard
