#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/detail/other_games.hpp>
#include <chessrl/games/draughts/draughts.hpp>

#include <algorithm>

namespace chessrl::draughts {
namespace {

/// Takes a name such as `c3`, or a number from 1 to 32, off the front of lower-case text.
int take_square(std::string_view& text) {
    const bool named = text.size() >= 2 && text[0] >= 'a' && text[0] <= 'h';
    const std::string_view word = text.substr(0, named ? 2 : text.find_first_not_of("0123456789"));
    const auto number = parse_unsigned(named ? word.substr(1) : word);
    if (!number) fail("{} is not a square", quote(text));
    text.remove_prefix(word.size());
    if (!named && *number > 32 && *number <= 50)
        fail("square {} belongs to International draughts (10x10), not Russian", *number);
    if (*number < 1 || *number > (named ? 8 : 32)) fail("{} is not a square", quote(word));
    const int square = named ? square_at(word[0] - 'a', static_cast<int>(*number) - 1) : static_cast<int>(*number) - 1;
    if (square < 0) fail("{} is a light square", word);
    return square;
}

void read_pieces(std::string_view list, Bitboard& own, Bitboard other, Bitboard& kings) {
    for (std::string_view item : split(list, ',')) {
        if (item.empty()) continue;
        const bool is_king = item.starts_with('k');
        item.remove_prefix(is_king ? 1 : 0);
        const bool numbered = !item.empty() && item[0] <= '9';
        const int first = take_square(item);
        int last = first;
        if (numbered && item.starts_with('-')) last = take_square(item = item.substr(1));
        if (!item.empty() || last < first)
            fail("a piece list has squares between commas, and {} is not one", quote(list));
        for (int square = first; square <= last; ++square) {
            if (((own | other) & bit(square)) != 0) fail("there are two pieces on {}", square_name(square));
            own |= bit(square);
            kings |= is_king ? bit(square) : 0;
        }
    }
}

Position read_fen(std::string_view given) {
    if (given.size() > 1 << 16) fail("it is longer than {} bytes", 1 << 16);
    std::string text = lower_case(plain_typography(given));
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    if (text.ends_with('.')) text.pop_back();
    const std::vector<std::string_view> fields = split(text, ':');
    if (fields[0] != "w" && fields[0] != "b") fail("the side to move must be 'W' or 'B', as in W:Wa1,Kc3:Bb6,h8");

    std::array<Bitboard, 2> colors{};
    std::array<int, 2> lists{};
    Bitboard kings = 0;
    std::array<int, 2> counters{0, 1};
    for (const std::string_view field : std::span(fields).subspan(1)) {
        const auto count = field.empty() ? std::nullopt : parse_unsigned(field.substr(1));
        if (field.starts_with('w') || field.starts_with('b')) {
            const Color color = field[0] == 'w' ? white : black;
            read_pieces(field.substr(1), colors[color], colors[!color], kings);
            ++lists[color];
        } else if (count && (field[0] == 'h' || field[0] == 'f')) {  // the counters that some sites add
            counters[field[0] == 'h' ? 0 : 1] = static_cast<int>(std::min<std::uint64_t>(*count, 1U << 30));
        } else {
            fail("the field {} is not a list of pieces", quote(field));
        }
    }
    if (lists != std::array{1, 1}) fail("it needs one list of White's pieces and one of Black's");
    return {colors, kings, fields[0] == "w" ? white : black, counters[0], std::max(counters[1], 1)};
}

/// A move as it was written.
struct WrittenMove {
    std::vector<int> squares;
    /// In short notation, the file that the move starts on. The first of `squares` is then a placeholder.
    int start_file = -1;

    [[nodiscard]] bool starts_on(int square) const {
        return start_file < 0 ? square == squares.front() : file_of(square) == start_file;
    }
};

/// Russian texts often have the Cyrillic letters that look like a, c, e and x.
std::string without_cyrillic(std::string text) {
    for (const auto& [cyrillic, latin] :
         {std::pair{"\u0430", "a"}, {"\u0441", "c"}, {"\u0435", "e"}, {"\u0445", "x"}}) {
        for (std::size_t at = 0; (at = text.find(cyrillic, at)) != std::string::npos;) text.replace(at, 2, latin);
    }
    return text;
}

WrittenMove read_written_move(std::string_view written) {
    const std::string text = without_cyrillic(lower_case(plain_typography(trim(written))));
    std::string_view rest = text;
    WrittenMove move;
    if (text.size() > 2 && text[0] >= 'a' && text[0] <= 'h' && (text[1] < '0' || text[1] > '9')) {
        move = {{-1}, text[0] - 'a'};
        rest.remove_prefix(1);
    }
    while (true) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("-x: !?+#*")));
        if (rest.empty()) break;
        move.squares.push_back(take_square(rest));
    }
    if (move.squares.size() < 2) fail("it needs two squares, as in c3-d4");
    return move;
}

std::string path_text(const Path& path, bool captures) {
    std::vector<std::string> names;
    for (const int square : path) names.push_back(square_name(square));
    return join(names, captures ? ":" : "-");
}

std::vector<int> leg_lengths(const Path& path) {
    std::vector<int> lengths;
    for (std::size_t i = 1; i < path.size(); ++i) lengths.push_back(std::abs(rank_of(path[i]) - rank_of(path[i - 1])));
    return lengths;
}

/// Whether the path has these ends, and lands on the squares between them in this order.
bool passes(const Path& path, std::span<const int> squares) {
    std::size_t next = 1;
    for (std::size_t i = 1; i + 1 < path.size() && next + 1 < squares.size(); ++i)
        next += path[i] == squares[next] ? 1 : 0;
    return next + 1 == squares.size();
}

}  // namespace

std::string square_name(int square) {
    return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

Position parse_fen(std::string_view text) {
    try {
        return read_fen(text);
    } catch (const Error& error) {
        fail("bad FEN: {}{}", error.what(), other_game_hint(game_of_position(text), Draughts::name));
    }
}

std::string to_fen(const Position& position) {
    std::string fen = position.side_to_move() == white ? "W" : "B";
    for (const Color color : {white, black}) {
        std::vector<std::string> pieces;
        for (int index = 0; index < 64; ++index) {
            const int square = square_at(index / 8, index % 8);
            if (square < 0 || (position.pieces(color) & bit(square)) == 0) continue;
            pieces.push_back(fmt::format("{}{}", position.kind_at(square) == king ? "K" : "", square_name(square)));
        }
        fen += fmt::format(":{}{}", color == white ? 'W' : 'B', join(pieces, ","));
    }
    return fen;
}

Move parse_move(const Position& position, std::string_view text) {
    const WrittenMove written = in_context(quote(text) + " is not a move", [&] { return read_written_move(text); });
    const std::vector<int>& squares = written.squares;
    MoveList moves;
    legal_moves(position, moves);
    std::vector<Move> fitting;
    for (const Move move : moves) {
        if (!written.starts_on(move.from()) || move.to() != squares.back()) continue;
        const std::vector<Path> paths = paths_of(position, move);
        // A whole path is that move, even if a longer one passes through the same squares.
        if (std::ranges::any_of(paths, [&](const Path& path) { return std::ranges::equal(path, squares); }))
            return move;
        if (std::ranges::any_of(paths, [&](const Path& path) { return passes(path, squares); }))
            fitting.push_back(move);
    }
    if (fitting.empty()) {
        fail("illegal move {} in {}{}", quote(text), to_fen(position),
             capturers(position) != 0 ? ", where a capture must be made in full" : "");
    }
    if (fitting.size() > 1) {
        fail("ambiguous move {}: it could be {} or {}", quote(text), spellings(position, fitting[0])[0],
             spellings(position, fitting[1])[0]);
    }
    return fitting[0];
}

std::vector<std::string> spellings(const Position& position, Move move) {
    std::vector<std::string> texts;
    for (const Path& path : paths_of(position, move)) texts.push_back(path_text(path, move.captured() != 0));
    std::ranges::sort(texts);
    return texts;
}

std::string to_pdn(const Position& position, Move move) {
    MoveList moves;
    legal_moves(position, moves);
    const auto shares_ends = [&](Move other) { return other.from() == move.from() && other.to() == move.to(); };
    if (std::ranges::count_if(moves, shares_ends) == 1)
        return square_name(move.from()) + (move.captured() != 0 ? ':' : '-') + square_name(move.to());
    // Where a king goes straight on, the standard wants the square just behind the captured piece.
    const std::vector<Path> paths = paths_of(position, move);
    return path_text(*std::ranges::min_element(paths, {}, leg_lengths), true);
}

}  // namespace chessrl::draughts
