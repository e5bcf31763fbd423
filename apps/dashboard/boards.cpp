#include "boards.hpp"

#include <chessrl/games/record.hpp>
#include <chessrl/match/player_spec.hpp>
#include <chessrl/search/analysis.hpp>

namespace chessrl::dashboard {
namespace {

template <Game G>
GameState<G> game_of(const Line& line) {
    if (line.moves.size() > Line::max_moves) fail("a game may have {} moves at most", Line::max_moves);
    GameState<G> game(line.start.empty() ? G::start() : G::parse_position(line.start));
    for (const std::string& move : line.moves) game.play(move);
    return game;
}

/// Each way to write a move that names the squares which a hand would visit.
std::vector<std::string> ways_to_enter(const chess::Position& position, chess::Move move) {
    return {chess::to_uci(position, move)};
}
std::vector<std::string> ways_to_enter(const draughts::Position& position, draughts::Move move) {
    return draughts::spellings(position, move);
}

template <Game G>
Json board_of(const GameState<G>& game) {
    const auto& position = game.position();
    Json pieces = Json::array();
    G::for_each_piece(position, [&](Placed piece) {
        pieces.push_back({{"cell", G::cell(piece.square)}, {"white", piece.color == white}, {"kind", piece.kind}});
    });
    std::vector<std::string> legal;
    const Outcome outcome = game.outcome();
    for (const auto move : outcome.over() ? typename G::MoveList() : game.legal_moves())
        std::ranges::move(ways_to_enter(position, move), std::back_inserter(legal));
    return {{"game", G::name},
            {"fen", G::format_position(position)},
            {"whiteMoves", game.side_to_move() == white},
            {"pieces", pieces},
            {"legal", legal},
            {"firstPly", 2 * G::move_number(game.start()) - (G::side_to_move(game.start()) == white ? 2 : 1)},
            {"moves", format_line<G>(game.start(), game.moves())},
            {"written", record_line<G>(game.start(), game.moves())},
            {"result", result_token(outcome.result)},
            {"reason", outcome.reason}};
}

template <Game G>
Thought think_in(const Model& model, const GameState<G>& game, const Limits& limits, std::size_t candidates) {
    const auto& position = game.position();
    Thought thought{.best = {std::string(G::name), G::format_position(position)}, .by_policy = has_policy(model)};
    if (const Outcome outcome = game.outcome(); outcome.over()) {
        thought.value = reward(outcome.result, white);
        return thought;
    }
    const auto for_white = [&](int score) { return score_to_value(game.side_to_move() == white ? score : -score); };
    const auto agent = PlayerSpec(model, "model").player<G>().make_agent({.hash_bytes = 1 << 20});
    agent->new_game(G::hash(position));
    const auto decisions = best_decisions(*agent, game, limits, thought.by_policy ? 1 : candidates);
    thought.best.moves = format_line<G>(position, decisions[0].line);
    thought.value = for_white(decisions[0].score);
    if (thought.by_policy) {
        for (const auto& [move, probability] : likeliest_moves(model, game, candidates))
            thought.candidates.push_back({G::format_move(position, move), probability});
    } else {
        for (const Decision<G>& decision : decisions)
            thought.candidates.push_back({G::format_move(position, decision.best()), for_white(decision.score)});
    }
    return thought;
}

}  // namespace

Json board_json(const Line& line) {
    return with_game(line.game, [&]<class G>(G) { return board_of(game_of<G>(line)); });
}

Thought think(const Model& model, const Line& line, const Limits& limits, std::size_t candidates) {
    return with_game(line.game, [&]<class G>(G) { return think_in(model, game_of<G>(line), limits, candidates); });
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
    with_game(files.game(), [&]<class G>(G) {
        GameState<G> game;
        while (const RawRecord* record = games.size() < max_games ? files.next(game) : nullptr) {
            games.push_back({{"white", record->tag("White").value_or("?")},
                             {"black", record->tag("Black").value_or("?")},
                             {"round", record->tag("Round").value_or("?")},
                             {"result", result_token(record->result)},
                             {"game", G::name},
                             {"start", G::format_position(game.start())},
                             {"moves", format_line<G>(game.start(), game.moves())}});
        }
    });
    return games;
}

}  // namespace chessrl::dashboard
