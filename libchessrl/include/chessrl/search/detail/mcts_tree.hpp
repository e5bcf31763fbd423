#pragma once

#include <chessrl/search/mcts_rule.hpp>

#include <vector>

namespace chessrl {

/// What a search found at its root. Values are for the root's mover, from -1 to 1, and the lists have an entry for each
/// move that it could choose from.
struct MctsResult {
    /// The index of the move to play.
    std::size_t choice = 0;
    std::vector<float> priors;
    std::vector<std::uint32_t> visits;
    /// Zero for a move without a visit.
    std::vector<float> values;
    /// The improved policy, which adds up to 1. It is the target to train on.
    std::vector<float> policy;
    /// What the network said of the root, and what the search expects of the improved policy.
    float network_value = 0;
    float value = 0;
    /// The best move's value as a search's score, which counts the plies if the game is proven won or lost.
    int score = 0;
};

/// The statistics of a Monte Carlo tree search, with no knowledge of the game: a move is its index among a position's
/// moves, and the sides alternate. Wins and losses are proven as in Winands's MCTS-Solver. Nothing in it recurses.
class MctsTree {
public:
    /// The edges from the root to a leaf. Edges are numbered in the order in which `expand` adds them, from 1.
    using Path = std::vector<std::uint32_t>;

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

    explicit MctsTree(const MctsOptions& options = {}) : rule_(options.new_rule()) { clear(); }

    void clear();
    /// Keeps only what lies below these moves from the root. Returns the old number of each edge that is left, by its
    /// new number.
    std::vector<std::uint32_t> descend(std::span<const std::uint32_t> moves);
    /// Starts a search of the tree as it is. The arguments are as for `SelectionRule::start`.
    void start(std::uint64_t simulations, Random random);

    /// Until a path is settled it counts as a visit, which steers later paths of the batch elsewhere.
    Leaf select(Path& path);
    /// The value is for the leaf's mover. The priors need not add up to 1.
    void expand(const Path& path, std::span<const float> priors, float value);
    /// The leaf needs no search: it is a draw with a `score` of zero, and otherwise won or lost for its mover.
    void close(const Path& path, int score);
    /// Forgets that an edge was closed as a draw, so that it is fresh again.
    void reopen(std::uint32_t edge) { edges_[edge] = {.prior = edges_[edge].prior}; }
    void abandon(const Path& path);
    /// Notes that one of the root's moves wins at once. It is no simulation.
    void prove_win(std::size_t root_move);

    [[nodiscard]] bool has_root() const { return edges_[0].child != 0; }
    [[nodiscard]] bool solved() const { return edges_[0].proof != 0; }
    /// Whether the edge is proven to win or to lose.
    [[nodiscard]] bool is_proven(std::uint32_t edge) const { return edges_[edge].proof != 0; }
    [[nodiscard]] bool full() const {
        return nodes_.size() * sizeof(Node) + edges_.size() * sizeof(MctsEdge) >= max_bytes;
    }
    [[nodiscard]] std::uint32_t visits() const { return edges_[0].visits; }
    /// The number of the edge for one of the root's moves.
    [[nodiscard]] std::uint32_t root_edge(std::size_t move) const { return nodes_[edges_[0].child].first_edge + move; }

    // These two need a root.

    /// With a temperature above zero, the choice is drawn from the improved policy.
    void read_result(MctsResult& result, double temperature);
    /// A move of the root, and then the most visited replies in turn.
    [[nodiscard]] Path line_after(std::size_t move) const;

private:
    struct Node {
        float network_value = 0;
        std::uint32_t first_edge = 0;
        std::uint32_t edges = 0;
    };

    /// The node that an edge leads to.
    [[nodiscard]] MctsNode node_below(const MctsEdge& edge) const;
    void start_rule();
    void back_up(const Path& path, float value);
    /// Gives the edge a proof, if the moves below it settle one.
    void prove(MctsEdge& edge) const;

    std::unique_ptr<SelectionRule> rule_;
    /// Node 0 is not used, and edge 0 leads to the root.
    std::vector<Node> nodes_;
    std::vector<MctsEdge> edges_;
    std::uint64_t simulations_ = 0;
    Random random_;
};

}  // namespace chessrl
