#pragma once

#include <chessrl/games/game_state.hpp>

#include <string>
#include <utility>
#include <vector>

namespace chessrl {

/// "1-0", "0-1", "1/2-1/2" or "*".
std::string_view result_token(Result result);

using Tags = std::vector<std::pair<std::string, std::string>>;

/// The tags of a game record that do not follow from its moves.
struct RecordHeader {
    std::string event = "?";
    std::string round = "?";
    std::string white = "?";
    std::string black = "?";
    /// The result, whose reason becomes a closing comment.
    Outcome outcome{};
    Tags more{};
};

namespace detail {
std::string format_tag(std::string_view name, std::string_view value);
std::string format_record(const RecordHeader& header, std::string_view more_tags, std::vector<std::string> tokens);
}  // namespace detail

/// One game as PGN or PDN, ending in a blank line. It holds no date, so that it repeats byte for byte.
template <Game G>
std::string format_record(const GameState<G>& game, const RecordHeader& header) {
    auto position = game.start();
    std::string tags(G::variant_tag(position));
    const std::string fen = G::format_position(position);
    if (fen != G::format_position(G::start()))
        tags += detail::format_tag("SetUp", "1") + detail::format_tag("FEN", fen);

    std::vector<std::string> tokens;
    int number = G::move_number(position);
    for (const auto move : game.moves()) {
        const bool white_moves = G::side_to_move(position) == white;
        std::string token = white_moves || tokens.empty() ? std::to_string(number) + (white_moves ? ". " : "... ") : "";
        tokens.push_back(token + G::record_move(position, move));
        number += white_moves ? 0 : 1;
        position = G::play(position, move);
    }
    return detail::format_record(header, tags, std::move(tokens));
}

}  // namespace chessrl
