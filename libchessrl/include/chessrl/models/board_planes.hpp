#pragma once

#include <chessrl/backend/backend.hpp>
#include <chessrl/games/chess/position.hpp>
#include <chessrl/models/board_state.hpp>

namespace chessrl {

/// Positions as planes, and their legal moves, for one pass of a convolutional network. `clear` keeps the memory.
struct PlaneBatch {
    std::vector<Plane> planes;
    /// For each position, 1 if it is seen from the mover's side, and else -1.
    std::vector<float> signs;
    /// Position i has the moves [offsets[i], offsets[i + 1]).
    std::vector<std::uint32_t> offsets{0};
    /// For each move: position * 64 + cell for its two ends, its kind, and the log of its share among the moves that
    /// agree in all three.
    std::vector<std::uint32_t> from;
    std::vector<std::uint32_t> to;
    std::vector<std::uint32_t> kinds;
    std::vector<float> log_shares;

    [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
    void clear();
};

/// Appends the planes that a game adds to those of its pieces.
void add_state_planes(const chess::Position& position, View view, std::vector<Plane>& planes);
void add_state_planes(const auto& /*position*/, View /*view*/, std::vector<Plane>& /*planes*/) {}

/// The encoding of a position as 8 x 8 planes. docs/model-file.md lists them.
///
/// A move's index is fixed: its two cells and its kind. The kind is its step in files and ranks, or for an
/// under-promotion the piece.
struct BoardPlanes {
    static constexpr std::uint32_t steps = 15 * 15;
    static constexpr std::uint32_t move_kinds = steps + 3;

    template <Game G>
    static BoardPlanes of(View view) {
        BoardPlanes encoding{G::name, 0, view};
        PlaneBatch start;
        encoding.add<G>(G::start(), {}, start);
        encoding.channels = start.planes.size();
        return encoding;
    }

    /// The encoding that a model names. Throws if it is not this one.
    template <Game G>
    static BoardPlanes of(std::string_view encoding_name) {
        return of<G>(view_named(encoding_name));
    }

    static View view_named(std::string_view encoding_name);
    [[nodiscard]] std::string_view name() const { return view == View::mover ? "planes" : "planes-white"; }

    /// Adds a position with the moves to score in it.
    template <Game G>
    void add(const typename G::Position& position, std::span<const typename G::Move> moves, PlaneBatch& batch) const {
        const Color viewer = view == View::mover ? G::side_to_move(position) : white;
        const auto cell = [&](int square) { return G::cell(G::view(viewer, square)); };
        const std::size_t first = batch.planes.size();
        batch.planes.resize(first + 2 * G::piece_kinds);
        G::for_each_piece(position, [&](Placed piece) {
            const int plane = (piece.color != viewer ? G::piece_kinds : 0) + piece.kind;
            batch.planes[first + plane].cells |= std::uint64_t{1} << cell(piece.square);
        });
        add_frame(G::side_to_move(position), batch);
        add_state_planes(position, view, batch.planes);

        bool twins = false;
        for (const auto move : moves) {
            add_move(cell(G::from(move)), cell(G::to(move)), G::move_variant(move), batch);
            twins = twins || G::twin_weight(move) != 0;
        }
        end_position(twins, batch);
    }

    std::string_view game;
    std::size_t channels;
    View view;

private:
    void add_frame(Color mover, PlaneBatch& batch) const;
    static void add_move(int from, int to, int variant, PlaneBatch& batch);
    static void end_position(bool twins, PlaneBatch& batch);
};

}  // namespace chessrl
