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
/// `terminator` ends the moves.
std::string format_record(const RecordHeader& header, std::string_view more_tags, std::vector<std::string> tokens,
                          std::string_view terminator);
}  // namespace detail

/// One game as PGN or PDN, ending in a blank line. It holds no date, so that it repeats byte for byte.
/// `comments` is empty, or has a text for each move, which follows it in braces unless it is empty.
template <Game G>
std::string format_record(const GameState<G>& game, const RecordHeader& header,
                          std::span<const std::string> comments = {}) {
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
        token += G::record_move(position, move);
        if (tokens.size() < comments.size() && !comments[tokens.size()].empty())
            token += " {" + comments[tokens.size()] + "}";
        tokens.push_back(std::move(token));
        number += white_moves ? 0 : 1;
        position = G::play(position, move);
    }
    // PDN 3.0 ends every game with an asterisk, and has the result only in its tag.
    const std::string_view terminator = G::record_extension == "pdn" ? "*" : result_token(header.outcome.result);
    return detail::format_record(header, tags, std::move(tokens), terminator);
}

}  // namespace chessrl
