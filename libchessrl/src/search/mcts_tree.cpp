#include <chessrl/core/detail/math.hpp>
#include <chessrl/models/network.hpp>
#include <chessrl/search/detail/agent.hpp>
#include <chessrl/search/detail/mcts_tree.hpp>
#include <chessrl/search/detail/temperature.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace chessrl {
namespace {

/// Scales the weights to add up to 1. If they are all zero they become even.
void normalise_weights(std::span<float> weights) {
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) weight = total > 0 ? weight / total : 1 / static_cast<float>(weights.size());
}

}  // namespace

void MctsTree::clear() {
    nodes_.assign(1, {});
    edges_.assign(1, {});
}

std::vector<std::uint32_t> MctsTree::descend(std::span<const std::uint32_t> moves) {
    std::uint32_t into_root = 0;
    for (const std::uint32_t move : moves) {
        const Node& node = nodes_[edges_[into_root].child];
        into_root = move < node.edges ? node.first_edge + move : 0;
        if (into_root == 0 || edges_[into_root].child == 0) {
            clear();
            return {0};
        }
    }
    // The copy goes breadth first, and its list of edges is its queue.
    std::vector<std::uint32_t> old_numbers{into_root};
    std::vector<MctsEdge> edges{edges_[into_root]};
    std::vector<Node> nodes(1);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (edges[i].child == 0) continue;
        const Node& old = nodes_[edges[i].child];
        edges[i].child = static_cast<std::uint32_t>(nodes.size());
        nodes.push_back({old.network_value, static_cast<std::uint32_t>(edges.size()), old.edges});
        for (std::uint32_t number = old.first_edge; number < old.first_edge + old.edges; ++number) {
            edges.push_back(edges_[number]);
            old_numbers.push_back(number);
        }
    }
    // Assigning keeps the memory of the larger tree for the next search.
    nodes_.assign(nodes.begin(), nodes.end());
    edges_.assign(edges.begin(), edges.end());
    return old_numbers;
}

void MctsTree::start(std::uint64_t simulations, Random random) {
    simulations_ = simulations;
    random_ = random;
    if (has_root()) start_rule();
}

void MctsTree::start_rule() { rule_->start(node_below(edges_[0]), simulations_, random_); }

MctsNode MctsTree::node_below(const MctsEdge& edge) const {
    const Node& node = nodes_[edge.child];
    return {std::span(edges_).subspan(node.first_edge, node.edges), node.network_value, -edge.value,
            edge.visits + edge.waiting};
}

MctsTree::Leaf MctsTree::select(Path& path) {
    path.clear();
    std::uint32_t at = 0;
    while (edges_[at].child != 0 && edges_[at].proof == 0) {
        const MctsNode node = node_below(edges_[at]);
        const std::size_t move = at == 0 ? rule_->pick_at_root(node) : rule_->pick(node);
        if (move >= node.edges.size()) fail("the search's rule picked move {} of {}", move, node.edges.size());
        at = nodes_[edges_[at].child].first_edge + move;
        path.push_back(at);
    }
    ++edges_[0].waiting;
    for (const std::uint32_t edge : path) ++edges_[edge].waiting;
    if (edges_[at].visits == 0) return edges_[at].waiting == 1 ? Leaf::fresh : Leaf::busy;
    back_up(path, -edges_[at].value);
    return Leaf::known;
}

void MctsTree::expand(const Path& path, std::span<const float> priors, float value) {
    if (std::isnan(value)) value = 0;
    edges_[path.empty() ? 0 : path.back()].child = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({value, static_cast<std::uint32_t>(edges_.size()), static_cast<std::uint32_t>(priors.size())});
    const auto usable = [](float prior) { return prior > 0 && std::isfinite(prior) ? prior : 0; };
    float total = 0;
    for (const float prior : priors) total += usable(prior);
    edges_.resize(edges_.size() + priors.size());
    for (std::size_t move = 0; MctsEdge & edge : std::span(edges_).last(priors.size()))
        edge.prior = total > 0 ? usable(priors[move++]) / total : 1 / static_cast<float>(priors.size());
    back_up(path, value);
    if (path.empty()) start_rule();
}

void MctsTree::close(const Path& path, int score) {
    back_up(path, static_cast<float>((score > 0 ? 1 : 0) - (score < 0 ? 1 : 0)));
    if (score == 0) return;
    edges_[path.back()].proof = static_cast<std::int16_t>(score > 0 ? -score + 1 : -score - 1);
    for (std::size_t i = path.size(); i > 0 && edges_[path[i - 1]].proof != 0; --i)
        prove(edges_[i > 1 ? path[i - 2] : 0]);
}

void MctsTree::prove_win(std::size_t root_move) {
    MctsEdge& edge = edges_[root_edge(root_move)];
    edge = {.prior = edge.prior, .value = 1, .visits = 1, .proof = win_score - 1};
    prove(edges_[0]);
}

void MctsTree::abandon(const Path& path) {
    --edges_[0].waiting;
    for (const std::uint32_t edge : path) --edges_[edge].waiting;
}

/// `value` is for the leaf's mover.
void MctsTree::back_up(const Path& path, float value) {
    for (std::size_t depth = path.size() + 1; depth-- > 0;) {
        value = -value;
        MctsEdge& edge = edges_[depth > 0 ? path[depth - 1] : 0];
        --edge.waiting;
        ++edge.visits;
        if (edge.proof == 0) edge.value += (value - edge.value) / static_cast<float>(edge.visits);
    }
}

void MctsTree::prove(MctsEdge& edge) const {
    const int best_reply = std::ranges::max(node_below(edge).edges, {}, &MctsEdge::proof).proof;
    if (best_reply == 0) return;
    edge.proof = static_cast<std::int16_t>(best_reply > 0 ? -best_reply + 1 : -best_reply - 1);
    edge.value = edge.proof > 0 ? 1 : -1;
}

void MctsTree::read_result(MctsResult& result, double temperature) {
    const MctsNode root = node_below(edges_[0]);
    const std::size_t moves = root.edges.size();
    result.priors.resize(moves);
    result.visits.resize(moves);
    result.values.resize(moves);
    result.policy.resize(moves);
    rule_->weigh(root, result.policy);

    // Proofs overrule any rule: only the quickest wins count, and a loss counts only if every move loses.
    const int best_proof = std::ranges::max(root.edges, {}, &MctsEdge::proof).proof;
    const auto is_allowed = [&](std::size_t move) { return root.edges[move].proof == best_proof; };
    for (std::size_t move = 0; move < moves; ++move) {
        const MctsEdge& edge = root.edges[move];
        result.priors[move] = edge.prior;
        result.visits[move] = edge.visits;
        result.values[move] = edge.value;
        // The small share of the prior decides if the rule has weighed only moves that lose.
        result.policy[move] = is_allowed(move) ? result.policy[move] + 1e-20F * (edge.prior + 1e-6F) : 0;
    }
    normalise_weights(result.policy);

    std::size_t best = rule_->best(root);
    if (best >= moves || !is_allowed(best)) best = std::ranges::max_element(result.policy) - result.policy.begin();
    result.choice = temperature > 0 ? draw_at_temperature(result.policy, temperature, random_) : best;

    const auto value_of = [&](std::size_t move) {
        return result.visits[move] > 0 ? result.values[move] : root.network_value;
    };
    result.network_value = root.network_value;
    result.value = 0;
    for (std::size_t move = 0; move < moves; ++move) result.value += result.policy[move] * value_of(move);
    result.score = best_proof != 0 ? best_proof : logit_to_score(value_to_logit(value_of(best)));
}

MctsTree::Path MctsTree::line_after(std::size_t move) const {
    const auto rank = [](const MctsEdge& edge) { return std::tuple(edge.proof, edge.visits, edge.prior); };
    Path line{root_edge(move)};
    for (MctsEdge last = edges_[line.back()]; last.child != 0 && last.visits > 1; last = edges_[line.back()]) {
        const std::span<const MctsEdge> replies = node_below(last).edges;
        line.push_back(nodes_[last.child].first_edge + (std::ranges::max_element(replies, {}, rank) - replies.begin()));
    }
    return line;
}

}  // namespace chessrl
