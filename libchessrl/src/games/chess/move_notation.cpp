#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/chess/detail/movegen.hpp>
#include <chessrl/games/chess/detail/notation.hpp>

#include <algorithm>

namespace chessrl::chess {
namespace {

bool is_file(char c) { return c >= 'a' && c <= 'h'; }
bool is_rank(char c) { return c >= '1' && c <= '8'; }

/// All that a written move says about the move it means.
struct Pattern {
    enum class Castling : std::uint8_t { no, king_side, queen_side };

    Castling castling = Castling::no;
    Kind kind = no_kind;
    Bitboard from = ~Bitboard{0};
    Square to = no_square;
    Kind promotion = no_kind;

    [[nodiscard]] bool fits(const Position& position, Move move) const {
        const bool castles = move.flag() == Move::castling;
        if (castling != Castling::no) return castles && (move.to() > move.from()) == (castling == Castling::king_side);
        if ((from & bit(move.from())) == 0 || (kind != no_kind && kind != position.kind_at(move.from()))) return false;
        if (promotion != no_kind && (!move.is_promotion() || move.promotion() != promotion)) return false;
        if (!castles) return move.to() == to;
        // Castling by squares: king takes rook, or the king's own jump of two files or more.
        const bool jumps = std::abs(move.castled_king() - move.from()) > 1;
        return !several(from) && (move.to() == to || (jumps && move.castled_king() == to));
    }
};

/// Replaces the figurines from U+2654 to U+265F by letters, and drops the selectors that ask for text or emoji.
std::string without_figurines(std::string text) {
    for (std::size_t at = 0; (at = text.find("\xE2\x99", at)) != std::string::npos && at + 2 < text.size(); ++at) {
        const int figurine = static_cast<unsigned char>(text[at + 2]) - 0x94;
        if (figurine >= 0 && figurine < 12) text.replace(at, 3, 1, "KQRBNP"[figurine % 6]);
    }
    for (const std::string_view selector : {"\uFE0E", "\uFE0F"}) {
        if (const std::size_t at = text.find(selector); at != std::string::npos) text.erase(at, selector.size());
    }
    return text;
}

std::optional<Pattern> read_pattern(std::string_view written) {
    std::string text = without_figurines(plain_typography(trim(written)));
    for (const std::string_view suffix : {"e.p.", "ep"}) {
        if (const std::size_t at = text.find(suffix); at != std::string::npos && at > 1) text.erase(at, suffix.size());
    }
    std::erase_if(text, [](char c) { return std::string_view("+#!?x:-=()/ ").find(c) != std::string_view::npos; });

    Pattern pattern;
    if ((text.size() == 2 || text.size() == 3) && text.find_first_not_of("O0o") == std::string::npos) {
        pattern.castling = text.size() == 2 ? Pattern::Castling::king_side : Pattern::Castling::queen_side;
        return pattern;
    }
    if (text.size() >= 4 && is_rank(text[1]) && is_rank(text[3]) && is_file(static_cast<char>(text[2] ^ 0x20))) {
        text = lower_case(text);  // E2E4
    }
    std::string_view rest = text;
    if (rest.size() > 2 && kind_of_letter(rest.back()) != no_kind) {
        pattern.promotion = kind_of_letter(rest.back());
        rest.remove_suffix(1);
    }
    if (rest.size() < 2 || !is_file(rest[rest.size() - 2]) || !is_rank(rest.back())) return std::nullopt;
    pattern.to = square_at(rest[rest.size() - 2] - 'a', rest.back() - '1');
    rest.remove_suffix(2);

    const auto take = [&](bool found) {
        const char first = found ? rest[0] : '\0';
        rest.remove_prefix(found ? 1 : 0);
        return first;
    };
    pattern.kind = kind_of_letter(take(!rest.empty() && !is_file(rest[0]) && kind_of_letter(rest[0]) != no_kind));
    const char file = take(!rest.empty() && is_file(rest[0]));
    const char rank = take(!rest.empty() && is_rank(rest[0]));
    if (!rest.empty()) return std::nullopt;
    if (file != '\0') pattern.from &= file_mask(file - 'a');
    if (rank != '\0') pattern.from &= rank_mask(white, rank - '1');
    if (pattern.kind == no_kind && several(pattern.from)) {
        pattern.kind = pawn;
        if (file == '\0') pattern.from &= file_mask(file_of(pattern.to));
    }
    return pattern;
}

/// The squares from which a pawn could go to `to` without promoting or taking en passant.
CHESSRL_INLINE Bitboard pawn_origins(const Position& position, Square to, bool captures) {
    const Color us = position.side_to_move();
    const Bitboard target = bit(to) & ~rank_mask(us, 7);
    const auto back = [&](Bitboard squares) { return std::rotl(squares & ~rank_mask(us, 0), -forward(us)); };
    const Bitboard one = back(target & ~position.occupied());
    const std::array origins{one | (back(one & ~position.occupied()) & rank_mask(us, 1)),
                             pawn_attacks(!us, to) * static_cast<Bitboard>((target & position.pieces(!us)) != 0)};
    return origins[captures ? 1 : 0];
}

/// Whether a move that fits its piece is legal with no need to look further: the king is not in check, does not move,
/// and shares no line with both the piece and an enemy slider.
CHESSRL_INLINE bool is_plainly_legal(const Position& position, Square from) {
    const Color us = position.side_to_move();
    const Square own_king = position.king_square(us);
    const Bitboard snipers =
        (diagonals(own_king) & position.diagonal_sliders()) | (straights(own_king) & position.straight_sliders());
    return (position.checkers() | (bit(from) & position.pieces(king)) |
            (line_through(own_king, from) & snipers & position.pieces(!us))) == 0;
}

/// Reads the forms that nearly all moves of a file have, without generating the other moves. False for the rest.
/// No branch could predict the next move's form, so tables stand in for them.
CHESSRL_INLINE bool read_plain_san(const Position& position, std::string_view text, Move& move) {
    struct Letter {
        Bitboard squares = 0;
        Kind kind = pawn;
    };
    static constexpr auto letters = [] {
        std::array<Letter, 256> table{};
        for (const Kind kind : {knight, bishop, rook, queen, king}) table["PNBRQK"[kind]].kind = kind;
        for (int line = 0; line < 8; ++line) {
            table['a' + line].squares = file_mask(line);
            table['1' + line].squares = rank_mask(white, line);
        }
        return table;
    }();
    const auto letter = [&](std::size_t at) { return letters[static_cast<unsigned char>(text[at])]; };

    if (text.size() < 2) return false;
    const std::size_t size = text.size() - static_cast<std::size_t>(text.back() == '+');
    if (size < 2 || !is_file(text[size - 2]) || !is_rank(text[size - 1])) return false;
    const Square to = square_at(text[size - 2] - 'a', text[size - 1] - '1');
    const Kind kind = letter(0).kind;
    const auto named = static_cast<std::size_t>(kind != pawn);
    const std::size_t hints =
        size - 2 - named - static_cast<std::size_t>(text[size - 2 - static_cast<std::size_t>(size > 2)] == 'x');
    if (hints > 1 || is_rank(text[0])) return false;

    const Color us = position.side_to_move();
    const Bitboard diagonal = bishop_attacks(to, position.occupied());
    const Bitboard straight = cold_rook_attacks(to, position.occupied());
    const std::array origins{pawn_origins(position, to, hints == 1),
                             knight_attacks(to),
                             diagonal,
                             straight,
                             diagonal | straight,
                             king_attacks(to)};
    const Bitboard movers = position.pieces(us, kind) & origins[kind] & (letter(named).squares | (hints - 1));
    if (movers == 0 || several(movers) || (bit(to) & position.pieces(us)) != 0) return false;
    move = Move(lowest(movers), to);
    return is_plainly_legal(position, move.from()) || is_legal(position, move);
}

/// Reads castling in its usual spelling, without generating the other moves. False for the rest.
bool read_plain_castling(const Position& position, std::string_view text, Move& move) {
    if (text != "O-O" && text != "O-O-O") return false;
    const Square own_king = position.king_square(position.side_to_move());
    const Bitboard towards_a = bit(own_king) - 1;
    const Bitboard rooks =
        position.castling_rooks() & position.pieces(position.side_to_move()) & (text == "O-O" ? ~towards_a : towards_a);
    if (rooks == 0) return false;
    move = Move(own_king, lowest(rooks), Move::castling);
    return is_legal(position, move);
}

/// Any form, among all the legal moves.
[[gnu::noinline]] Move read_any_move(const Position& position, std::string_view text) {
    const std::optional<Pattern> pattern = read_pattern(text);
    if (!pattern) fail("{} is not a move in SAN or UCI notation", quote(text));
    MoveList moves;
    legal_moves(position, moves);
    moves.set_end(
        std::remove_if(moves.begin(), moves.end(), [&](Move move) { return !pattern->fits(position, move); }));
    if (moves.empty()) fail("illegal move {} in {}", quote(text), to_fen(position));
    if (moves.size() > 1) {
        fail("ambiguous move {}: it could be {} or {}", quote(text), to_san(position, moves[0]),
             to_san(position, moves[1]));
    }
    return moves[0];
}

/// As much of the start square as it takes to tell a piece's move from its twins'.
std::string disambiguation(const Position& position, Move move) {
    MoveList moves;
    legal_moves(position, moves);
    Bitboard twins = 0;
    for (const Move other : moves) {
        if (other.to() == move.to() && other != move &&
            position.kind_at(other.from()) == position.kind_at(move.from())) {
            twins |= bit(other.from());
        }
    }
    std::string name = square_name(move.from());
    if (twins == 0) return "";
    if ((twins & file_mask(file_of(move.from()))) == 0) return name.substr(0, 1);
    if ((twins & rank_mask(white, rank_of(move.from()))) == 0) return name.substr(1);
    return name;
}

}  // namespace

bool is_generated(const Position& position, Move move) {
    MoveList moves;
    legal_moves(position, moves);
    return std::ranges::find(moves, move) != moves.end();
}

std::string square_name(Square square) {
    return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

Move parse_move(const Position& position, std::string_view text) {
    Move move;
    return read_plain_san(position, text, move) || read_plain_castling(position, text, move)
               ? move
               : read_any_move(position, text);
}

std::string to_uci(const Position& position, Move move) {
    const Square to = move.flag() == Move::castling && !position.chess960() ? move.castled_king() : move.to();
    std::string text = square_name(move.from()) + square_name(to);
    if (move.is_promotion()) text += piece_letter(black, move.promotion());
    return text;
}

std::string to_san(const Position& position, Move move) {
    std::string text;
    if (move.flag() == Move::castling) {
        text = move.to() > move.from() ? "O-O" : "O-O-O";
    } else {
        const Kind kind = position.kind_at(move.from());
        if (kind != pawn) text = piece_letter(white, kind) + disambiguation(position, move);
        if (kind == pawn && position.is_capture(move)) text += square_name(move.from())[0];
        if (position.is_capture(move)) text += 'x';
        text += square_name(move.to());
        if (move.is_promotion()) text += {'=', piece_letter(white, move.promotion())};
    }
    const Position next = position.after(move);
    if (next.checkers() != 0) text += count_legal_moves(next) == 0 ? '#' : '+';
    return text;
}

}  // namespace chessrl::chess
