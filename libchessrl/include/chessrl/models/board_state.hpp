#pragma once

#include <chessrl/models/piece_squares.hpp>

namespace chessrl {

/// Whose side the board is seen from.
enum class View : std::uint8_t {
    mover,
    /// The inputs then do not say who is to move, and a value is White's.
    white,
};

/// The view that a setting names: "mover" or "white".
inline View view_of_setting(std::string_view name) { return name == "white" ? View::white : View::mover; }

/// log(weight / total), for a move that shares its place in a policy.
float log_share(int weight, int total);

/// Positions and their legal moves, for one pass of a policy network. `clear` keeps the memory.
struct PolicyBatch {
    SparseBatch boards;
    /// For each position, 1 if it is seen from the mover's side, and else -1.
    std::vector<float> signs;
    /// Position i has the moves [offsets[i], offsets[i + 1]).
    std::vector<std::uint32_t> offsets{0};
    /// For each move: row * squares + square, and the log of its share among the moves with the same squares.
    std::vector<std::uint32_t> from;
    std::vector<std::uint32_t> to;
    std::vector<float> log_shares;

    [[nodiscard]] std::size_t size() const { return signs.size(); }
    void clear();
    /// Adds the positions [first, last) of another batch.
    void append(const PolicyBatch& other, std::size_t first, std::size_t last, std::size_t squares);
};

/// The encoding of piece-squares followed by the game's other state: 774 inputs for chess. A move is its two squares.
struct BoardState {
    template <Game G>
    static BoardState of(View view) {
        return {G::name, G::squares, piece_inputs<G> + G::state_features, view};
    }

    /// The encoding that a model names. Throws if it is not this one.
    template <Game G>
    static BoardState of(std::string_view encoding_name) {
        return of<G>(view_named(encoding_name));
    }

    static View view_named(std::string_view encoding_name);
    [[nodiscard]] std::string_view name() const { return view == View::mover ? "board-state" : "board-state-white"; }

    /// Adds a position with the moves to score in it.
    template <Game G>
    CHESSRL_INLINE void add(const typename G::Position& position, std::span<const typename G::Move> moves,
                            PolicyBatch& batch) const {
        const Color mover = G::side_to_move(position);
        const Color viewer = view == View::mover ? mover : white;
        PieceSquares::add<G>(position, viewer, batch.boards);
        G::for_each_state_feature(position, viewer,
                                  [&](int index, float value) { batch.boards.add(piece_inputs<G> + index, value); });
        batch.boards.end_row();

        const std::size_t first = batch.from.size();
        const auto row_start = static_cast<std::uint32_t>(batch.size() * G::squares);
        batch.signs.push_back(viewer == mover ? 1 : -1);
        batch.offsets.push_back(static_cast<std::uint32_t>(first + moves.size()));
        batch.from.resize(first + moves.size());
        batch.to.resize(first + moves.size());
        batch.log_shares.resize(first + moves.size());
        std::uint32_t* from = batch.from.data() + first;
        std::uint32_t* to = batch.to.data() + first;
        int twins = 0;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            from[i] = row_start + G::view(viewer, G::from(moves[i]));
            to[i] = row_start + G::view(viewer, G::to(moves[i]));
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

    std::string_view game;
    std::size_t squares;
    std::size_t inputs;
    View view;

private:
    template <Game G>
    static constexpr std::uint32_t piece_inputs = 2 * G::piece_kinds * G::squares;
};

}  // namespace chessrl
