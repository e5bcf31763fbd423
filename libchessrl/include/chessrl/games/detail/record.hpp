#pragma once

#include <chessrl/games/detail/game_state.hpp>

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
    /// Who moves first, and who second.
    std::string white = "?";
    std::string black = "?";
    /// The result, whose reason becomes a closing comment.
    Outcome outcome{};
    Tags more{};
    /// Unknown by default, so that a record repeats byte for byte.
    std::string date = "????.??.??";
};

namespace detail {
std::string format_tag(std::string_view name, std::string_view value);
/// The tokens in lines of at most 79 characters, as far as each is that short, and then a blank line.
std::string format_movetext(std::span<const std::string> tokens);
/// PDN 3.0 ends every game with an asterisk, and has the result only in its tag.
inline std::string_view terminator_of(std::string_view record_extension, Result result) {
    return record_extension == "pdn" ? "*" : result_token(result);
}
/// What a game's records have in common.
struct RecordStyle {
    std::string_view extension;
    SideNames side_names;
    bool win_counts_two;
};
std::string format_record(const RecordHeader& header, std::string_view more_tags, std::vector<std::string> tokens,
                          const RecordStyle& style);
}  // namespace detail

/// One game as PGN or PDN, ending in a blank line.
/// `comments` are about the game's first positions: one before the first move, and then one after each move. Empty ones
/// are left out.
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
    if (!comments.empty() && !comments[0].empty()) tokens.push_back("{" + comments[0] + "}");
    for (std::size_t plies = 0; const auto move : game.moves()) {
        const bool white_moves = G::side_to_move(position) == white;
        std::string token = white_moves || plies == 0 ? std::to_string(number) + (white_moves ? ". " : "... ") : "";
        tokens.push_back(token + G::record_move(position, move));
        ++plies;
        if (plies < comments.size() && !comments[plies].empty()) tokens.push_back("{" + comments[plies] + "}");
        number += white_moves ? 0 : 1;
        position = G::play(position, move);
    }
    return detail::format_record(header, tags, std::move(tokens),
                                 {G::record_extension, G::side_names, G::win_counts_two});
}

}  // namespace chessrl
