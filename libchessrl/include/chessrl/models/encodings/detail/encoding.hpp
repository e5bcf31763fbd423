#pragma once

#include <chessrl/autodiff/board_ops.hpp>
#include <chessrl/backend/backend.hpp>
#include <chessrl/games/chess/detail/position.hpp>
#include <chessrl/models/encodings/detail/piece_squares.hpp>

namespace chessrl {

struct Model;

/// Whose side the board is seen from.
enum class View : std::uint8_t { mover, white };

/// The view that a setting names, "mover" or "white", and the other way round.
inline View view_of_setting(std::string_view name) { return name == "white" ? View::white : View::mover; }
inline const char* setting_of(View view) { return view == View::white ? "white" : "mover"; }

/// Positions and their legal moves, encoded for one pass of a network. `clear` keeps the memory.
struct InputBatch {
    /// An encoding fills one of these two.
    SparseBatch sparse;
    std::vector<Plane> planes;
    /// For each position, 1 if it is seen from the mover's side, and else -1.
    std::vector<float> signs;

    /// Position i has the moves [offsets[i], offsets[i + 1]).
    std::vector<std::uint32_t> offsets{0};
    /// For each move, where it starts and ends: its position's index times `Encoding::places`, plus the place.
    std::vector<std::uint32_t> from;
    std::vector<std::uint32_t> to;
    /// For each move, its kind. Only planes have these.
    std::vector<std::uint32_t> kinds;
    /// Moves that the encoding cannot tell apart split one probability. This is the log of each move's share.
    std::vector<float> log_shares;
    /// A row for each move, with the inputs of its facts. Only an encoding that `describes_moves` fills it.
    SparseBatch move_facts;

    /// Usually empty. An evaluator that updates the first layer move by move puts that layer's sums here.
    std::vector<float> first_sums;

    [[nodiscard]] std::size_t size() const { return signs.size(); }
    void clear();
};

/// Appends the planes of a game's state beyond its pieces. Only chess has any.
void add_state_planes(const chess::Position& position, View view, bool mirrored, std::vector<Plane>& planes);
void add_state_planes(const auto& /*position*/, View /*view*/, bool /*mirrored*/, std::vector<Plane>& /*planes*/) {}

/// White's and Black's rooks that may castle. Other games have no such planes.
inline std::array<std::uint64_t, 2> castling_planes(const chess::Position& position) {
    return {position.castling_rooks() & position.pieces(white), position.castling_rooks() & position.pieces(black)};
}
std::array<std::uint64_t, 0> castling_planes(const auto& /*position*/) { return {}; }

/// Whether the game's symmetries hold in a position. In chess, castling and en passant spoil the mirror.
inline bool has_images(const chess::Position& position) {
    return position.castling_rooks() == 0 && position.en_passant() == chess::no_square;
}
bool has_images(const auto& /*position*/) { return true; }

/// How a network sees a game: positions as sparse inputs or as planes, and moves as indices. It holds the game's sizes
/// as data, so networks and trainers are compiled once for all games. docs/model-file.md defines each encoding.
struct Encoding {
    enum class Kind : std::uint8_t {
        /// One input for each piece on each square.
        piece_squares,
        /// The same, then the game's other state: 774 inputs for chess.
        board_state,
        /// A plane for each kind of piece, then planes for the turn and the game's other state.
        planes,
        /// From White's side: the pieces, the turn and castling, which is 15 planes for chess.
        piece_planes,
    };

    /// The encoding with this name in a model file. Throws if there is none.
    template <Game G>
    static Encoding of(std::string_view name);

    /// `piece-squares`, from the mover's side and with two views also from the other's.
    explicit Encoding(const PieceSquares& pieces, std::size_t views = 1)
        : pieces(pieces), views(views), inputs(pieces.inputs()), places(pieces.squares()) {}

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] bool is_sparse() const { return kind == Kind::piece_squares || kind == Kind::board_state; }

    /// Adds a position with the moves to score in it, which may be none. Both are first moved by one of the game's
    /// symmetries, whose numbers go round, and the moves keep their order. That is exact where `has_images`.
    template <Game G>
    CHESSRL_INLINE void add(const typename G::Position& position, std::span<const typename G::Move> moves,
                            InputBatch& batch, std::size_t symmetry = 0) const {
        const int index = static_cast<int>(symmetry % G::symmetries);
        is_sparse() ? add_sparse<G>(position, moves, batch, index) : add_planes<G>(position, moves, batch, index);
        if (describes_moves && !moves.empty()) add_move_facts<G>(position, moves, batch.move_facts, index);
    }

    /// Appends a row of facts for each move, as the mover sees it, and returns the size of those rows.
    template <Game G>
    [[gnu::noinline]] static MoveFacts::Size add_move_facts(const typename G::Position& position,
                                                            std::span<const typename G::Move> moves, SparseBatch& rows,
                                                            int symmetry = 0) {
        std::array<std::uint8_t, G::squares> seen;
        for (int square = 0; square < G::squares; ++square)
            seen[square] =
                static_cast<std::uint8_t>(G::view(G::side_to_move(position), G::symmetric(symmetry, square)));
        MoveFacts facts(seen, rows.columns);
        G::describe_moves(position, moves, facts);
        for (std::size_t i = 0; i < moves.size(); ++i) rows.offsets.push_back(rows.offsets.back() + facts.size().facts);
        return facts.size();
    }

    /// Adds a board with no moves, for a caller that lacks the game's rules. Throws if a piece is not one of the
    /// game's, or if the encoding reads more than the pieces.
    void add_board(std::span<const Placed> board, Color mover, InputBatch& batch) const;

    /// Adds a board that `PieceSquares::pack` made, with no moves. The encoding must be `piece_squares`.
    void add_packed(const std::byte* board, InputBatch& batch, std::size_t symmetry = 0) const {
        pieces.unpack(board, symmetry, views == 2, batch.sparse);
        batch.signs.push_back(1);
        batch.offsets.push_back(batch.offsets.back());
    }

    /// Adds the positions [first, last) of another batch in this encoding.
    void append(const InputBatch& from, std::size_t first, std::size_t last, InputBatch& to) const;

    /// The `Plane`s that one channel of a board takes.
    [[nodiscard]] std::size_t words() const { return plane_words(ranks, files); }
    /// A move's kind is its step in files and ranks, or else its variant, or else the square off the board that it
    /// starts or ends on.
    [[nodiscard]] std::size_t move_kinds() const;

    /// The floats of one position as a dense array: the inputs of each view, or [planes, ranks, files].
    [[nodiscard]] std::size_t dense_size() const { return inputs * (is_sparse() ? views : places); }
    /// Writes a batch onto zeros of the shape [positions, dense_size()].
    void scatter(const InputBatch& batch, std::span<float> out) const;

    PieceSquares pieces;
    Kind kind = Kind::piece_squares;
    View view = View::mover;
    /// The rows of sparse input for each position. The second is the other side's view.
    std::size_t views = 1;
    /// The sparse inputs, or the planes.
    std::size_t inputs = 0;
    /// Where a move can start or end: the game's squares, or for planes the cells, counted along the ranks.
    std::size_t places = 0;
    /// The size of the planes.
    std::size_t ranks = board_side;
    std::size_t files = board_side;
    /// Whether a batch also gets the facts of each move.
    bool describes_moves = false;

private:
    template <Game G>
    CHESSRL_INLINE void add_sparse(const typename G::Position& position, std::span<const typename G::Move> moves,
                                   InputBatch& batch, int symmetry) const {
        constexpr std::uint32_t piece_inputs = 2 * G::piece_kinds * G::squares;
        const Color mover = G::side_to_move(position);
        const Color viewer = view == View::mover ? mover : white;
        for (std::size_t row = 0; row < views; ++row) {
            const Color side = row == 0 ? viewer : !viewer;
            PieceSquares::add<G>(position, side, batch.sparse, symmetry);
            if (kind == Kind::board_state) {
                G::for_each_state_feature(
                    position, side, [&](int index, float value) { batch.sparse.add(piece_inputs + index, value); });
            }
            batch.sparse.end_row();
        }

        const auto row_start = static_cast<std::uint32_t>(batch.size() * G::squares);
        const std::size_t first = begin_moves(viewer == mover, moves.size(), batch);
        if (moves.empty()) return;
        const auto place = [&](int square) { return row_start + G::view(viewer, G::symmetric(symmetry, square)); };
        std::uint32_t* from = batch.from.data() + first;
        std::uint32_t* to = batch.to.data() + first;
        int twins = 0;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            from[i] = place(G::from(moves[i]));
            to[i] = place(G::to(moves[i]));
            twins |= G::twin_weight(moves[i]);
        }
        for (std::size_t i = 0; twins != 0 && i < moves.size(); ++i) {
            int total = 0;
            for (std::size_t j = 0; j < moves.size(); ++j)
                total += from[j] == from[i] && to[j] == to[i] ? G::twin_weight(moves[j]) : 0;
            if (total > G::twin_weight(moves[i]))
                batch.log_shares[first + i] = log_share(G::twin_weight(moves[i]), total);
        }
    }

    template <Game G>
    [[gnu::noinline]] void add_planes(const typename G::Position& position, std::span<const typename G::Move> moves,
                                      InputBatch& batch, int symmetry) const {
        const Color mover = G::side_to_move(position);
        const Color viewer = view == View::mover ? mover : white;
        const auto seen = [&](int square) { return G::view(viewer, G::symmetric(symmetry, square)); };
        FixedList<Placed, G::max_pieces> board;
        G::for_each_piece(position, [&](Placed piece) {
            board.push_back({piece.color == viewer ? white : black, piece.kind, seen(piece.square)});
        });
        add_piece_planes(board, viewer == mover, batch);
        if (kind == Kind::planes) {
            add_state_planes(position, view, symmetry != 0, batch.planes);
        } else {
            for (const std::uint64_t rooks : castling_planes(position)) {
                Plane& plane = batch.planes.emplace_back();
                for (const int square : SetBits(rooks)) plane.cells |= std::uint64_t{1} << seen(square);
            }
        }

        const std::size_t first = begin_moves(viewer == mover, moves.size(), batch);
        bool twins = false;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            set_move(first + i, seen(G::from(moves[i])), seen(G::to(moves[i])), G::move_variant(moves[i]), batch);
            twins = twins || G::twin_weight(moves[i]) != 0;
        }
        if (twins) share_evenly(first, batch);
    }

    /// Counts a position, makes room for its moves, and returns the index of the first.
    CHESSRL_INLINE static std::size_t begin_moves(bool movers_view, std::size_t count, InputBatch& batch) {
        const std::size_t first = batch.from.size();
        batch.signs.push_back(movers_view ? 1 : -1);
        batch.offsets.push_back(static_cast<std::uint32_t>(first + count));
        if (count == 0) return first;
        batch.from.resize(first + count);
        batch.to.resize(first + count);
        batch.log_shares.resize(first + count);
        return first;
    }

    static float log_share(int weight, int total);
    /// Adds the planes of the pieces, with the viewer as White, and those that show whose turn it is and which way up
    /// the board lies.
    void add_piece_planes(std::span<const Placed> board, bool movers_view, InputBatch& batch) const;
    /// Sets a move of the last position from its two squares.
    void set_move(std::size_t index, int from, int to, int variant, InputBatch& batch) const;
    /// Splits the probability of the moves from `first` on that agree in their cells and kind.
    static void share_evenly(std::size_t first, InputBatch& batch);
};

/// All the encodings of one game. A network picks its own from these.
struct GameEncodings {
    template <Game G>
    static GameEncodings of() {
        const auto state_planes = [](View view) {
            std::vector<Plane> planes;
            add_state_planes(G::start(), view, false, planes);
            return planes.size();
        };
        const auto move_facts = [] {
            typename G::MoveList moves;
            G::legal_moves(G::start(), moves);
            SparseBatch rows;
            return Encoding::add_move_facts<G>(G::start(), moves, rows);
        };
        return {PieceSquares::of<G>(),
                G::state_features,
                {state_planes(View::mover), state_planes(View::white)},
                castling_planes(G::start()).size(),
                move_facts};
    }

    /// Those of a model's game. If the program does not know that game, they follow from the board that the model
    /// carries, and lack what the game's own code adds to the pieces.
    static GameEncodings of(const Model& model);

    /// Throws if there is no encoding of this name.
    [[nodiscard]] Encoding named(std::string_view name) const;
    /// `piece_squares` is always from the mover's side, and `piece_planes` from White's.
    [[nodiscard]] Encoding get(Encoding::Kind kind, View view = View::mover) const;

    PieceSquares pieces;
    std::size_t state_features = 0;
    /// By the view.
    std::array<std::size_t, 2> state_planes{};
    std::size_t castling_plane_count = 0;
    /// Null if the program does not know the game.
    MoveFacts::Size (*move_facts)() = nullptr;
};

/// A model of this encoding's game, with no tensors yet. For a user's game it carries the board.
Model empty_model(const PieceSquares& pieces, std::string_view encoding, std::string architecture, std::string plays);
/// Throws if the model carries another board than the encoding has.
void check_same_board(const PieceSquares& pieces, const Model& model);

/// The name of an encoding in a model file, and the side that the encoding with a name sees the board from.
std::string_view encoding_name(Encoding::Kind kind, View view);
View view_of_encoding(std::string_view name);

template <Game G>
Encoding Encoding::of(std::string_view name) {
    return GameEncodings::of<G>().named(name);
}

}  // namespace chessrl
