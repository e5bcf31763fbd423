#pragma once

#include <chessrl/core/detail/fixed_list.hpp>
#include <chessrl/core/detail/isa.hpp>
#include <chessrl/core/detail/random.hpp>
#include <chessrl/core/error.hpp>
#include <chessrl/games/detail/diagram.hpp>
#include <chessrl/games/detail/move_facts.hpp>
#include <chessrl/games/detail/pieces.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace chessrl {

struct RawRecord;

namespace detail {
/// Throws if a record's `Variant` tag names another game than this.
void expect_variant(std::optional<std::string_view> variant, std::string_view game);
}  // namespace detail

/// Whether `PieceSets` and `Threats` can describe a game's boards.
template <class G>
inline constexpr bool fits_bitboards = G::squares <= 64 && G::piece_kinds <= 8;

/// Symmetry `index` of a square board whose squares are numbered along the ranks. The first two mirror it from left
/// to right, the first four also flip it upside down, and all eight also swap its files and ranks.
constexpr int square_board_symmetry(int side, int index, int square) {
    const int file = (index & 1) != 0 ? side - 1 - square % side : square % side;
    const int rank = (index & 2) != 0 ? side - 1 - square / side : square / side;
    return (index & 4) != 0 ? file * side + rank : rank * side + file;
}

/// The rules of a two-player board game, as static members of one type. `GameDefaults` adds the optional traits.
template <class G>
concept Game = std::copyable<typename G::Position> && std::regular<typename G::Move> &&
               requires(const typename G::Position& position, typename G::Move move, typename G::MoveList& moves,
                        std::string_view text, void (*visit)(Placed)) {
                   { G::name } -> std::convertible_to<std::string_view>;
                   requires G::squares <= max_squares&& G::piece_kinds <= max_piece_kinds&& G::max_pieces <= G::squares;
                   requires G::relations + G::finer_relations <= max_relations;
                   requires G::patterns <= max_patterns;
                   requires G::relations == 0 || fits_bitboards<G>;
                   requires G::files >= 1 && G::files <= max_board_side&& G::ranks >= 1 && G::ranks <= max_board_side;
                   requires G::symmetries >= 1 && G::symmetries <= max_symmetries;

                   { G::start() } -> std::same_as<typename G::Position>;
                   { G::side_to_move(position) } -> std::same_as<Color>;
                   { G::hash(position) } -> std::same_as<std::uint64_t>;
                   G::legal_moves(position, moves);  // appends
                   { G::play(position, move) } -> std::same_as<typename G::Position>;
                   { G::outcome_without_moves(position) } -> std::same_as<Outcome>;

                   G::for_each_piece(position, visit);
                   G::for_each_change(position, move, visit, visit);  // the pieces removed, and those added
                   { G::from(move) } -> std::convertible_to<int>;
                   { G::to(move) } -> std::convertible_to<int>;

                   { G::parse_position(text) } -> std::same_as<typename G::Position>;
                   { G::format_position(position) } -> std::same_as<std::string>;
                   { G::parse_move(position, text) } -> std::same_as<typename G::Move>;
                   { G::format_move(position, move) } -> std::same_as<std::string>;
               };

/// The traits of a game `G` that has nothing special. A game derives from this, and hides the ones that differ.
template <class G>
struct GameDefaults {
    // Rules.

    /// What the game calls the side that moves first, and the other one.
    static constexpr SideNames side_names = usual_side_names;
    /// A move that places a piece starts where it ends. A pass changes no piece, and may name any square.
    static int from(auto move) { return G::to(move); }

    /// The mover's lead in a finished game, such as in discs. Its sign must be that of the result. `td` then learns how
    /// large a win will be, which tells it far more than who wins.
    static int margin(const auto& /*position*/) { return 0; }
    /// The lead that counts as a logit of 1, which is about that of a clear win. Zero means that the game has no
    /// margin.
    static constexpr int typical_margin = 0;

    /// The name of the rule, other than repetition, by which the position is drawn; null if there is none.
    static const char* rule_draw(const auto& /*position*/) { return nullptr; }
    /// Whether a side has the pieces to win by any play at all. If not, its opponent's running out of time is a draw.
    static bool can_win(const auto& /*position*/, Color /*color*/) { return true; }
    /// How many plies back an equal position may lie.
    static int reversible_plies(const auto& /*position*/) { return 0; }
    /// A refereed game is cut off after this many plies.
    static constexpr int ply_limit = 1 << 20;

    static std::size_t count_moves(const auto& position) {
        typename G::MoveList moves;
        G::legal_moves(position, moves);
        return moves.size();
    }

    /// Whether the mover has lost for want of a move. The MCTS asks this after every move of a leaf, so a game may have
    /// a quicker way.
    static bool is_lost(const auto& position) {
        return G::count_moves(position) == 0 &&
               G::outcome_without_moves(position).result == win_for(!G::side_to_move(position));
    }

    /// False only if the move cannot leave the opponent `is_lost`. It spares the MCTS playing most moves to find out.
    static bool may_win_at_once(const auto& /*position*/, auto /*move*/) { return true; }

    /// The legal move at index `random.below(count)`; none if there is none.
    static auto random_move(const auto& position, Random& random) {
        typename G::MoveList moves;
        G::legal_moves(position, moves);
        return moves.empty() ? std::nullopt : std::optional(random.pick(moves));
    }

    /// Whether the game has shuffled start positions, as chess has Chess960. If so, it also has
    /// `shuffled_start(random)` and `parse_shuffled_position(text)`.
    static constexpr bool has_shuffled_starts = false;

    /// Whether the game has `random_ending(random)`, which gives a position with only a few pieces. Self-play seldom
    /// gets that far, so `td` starts some of its games there.
    static constexpr bool has_random_endings = false;

    // The board, as planes and pictures show it.

    /// The board's width and height, each at most `max_board_side`.
    static constexpr int files = 8;
    static constexpr int ranks = 8;
    /// Where a square lies, as `cells_in_a_rank(files) * rank + file`, counted from White's left corner. By default the
    /// squares are numbered along the ranks, and any that follow are `off_board`.
    static constexpr int cell(int square) {
        return square < G::files * G::ranks ? cells_in_a_rank(G::files) * (square / G::files) + square % G::files
                                            : off_board;
    }

    /// What a diagram calls the files.
    static constexpr std::string_view file_names = "abcdefghijkl";
    /// A piece's letter in a diagram: x and o if there is one kind, and else from A for White and from a for Black.
    static char piece_letter(Placed piece) {
        if (G::piece_kinds == 1) return piece.color == white ? 'x' : 'o';
        return static_cast<char>((piece.color == white ? 'A' : 'a') + piece.kind);
    }
    /// The board for a terminal. It is turned round for Black only if the players have their own `view` of it.
    static std::string diagram(const auto& position, Color bottom);

    // Symmetries.

    /// The square as `color` sees it from its own side of the board.
    static constexpr int view(Color /*color*/, int square) { return square; }
    /// The square's left-right mirror image. The identity where the rules have no such symmetry.
    static constexpr int mirror(int square) { return square; }
    /// How many ways there are to move the squares about that change neither the moves nor a position's value. They
    /// must form a group, with the identity first. By default that is all, but for the `mirror` if there is one.
    static constexpr int symmetries = [] {
        for (int square = 0; square < G::squares; ++square) {
            if (G::mirror(square) != square) return 2;
        }
        return 1;
    }();
    /// The square's image under one of those.
    static constexpr int symmetric(int index, int square) { return index == 0 ? square : G::mirror(square); }

    // What the search needs to know.

    /// Piece values from the mover's side, with 100 for the smallest piece.
    static int material(const auto& /*position*/) { return 0; }
    /// By how much a well-trained network's score changes in two random plies, on average, as `measure_units` samples
    /// it. The search brings every evaluator to this size. Zero means that it is not known.
    static constexpr int typical_swing = 0;
    /// What the `depth:N` yardstick adds to material.
    static int advancement(const auto& /*position*/) { return 0; }
    /// Whether the mover is in check or must capture, so that a static score says little.
    static bool must_respond(const auto& /*position*/) { return false; }
    static constexpr bool captures_are_compulsory = false;
    /// Whether noisy moves and forced responses are known to come in short runs. If not, `Tactics` finds out.
    static constexpr bool exchanges_are_short = false;
    /// The search counts the moves wherever this is true, so that it never takes a finished game's static score. A game
    /// can spare it that where an end is rare, or where `must_respond` announces it.
    static bool may_be_over(const auto& /*position*/) { return true; }
    static bool is_capture(const auto& /*position*/, auto /*move*/) { return false; }
    static bool is_promotion(const auto& /*position*/, auto /*move*/) { return false; }
    /// Noisy moves change the material.
    static bool is_noisy(const auto& position, auto move) {
        return G::is_capture(position, move) || G::is_promotion(position, move);
    }
    static void noisy_moves(const auto& position, auto& moves) { append_moves(position, moves, true); }
    static void quiet_moves(const auto& position, auto& moves) { append_moves(position, moves, false); }
    /// Noisy moves are tried in falling order of this number, from 0 to 30,000.
    static int noisy_rank(const auto& /*position*/, auto /*move*/) { return 0; }
    /// Static exchange evaluation: whether the exchange that the move starts wins at least `threshold`. True where that
    /// is not known.
    static bool see_ge(const auto& /*position*/, auto /*move*/, int /*threshold*/) { return true; }
    /// Whether a quiet move leaves the opponent having to respond. It may miss some that do.
    static bool is_forcing(const auto& /*position*/, auto /*move*/) { return false; }
    /// The kind of the piece that moves.
    static int mover_kind(const auto& /*position*/, auto /*move*/) { return 0; }
    /// The kind of the piece that a noisy move takes, or `piece_kinds` for none.
    static int victim_kind(const auto& /*position*/, auto /*move*/) { return 0; }
    /// Where the opponent could capture.
    static Threats threats(const auto& /*position*/) { return {}; }
    /// Equal for positions that an evaluation tends to misjudge alike, such as those with the same pawns. Zero means
    /// that there is nothing to go by.
    static std::uint64_t pawn_key(const auto& /*position*/) { return 0; }
    /// The same for one side's other pieces.
    static std::uint64_t non_pawn_key(const auto& /*position*/, Color /*color*/) { return 0; }
    /// Whether a null move is ever sound. If so, the game also has `may_pass(position)` and `pass(position)`.
    static constexpr bool has_null_move = false;

    /// A non-zero digest of a move for the hash table. Two moves may share one.
    static std::uint16_t move_key(auto move) {
        return 0x8000 | (G::from(move) * std::max(G::squares, 64) + G::to(move));
    }
    /// A legal move with this key, if there is one.
    static auto find_move(const auto& position, std::uint16_t key) {
        typename G::MoveList moves;
        G::legal_moves(position, moves);
        for (const auto move : moves) {
            if (G::move_key(move) == key) return std::optional(move);
        }
        return std::optional<typename G::Move>();
    }

    // What a network may see beyond the pieces.

    static constexpr int state_features = 0;
    /// Calls `visit(index, value)` for each such feature that is not zero, as `viewer` sees the position.
    static void for_each_state_feature(const auto& /*position*/, Color /*viewer*/, auto&& /*visit*/) {}
    /// How many relations between pieces are counted for each side, such as attacks on the king. They must be the same
    /// from either side's `view` and under the `symmetries`.
    static constexpr int relations = 0;
    /// How many more follow them, which only a network's related units read. There may be `max_relations` in all.
    static constexpr int finer_relations = 0;
    /// How many patterns it tells apart for each side, such as a knight that is attacked twice and guarded by a pawn. A
    /// network looks each one's worth up in a table. They too must be the same from either side and under those.
    static constexpr int patterns = 0;
    /// Sets each of its relations in `counts.of` to a number from -255 to 255, and lists the patterns if `counts` asks
    /// for them. The pieces may stand as in no position.
    static void count_relations(const PieceSets& /*pieces*/, RelationCounts& /*counts*/) {}
    /// A relation's worth may change with this number, from `opening_phase` to 0.
    static int phase(const PieceSets& /*pieces*/) { return opening_phase; }
    static PieceSets piece_sets(const auto& position) {
        PieceSets pieces;
        G::for_each_piece(position, [&](Placed piece) { pieces.toggle(piece); });
        return pieces;
    }

    /// Says what each of these legal moves does, for a network that scores moves. By default that is its two squares,
    /// the material that it wins, and what kinds of reply it leaves.
    static void describe_moves(const auto& position, auto moves, MoveFacts& facts) {
        using Part = MoveFacts::Part;
        for (const auto move : moves) {
            const auto next = G::play(position, move);
            const int lead =
                G::side_to_move(next) == G::side_to_move(position) ? G::material(next) : -G::material(next);
            typename G::MoveList noisy_replies;
            G::noisy_moves(next, noisy_replies);
            const Part kind{G::mover_kind(position, move), G::piece_kinds};
            const Part forces = MoveFacts::flag(G::must_respond(next));
            facts.add(kind, facts.square(G::from(move)));
            facts.add(kind, facts.square(G::to(move)));
            facts.add(Part{(lead - G::material(position)) / 100, 6}, MoveFacts::flag(G::is_noisy(position, move)),
                      forces, Part{static_cast<int>(noisy_replies.size()), 3});
            facts.add(forces, Part{static_cast<int>(G::count_moves(next)), 16});
            facts.end_move();
        }
    }

    /// Legal moves with the same two squares split a policy's probability in proportion to this. Zero promises that
    /// the move has no such twin.
    static int twin_weight(auto /*move*/) { return 1; }

    /// Tells apart moves with the same two squares, from 0 for the usual one to 3. Some may still share a number.
    static int move_variant(auto /*move*/) { return 0; }

    // Game records.

    static constexpr std::string_view record_extension = "pgn";
    /// The move as a game record shows it.
    static std::string record_move(const auto& position, auto move) { return G::format_move(position, move); }
    /// Whether results are written as 2-0, 1-1 and 0-2.
    static constexpr bool win_counts_two = false;
    /// A tag line that names the rules, or nothing.
    static std::string_view variant_tag(const auto& /*position*/) {
        static const std::string line = "[Variant \"" + std::string(G::name) + "\"]\n";
        return line;
    }
    /// Where a record that is being read starts. Throws if it is of another variant.
    static auto record_start(const auto& record) {
        detail::expect_variant(record.tag("Variant"), G::name);
        const auto fen = record.tag("FEN");
        return fen ? G::parse_position(*fen) : G::start();
    }
    static int move_number(const auto& /*position*/) { return 1; }

private:
    static void append_moves(const auto& position, auto& moves, bool noisy) {
        typename G::MoveList all;
        G::legal_moves(position, all);
        for (const auto move : all) {
            if (G::is_noisy(position, move) == noisy) moves.push_back(move);
        }
    }
};

/// `G::cell(square)`. Throws if it lies outside the game's files and ranks, and is not `off_board`.
template <Game G>
int checked_cell(int square) {
    constexpr int row = cells_in_a_rank(G::files);
    const int cell = G::cell(square);
    if (cell < off_board || cell >= row * G::ranks || cell % row >= G::files) [[unlikely]] {
        fail("{} puts square {} on cell {}, which is outside its {} files and {} ranks", std::string_view(G::name),
             square, cell, int{G::files}, int{G::ranks});
    }
    return cell;
}

template <class G>
std::string GameDefaults<G>::diagram(const auto& position, Color bottom) {
    std::string letters(std::size_t{cells_in_a_rank(G::files)} * G::ranks, ' ');
    std::string outside;
    for (int square = 0; square < G::squares; ++square) {
        if (const int cell = checked_cell<G>(square); cell != off_board) letters[cell] = '.';
    }
    G::for_each_piece(position, [&](Placed piece) {
        const int cell = checked_cell<G>(piece.square);
        (cell != off_board ? letters[cell] : outside.append(" ").back()) = G::piece_letter(piece);
    });
    const bool turned = bottom == black && G::view(black, 0) != 0;
    const std::string board = board_diagram(letters, G::file_names.substr(0, G::files), G::ranks, turned);
    return outside.empty() ? board : board + "Off the board: " + outside + '\n';
}

}  // namespace chessrl
