#pragma once

#include <chessrl/games/chess/detail/position.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace chessrl::chess {

/// A position and its EPD operations, such as {"bm", {"Rd8#"}}.
struct Epd {
    Position position;
    std::map<std::string, std::vector<std::string>> operations;
};

/// What to do with a FEN that is not said to be Chess960, and whose `KQkq` make sense only there.
enum class Chess960Rights : std::uint8_t { refuse, accept, drop };

/// Reads FEN, X-FEN, Shredder-FEN or EPD, also in a spreadsheet's quotes. Missing counters and rights that cannot apply
/// are forgiven; what cannot be played from throws. With `chess960`, `KQkq` name the outermost rooks.
Epd parse_epd(std::string_view text, bool chess960 = false, Chess960Rights otherwise = Chess960Rights::refuse);
Position parse_fen(std::string_view text, bool chess960 = false, Chess960Rights otherwise = Chess960Rights::refuse);

/// X-FEN, which is plain FEN for ordinary chess.
std::string to_fen(const Position& position);

/// Reads SAN or UCI notation, loose forms of both, and figurines. Throws unless exactly one legal move fits.
Move parse_move(const Position& position, std::string_view text);

/// Castling is `e1g1`, or king takes rook in a Chess960 position.
std::string to_uci(const Position& position, Move move);
std::string to_san(const Position& position, Move move);

std::string square_name(Square square);

/// Upper case for White.
char piece_letter(Color color, Kind kind);
/// The kind for a letter of either case, or `no_kind`.
Kind kind_of_letter(char letter);

}  // namespace chessrl::chess
