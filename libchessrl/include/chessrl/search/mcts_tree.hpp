#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace chessrl {

struct MctsOptions {
    /// How much the policy counts against the values found.
    float exploration = 1.0F;
    /// An untried move is valued this much below its position, once most of the policy has been tried.
    float first_play_reduction = 0.2F;
    /// The most positions in one pass of the network.
    std::size_t batch = 16;
};

/// The statistics of a PUCT search (Rosin; Silver et al.), with no knowledge of the game: a move is its index among a
/// position's moves, and the sides alternate. Wins and losses are proven as in Winands's MCTS-Solver.
class MctsTree {
public:
    /// The way from the root to a leaf.
    struct Path {
        std::vector<std::uint32_t> nodes;
        std::vector<std::uint32_t> moves;
    };

    enum class Leaf : std::uint8_t {
        /// It is new. Call `expand` or `close`, now or after more calls of `select`.
        fresh,
        /// Its value was known, and has been counted again.
        known,
        /// It is waiting for `expand`. Call `abandon` before the others are expanded.
        busy,
    };

    /// A search ends when its tree takes this much.
    static constexpr std::size_t max_bytes = std::size_t{1} << 30;

    explicit MctsTree(const MctsOptions& options = {}) : options_(options) { clear(); }

    void clear();
    /// Keeps only what lies below these moves from the root.
    void descend(std::span<const std::uint32_t> moves);

    /// Until a path is settled it counts as a visit, which steers later paths of the batch elsewhere.
    Leaf select(Path& path);
    /// Values are for the leaf's mover.
    void expand(const Path& path, std::span<const float> priors, float value);
    /// The leaf needs no search: it is a draw with a `score` of zero, and otherwise won or lost.
    void close(const Path& path, int score);
    void abandon(const Path& path);

    [[nodiscard]] bool has_root() const { return nodes_[0].edges > 0; }
    [[nodiscard]] bool solved() const { return nodes_[0].proof != 0; }
    [[nodiscard]] bool full() const { return nodes_.size() * sizeof(Node) + edges_.size() * sizeof(Edge) >= max_bytes; }
    [[nodiscard]] std::uint32_t visits() const { return nodes_[0].visits; }

    /// The best moves in turn, of which there is at least one if it `has_root`.
    [[nodiscard]] std::vector<std::uint32_t> best_line() const;
    /// For the root's mover, as a search's score.
    [[nodiscard]] int score() const;

private:
    struct Node {
        /// The sum of the values found, for the mover here.
        double total = 0;
        std::uint32_t visits = 0;
        /// Paths through here that are not settled.
        std::uint32_t waiting = 0;
        std::uint32_t first_edge = 0;
        std::uint16_t edges = 0;
        /// The mover's score if the game is proven won or lost, and else zero.
        std::int16_t proof = 0;

        [[nodiscard]] float value() const;
    };

    struct Edge {
        float prior;
        /// Zero until it is tried.
        std::uint32_t child;
    };

    [[nodiscard]] std::span<const Edge> edges_of(const Node& node) const {
        return std::span(edges_).subspan(node.first_edge, node.edges);
    }
    [[nodiscard]] std::uint32_t most_promising(const Node& node) const;
    [[nodiscard]] std::uint32_t best_move(const Node& node) const;
    void back_up(const Path& path, float value);
    void prove(Node& node) const;

    MctsOptions options_;
    std::vector<Node> nodes_;
    std::vector<Edge> edges_;
};

}  // namespace chessrl
