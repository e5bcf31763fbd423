#pragma once

#include <chessrl/core/detail/isa.hpp>

#include <array>
#include <cstdint>
#include <string_view>

// The sides, results and pieces that all games share.

namespace chessrl {

/// The largest game. Its squares may include some that are not on the board.
inline constexpr int max_board_side = 12;
inline constexpr int max_squares = 192;
inline constexpr int max_piece_kinds = 16;
inline constexpr int max_symmetries = 48;

/// The `cell` of a square that is not on the board, such as a place in a player's hand.
inline constexpr int off_board = -1;

/// `white` is the side that moves first, whatever the game calls it. A colour indexes arrays.
enum Color : std::uint8_t { white, black };

constexpr Color operator!(Color color) { return color == white ? black : white; }

using SideNames = std::array<std::string_view, 2>;
inline constexpr SideNames usual_side_names{"White", "Black"};

enum class Result : std::uint8_t { unfinished, white_wins, black_wins, draw };

constexpr Result win_for(Color color) { return color == white ? Result::white_wins : Result::black_wins; }

/// 1 if `color` has won, -1 if it has lost, otherwise 0.
constexpr int reward(Result result, Color color) {
    return static_cast<int>(result == win_for(color)) - static_cast<int>(result == win_for(!color));
}

struct Outcome {
    Result result = Result::unfinished;
    /// A literal such as "checkmate" or "threefold".
    std::string_view reason = "none";

    [[nodiscard]] constexpr bool over() const { return result != Result::unfinished; }
};

/// A piece on the board, with kinds and squares numbered from 0 by the game.
struct Placed {
    Color color;
    int kind;
    int square;
};

/// The squares of each kind of piece and of each colour, as bits. They say nothing of a game that has more than 64
/// squares or 8 kinds.
struct PieceSets {
    std::array<std::uint64_t, 8> kinds{};
    std::array<std::uint64_t, 2> colors{};

    /// Adds a piece, or removes it.
    CHESSRL_INLINE void toggle(Placed piece) {
        const std::uint64_t square = std::uint64_t{1} << (piece.square & 63);
        kinds[piece.kind & 7] ^= square;
        colors[piece.color] ^= square;
    }
};

/// The squares, as bits, on which one side could capture. Only a game that `fits_bitboards` has any.
struct Threats {
    std::uint64_t any = 0;
    /// For each kind of victim, those where the capturing piece would be worth less.
    std::array<std::uint64_t, 8> by_cheaper{};
    /// For each kind of the other side's pieces, the squares from which it would force a response and not be captured.
    std::array<std::uint64_t, 8> safe_checks{};
};

/// The `phase` of a game's start. It falls to 0 as the pieces go.
inline constexpr int opening_phase = 32;

inline constexpr int max_relations = 128;
/// The most patterns that a game may tell apart, and that one board may show.
inline constexpr int max_patterns = 1 << 15;
inline constexpr int max_patterns_on_board = 160;

/// The relations between the pieces of one board.
struct RelationCounts {
    /// For White and for Black, by the relation's index.
    alignas(32) std::array<std::array<std::int16_t, 2>, max_relations> of{};
    int phase = opening_phase;

    /// The caller sets these if it needs the patterns too, which may depend on whose turn it is.
    bool lists_patterns = false;
    Color mover = white;
    /// Each pattern on the board, as twice its number plus the colour that it belongs to.
    std::array<std::uint16_t, max_patterns_on_board> patterns{};
    int patterns_found = 0;
};

}  // namespace chessrl
