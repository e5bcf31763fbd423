#include <chessrl/core/detail/text.hpp>
#include <chessrl/games/connect_four/connect_four.hpp>
#include <chessrl/games/detail/other_games.hpp>

#include <algorithm>

namespace chessrl::connect_four {
namespace {

constexpr std::string_view disc_letters = "xo";

Position read_rows(std::span<const std::string_view> fields) {
    const std::vector<std::string_view> lines = split(fields[0], '/');
    if (lines.size() != rows) fail("the board needs {} rows, and has {}", rows, lines.size());
    std::array<Bitboard, 2> discs{};
    for (int row = 0; row < rows; ++row) {
        int column = 0;
        for (const char c : lines[rows - 1 - row]) {
            const std::size_t color = disc_letters.find(c);
            const bool is_disc = color != std::string_view::npos;
            if (!is_disc && (c < '1' || c > '9')) fail("row {} holds more than x, o and digits", row + 1);
            if (is_disc && column < columns) discs[color] |= bit(row * columns + column);
            column += is_disc ? 1 : c - '0';
        }
        if (column != columns) fail("row {} has {} squares, not {}", row + 1, column, columns);
    }
    const Position position(discs);
    const std::string_view mover = disc_letters.substr(position.side_to_move(), 1);
    if (fields.size() > 1 && fields[1] != mover) fail("by the number of discs, the side to move is {}", mover);
    if (fields.size() > 2) fail("unexpected text after the side to move: {}", quote(fields[2]));
    return position;
}

Position read_columns(std::span<const std::string_view> fields) {
    const bool scored = fields.size() == 2 && fields[0].size() > 1 && parse_integer(fields[1]);
    Position position;
    for (const std::string_view field : fields.first(scored ? 1 : fields.size())) {
        for (const char& column : field) position = position.after(parse_move(position, {&column, 1}));
    }
    return position;
}

}  // namespace

Position::Position(std::array<Bitboard, 2> discs) : discs_(discs) {
    if ((discs[white] & discs[black]) != 0 || (occupied() & ~board) != 0) fail("every disc needs a square of its own");
    if ((occupied() >> 8 & ~occupied()) != 0) fail("a disc has an empty square under it");
    const int lead = count_bits(discs[white]) - count_bits(discs[black]);
    if (lead != 0 && lead != 1) fail("x moves first, so it has as many discs as o or one more");
    side_ = lead == 0 ? white : black;
    if (has_four(discs[side_])) fail("the side to move already has four in a row");
    lost_ = has_four(discs[!side_]);
}

Position parse_position(std::string_view text) {
    try {
        constexpr std::size_t max_length = 1 << 16;
        if (text.size() > max_length) fail("it is longer than {} bytes", max_length);
        std::string plain = lower_case(plain_typography(text));
        std::erase(plain, '"');
        const std::vector<std::string_view> fields = split_words(plain);
        if (fields.empty()) fail("it is empty");
        return fields[0].find('/') != std::string_view::npos ? read_rows(fields) : read_columns(fields);
    } catch (const Error& error) {
        fail("bad position: {}{}", error.what(), other_game_hint(game_of_position(text), Connect4::name));
    }
}

std::string format_position(const Position& position) {
    std::string text;
    for (int row = rows - 1; row >= 0; --row) {
        for (int column = 0; column < columns; ++column) {
            const Bitboard square = bit(row * columns + column);
            if ((position.occupied() & square) != 0) {
                text += disc_letters[(position.discs(white) & square) != 0 ? white : black];
            } else if (column > 0 && text.back() < '8') {
                ++text.back();
            } else {
                text += '1';
            }
        }
        text += row > 0 ? '/' : ' ';
    }
    return text + disc_letters[position.side_to_move()];
}

Move parse_move(const Position& position, std::string_view text) {
    const std::string_view column = trim(text.substr(0, text.find_last_not_of("!?+#") + 1));
    if (column.size() != 1 || column[0] < '1' || column[0] >= '1' + columns)
        fail("{} is not a move: give a column from 1 to {}", quote(text), columns);
    MoveList moves;
    append_moves(position.playable() & first_column << (column[0] - '1'), moves);
    if (moves.empty())
        fail("illegal move {}: {}", quote(text), position.lost() ? "the game is over" : "the column is full");
    return moves[0];
}

}  // namespace chessrl::connect_four
