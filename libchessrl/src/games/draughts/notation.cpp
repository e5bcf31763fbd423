#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/detail/other_games.hpp>
#include <chessrl/games/draughts/draughts.hpp>

#include <algorithm>

namespace chessrl::draughts {
namespace {

template <class R>
std::string square_name(int square) {
    if (R::numbers_squares) return std::to_string(square + 1);
    return {static_cast<char>('a' + file_of<R>(square)), static_cast<char>('1' + rank_of<R>(square))};
}

template <class R>
constexpr const char* capture_sign = R::numbers_squares ? "x" : ":";

/// Takes a square's number, or on the Russian board a name such as `c3`, off the front of lower-case text.
template <class R>
int take_square(std::string_view& text) {
    const bool named = text.size() >= 2 && text[0] >= 'a' && text[0] <= 'h';
    const std::string_view word = text.substr(0, named ? 2 : text.find_first_not_of("0123456789"));
    const auto number = parse_unsigned(named ? word.substr(1) : word);
    if (!number) fail("{} is not a square", quote(text));
    text.remove_prefix(word.size());
    if (named && R::numbers_squares) fail("{} draughts numbers its squares, and has none called {}", R::title, word);
    if (!named && *number > R::squares && *number <= InternationalRules::squares)
        fail("square {} belongs to International draughts (10x10), not Russian", *number);
    if (*number < 1 || std::cmp_greater(*number, named ? R::side : R::squares)) fail("{} is not a square", quote(word));
    const int square =
        named ? square_at<R>(word[0] - 'a', static_cast<int>(*number) - 1) : static_cast<int>(*number) - 1;
    if (square < 0) fail("{} is a light square", word);
    return square;
}

template <class R>
void read_pieces(std::string_view list, Bitboard& own, Bitboard other, Bitboard& kings) {
    for (std::string_view item : split(list, ',')) {
        if (item.empty()) continue;
        const bool is_king = item.starts_with('k');
        item.remove_prefix(is_king ? 1 : 0);
        const bool numbered = !item.empty() && item[0] <= '9';
        const int first = take_square<R>(item);
        int last = first;
        if (numbered && item.starts_with('-')) last = take_square<R>(item = item.substr(1));
        if (!item.empty() || last < first)
            fail("a piece list has squares between commas, and {} is not one", quote(list));
        for (int square = first; square <= last; ++square) {
            if (((own | other) & bit<R>(square)) != 0) fail("there are two pieces on {}", square_name<R>(square));
            own |= bit<R>(square);
            kings |= is_king ? bit<R>(square) : 0;
        }
    }
}

template <class R>
PositionOf<R> read_fen(std::string_view given) {
    if (given.size() > 1 << 16) fail("it is longer than {} bytes", 1 << 16);
    std::string text = lower_case(plain_typography(given));
    std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    if (text.ends_with('.')) text.pop_back();
    const std::vector<std::string_view> fields = split(text, ':');
    if (fields[0] != "w" && fields[0] != "b")
        fail("the side to move must be 'W' or 'B', as in {}",
             R::numbers_squares ? "W:W31,K47:B1-5" : "W:Wa1,Kc3:Bb6,h8");

    std::array<Bitboard, 2> colors{};
    std::array<int, 2> lists{};
    Bitboard kings = 0;
    std::array<int, 2> counters{0, 1};
    for (const std::string_view field : std::span(fields).subspan(1)) {
        const auto count = field.empty() ? std::nullopt : parse_unsigned(field.substr(1));
        if (field.starts_with('w') || field.starts_with('b')) {
            const Color color = field[0] == 'w' ? white : black;
            read_pieces<R>(field.substr(1), colors[color], colors[!color], kings);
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

template <class R>
WrittenMove read_written_move(std::string_view written) {
    const std::string text = without_cyrillic(lower_case(plain_typography(trim(written))));
    std::string_view rest = text;
    WrittenMove move;
    if (!R::numbers_squares && text.size() > 2 && text[0] >= 'a' && text[0] <= 'h' &&
        (text[1] < '0' || text[1] > '9')) {
        move = {{-1}, text[0] - 'a'};
        rest.remove_prefix(1);
    }
    while (true) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("-x: !?+#*")));
        if (rest.empty()) break;
        move.squares.push_back(take_square<R>(rest));
    }
    if (move.squares.size() < 2) fail("it needs two squares, as in {}", R::numbers_squares ? "32-28" : "c3-d4");
    return move;
}

template <class R>
std::string path_text(const Path& path, bool captures) {
    std::vector<std::string> names;
    for (const int square : path) names.push_back(square_name<R>(square));
    return join(names, captures ? capture_sign<R> : "-");
}

template <class R>
std::vector<int> leg_lengths(const Path& path) {
    std::vector<int> lengths;
    for (std::size_t i = 1; i < path.size(); ++i)
        lengths.push_back(std::abs(rank_of<R>(path[i]) - rank_of<R>(path[i - 1])));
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

template <class R>
PositionOf<R> parse_fen(std::string_view text) {
    try {
        return read_fen<R>(text);
    } catch (const Error& error) {
        fail("bad FEN: {}{}", error.what(), other_game_hint(game_of_position(text), R::name));
    }
}

template <class R>
std::string to_fen(const PositionOf<R>& position) {
    std::string fen = position.side_to_move() == white ? "W" : "B";
    for (const Color color : {white, black}) {
        std::vector<std::string> pieces;
        for (int index = 0; index < (R::numbers_squares ? R::squares : R::side * R::side); ++index) {
            const int square = R::numbers_squares ? index : square_at<R>(index / R::side, index % R::side);
            if (square < 0 || (position.pieces(color) & bit<R>(square)) == 0) continue;
            pieces.push_back(fmt::format("{}{}", position.kind_at(square) == king ? "K" : "", square_name<R>(square)));
        }
        fen += fmt::format(":{}{}", color == white ? 'W' : 'B', join(pieces, ","));
    }
    return fen;
}

template <class R>
MoveOf<R> parse_move(const PositionOf<R>& position, std::string_view text) {
    const WrittenMove written = in_context(quote(text) + " is not a move", [&] { return read_written_move<R>(text); });
    const std::vector<int>& squares = written.squares;
    MoveListOf<R> moves;
    legal_moves(position, moves);
    std::vector<MoveOf<R>> fitting;
    for (const MoveOf<R> move : moves) {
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

template <class R>
std::vector<std::string> spellings(const PositionOf<R>& position, MoveOf<R> move) {
    std::vector<std::string> texts;
    for (const Path& path : paths_of(position, move)) texts.push_back(path_text<R>(path, move.captured() != 0));
    std::ranges::sort(texts);
    return texts;
}

template <class R>
std::string to_pdn(const PositionOf<R>& position, MoveOf<R> move) {
    MoveListOf<R> moves;
    legal_moves(position, moves);
    const auto shares_ends = [&](MoveOf<R> other) { return other.from() == move.from() && other.to() == move.to(); };
    if (std::ranges::count_if(moves, shares_ends) == 1)
        return square_name<R>(move.from()) + (move.captured() != 0 ? capture_sign<R> : "-") + square_name<R>(move.to());
    // Where a king goes straight on, the standard wants the square just behind the captured piece.
    const std::vector<Path> paths = paths_of(position, move);
    return path_text<R>(*std::ranges::min_element(paths, {}, leg_lengths<R>), true);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define CHESSRL_DEFINE(R)                                                         \
    template PositionOf<R> parse_fen<R>(std::string_view);                        \
    template std::string to_fen(const PositionOf<R>&);                            \
    template MoveOf<R> parse_move(const PositionOf<R>&, std::string_view);        \
    template std::vector<std::string> spellings(const PositionOf<R>&, MoveOf<R>); \
    template std::string to_pdn(const PositionOf<R>&, MoveOf<R>);
// NOLINTEND(bugprone-macro-parentheses)
CHESSRL_DEFINE(RussianRules)
CHESSRL_DEFINE(InternationalRules)
#undef CHESSRL_DEFINE

}  // namespace chessrl::draughts
