#include <chessrl/models/predictor.hpp>
#include <chessrl/search/agent.hpp>
#include <chessrl/search/mcts_tree.hpp>

#include <cmath>

namespace chessrl {

float MctsTree::Node::value() const {
    if (proof != 0) return proof > 0 ? 1 : -1;
    return static_cast<float>(total / visits);
}

void MctsTree::clear() {
    nodes_.assign(1, {});
    edges_.clear();
}

void MctsTree::descend(std::span<const std::uint32_t> moves) {
    std::uint32_t root = 0;
    for (const std::uint32_t move : moves) {
        root = move < nodes_[root].edges ? edges_of(nodes_[root])[move].child : 0;
        if (nodes_[root].edges == 0 || root == 0) {
            clear();
            return;
        }
    }
    std::vector<Node> nodes{nodes_[root]};
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::span<const Edge> old = edges_of(nodes[i]);
        nodes[i].first_edge = static_cast<std::uint32_t>(edges.size());
        for (const Edge& edge : old) {
            edges.push_back({edge.prior, edge.child != 0 ? static_cast<std::uint32_t>(nodes.size()) : 0});
            if (edge.child != 0) nodes.push_back(nodes_[edge.child]);
        }
    }
    nodes_ = std::move(nodes);
    edges_ = std::move(edges);
}

std::uint32_t MctsTree::most_promising(const Node& node) const {
    const std::span<const Edge> edges = edges_of(node);
    float tried = 0;
    for (const Edge& edge : edges) tried += edge.child != 0 ? edge.prior : 0;
    const float untried = node.value() - options_.first_play_reduction * std::sqrt(tried);
    const float exploration = options_.exploration * std::sqrt(static_cast<float>(node.visits + node.waiting));

    std::uint32_t best = 0;
    float highest = -HUGE_VALF;
    for (std::uint32_t move = 0; move < edges.size(); ++move) {
        const Node child = edges[move].child != 0 ? nodes_[edges[move].child] : Node{};
        const float worth = (child.visits > 0 ? -child.value() : untried) +
                            exploration * edges[move].prior / static_cast<float>(1 + child.visits + child.waiting);
        if (child.proof <= 0 && worth > highest) std::tie(best, highest) = std::pair(move, worth);
    }
    return best;
}

MctsTree::Leaf MctsTree::select(Path& path) {
    path.nodes.assign(1, 0);
    path.moves.clear();
    std::uint32_t at = 0;
    while (nodes_[at].edges > 0 && nodes_[at].proof == 0) {
        path.moves.push_back(most_promising(nodes_[at]));
        Edge& edge = edges_[nodes_[at].first_edge + path.moves.back()];
        if (edge.child == 0) {
            edge.child = static_cast<std::uint32_t>(nodes_.size());
            nodes_.emplace_back();
        }
        path.nodes.push_back(at = edge.child);
    }
    for (const std::uint32_t node : path.nodes) ++nodes_[node].waiting;
    if (nodes_[at].visits == 0) return nodes_[at].waiting == 1 ? Leaf::fresh : Leaf::busy;
    back_up(path, nodes_[at].value());
    return Leaf::known;
}

void MctsTree::expand(const Path& path, std::span<const float> priors, float value) {
    Node& leaf = nodes_[path.nodes.back()];
    leaf.first_edge = static_cast<std::uint32_t>(edges_.size());
    leaf.edges = static_cast<std::uint16_t>(priors.size());
    for (const float prior : priors) edges_.push_back({std::isnan(prior) ? 0 : prior, 0});
    back_up(path, std::isnan(value) ? 0 : value);
}

void MctsTree::close(const Path& path, int score) {
    Node& leaf = nodes_[path.nodes.back()];
    leaf.proof = static_cast<std::int16_t>(score);
    back_up(path, score != 0 ? leaf.value() : 0);
    for (std::size_t i = path.nodes.size() - 1; i > 0 && nodes_[path.nodes[i]].proof != 0; --i)
        prove(nodes_[path.nodes[i - 1]]);
}

void MctsTree::abandon(const Path& path) {
    for (const std::uint32_t node : path.nodes) --nodes_[node].waiting;
}

void MctsTree::back_up(const Path& path, float value) {
    abandon(path);
    for (std::size_t i = path.nodes.size(); i-- > 0; value = -value) {
        ++nodes_[path.nodes[i]].visits;
        nodes_[path.nodes[i]].total += value;
    }
}

void MctsTree::prove(Node& node) const {
    int best = -win_score;
    for (const Edge& edge : edges_of(node)) best = std::max(best, edge.child != 0 ? -nodes_[edge.child].proof : 0);
    if (best != 0) node.proof = static_cast<std::int16_t>(best > 0 ? best - 1 : best + 1);
}

std::uint32_t MctsTree::best_move(const Node& node) const {
    const std::span<const Edge> edges = edges_of(node);
    const auto rank = [&](const Edge& edge) {
        const Node child = edge.child != 0 ? nodes_[edge.child] : Node{};
        return std::tuple(-child.proof, child.visits, edge.prior);
    };
    return static_cast<std::uint32_t>(std::ranges::max_element(edges, {}, rank) - edges.begin());
}

std::vector<std::uint32_t> MctsTree::best_line() const {
    std::vector<std::uint32_t> line;
    for (std::uint32_t at = 0; nodes_[at].edges > 0 && (line.empty() || (at != 0 && nodes_[at].visits > 1));) {
        line.push_back(best_move(nodes_[at]));
        at = edges_of(nodes_[at])[line.back()].child;
    }
    return line;
}

int MctsTree::score() const {
    if (solved()) return nodes_[0].proof;
    const std::uint32_t child = edges_of(nodes_[0])[best_move(nodes_[0])].child;
    return logit_to_score(value_to_logit(child != 0 ? -nodes_[child].value() : nodes_[0].value()));
}

}  // namespace chessrl
