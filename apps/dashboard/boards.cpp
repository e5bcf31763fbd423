#include "boards.hpp"

#include <chessrl/chessrl.hpp>

namespace chessrl::dashboard {
namespace {

constexpr std::size_t small_hash_bytes = 1 << 20;

}  // namespace

Json cells_of_moves(const AnyGame& game) {
    Json cells = Json::object();
    const std::vector<std::string> moves = game->legal_moves();
    for (std::size_t i = 0; const auto& ends : game->legal_cells()) cells[moves[i++]] = ends;
    return cells;
}

AnyGame Line::played() const {
    if (moves.size() > max_moves) fail("a game may have {} moves at most", max_moves);
    AnyGame played = find_game(game).start(start.empty() ? std::nullopt : std::optional<std::string_view>(start));
    for (const std::string& move : moves) played->play(move);
    return played;
}

Json board_json(const Line& line) {
    const AnyGame game = line.played();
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
            {"sides", about.side_names},
            {"fen", game->position()},
            {"whiteMoves", game->side_to_move() == white},
            {"mustRespond", game->must_respond()},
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

Thought think(const Model& model, const Line& line, Limits limits, std::size_t candidates) {
    const GameEntry& rules = find_game(line.game);
    const PlayerSpec player(model, "model");
    AnyAgent agent = rules.agent(player, {.hash_bytes = small_hash_bytes});
    const AnyGame game = line.played();
    Thought thought{.position = line};
    if (const Outcome outcome = game->outcome(); outcome.over()) {
        thought.value = reward(outcome.result, white);
        return thought;
    }

    const auto take = [&](const AnyDecision& decision) {
        thought.best = decision.line;
        thought.value = score_to_value(game->side_to_move() == white ? decision.score : -decision.score);
    };
    const auto list = [&](Thought::Figures figures, const MoveChances& chances) {
        thought.figures = figures;
        for (const auto& [move, probability] : chances) thought.candidates.push_back({move, probability});
    };
    agent.new_game(game->hash());
    if (player.way() == "mcts") {
        const auto [decision, chances] = rules.search_policy(model, game, limits, candidates);
        take(decision);
        list(Thought::Figures::search_policy, chances);
    } else if (player.way() == "policy") {
        take(agent.choose(game, limits));
        list(Thought::Figures::policy, rules.likeliest_moves(model, game, candidates));
    } else {
        // Only an alpha-beta search finds all the candidates at once.
        if (player.way() != "alphabeta") limits.movetime /= static_cast<std::int64_t>(candidates);
        const std::vector<AnyDecision> decisions = agent.rank(game, limits, candidates);
        take(decisions[0]);
        for (const AnyDecision& decision : decisions)
            thought.candidates.push_back({decision.line[0], score_to_value(decision.score)});
    }
    return thought;
}

Json thought_json(const Thought& thought) {
    static constexpr std::array figures{"values", "policy", "searchPolicy"};
    const AnyGame game = thought.position.played();
    Json cells = cells_of_moves(game);
    Json candidates = Json::array();
    for (const auto& [move, figure] : thought.candidates)
        candidates.push_back({{"written", game->record_move(move)}, {"cells", cells[move]}, {"figure", figure}});
    Line whole = thought.position;
    whole.moves.insert(whole.moves.end(), thought.best.begin(), thought.best.end());
    return {{"end", board_json(whole)},
            {"plies", game->plies()},
            {"whiteMoves", game->side_to_move() == white},
            {"value", thought.value},
            {"figures", figures.at(static_cast<std::size_t>(thought.figures))},
            {"candidates", candidates}};
}

std::string reply(const Model& model, const Line& line, const Limits& limits, std::optional<int> level,
                  std::uint64_t seed) {
    PlayerSpec player(model, "model");
    player.vary_games();
    if (level) player.limit_strength(*level);
    AnyAgent agent = find_game(line.game).agent(player);
    // Each move has a new agent, which would draw the same numbers again from the game's seed alone.
    agent.new_game(Random(seed, {line.moves.size()}).next());
    return agent.choose(line.played(), limits).line[0];
}

Json games_json(RecordFiles& files) {
    constexpr std::size_t max_games = 2000;
    Json games = Json::array();
    game_of(files).read_games(files, [&](const AnyGame& game, const RawRecord& record) {
        games.push_back({{"white", record.player(white).value_or("?")},
                         {"black", record.player(black).value_or("?")},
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
