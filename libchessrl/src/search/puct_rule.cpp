#include <chessrl/core/detail/math.hpp>
#include <chessrl/search/mcts_rule.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace chessrl {
namespace {

/// Uniform in (0, 1], so that it has a logarithm.
float positive_uniform(Random& random) { return 1 - random.uniform(); }

/// By Marsaglia's polar method.
float standard_normal(Random& random) {
    while (true) {
        const float x = 2 * random.uniform() - 1;
        const float y = 2 * random.uniform() - 1;
        const float square = x * x + y * y;
        if (square > 0 && square < 1) return x * std::sqrt(-2 * math::log(square) / square);
    }
}

/// The logarithm of a draw from the gamma distribution, by Marsaglia and Tsang's method. With a small shape the draw
/// itself would often be too small for a float.
float log_of_gamma_draw(float shape, Random& random) {
    const float boost = shape < 1 ? math::log(positive_uniform(random)) / shape : 0;
    const float d = (shape < 1 ? shape + 1 : shape) - 1.0F / 3;
    while (true) {
        const float x = standard_normal(random);
        const float root = 1 + x / std::sqrt(9 * d);
        if (root < 1e-6F) continue;
        const float v = root * root * root;
        if (math::log(positive_uniform(random)) < x * x / 2 + d - d * v + d * math::log(v))
            return math::log(d * v) + boost;
    }
}

class PuctRule final : public SelectionRule {
public:
    explicit PuctRule(const MctsOptions& options)
        : exploration_(static_cast<float>(options.exploration)),
          first_play_reduction_(static_cast<float>(options.first_play_reduction)),
          noise_(static_cast<float>(options.noise)),
          concentration_(static_cast<float>(options.noise_concentration)) {}

    // The noise is drawn once and stays out of the tree, so a later search of the same tree does not inherit it.
    void start(const MctsNode& root, std::uint64_t /*simulations*/, Random& random) override {
        root_priors_.assign(root.edges.size(), 0);
        float total = 1;
        if (noise_ > 0) {
            const float alpha = concentration_ / static_cast<float>(root.edges.size());
            for (float& draw : root_priors_) draw = log_of_gamma_draw(alpha, random);
            const float largest = std::ranges::max(root_priors_);
            total = 0;
            for (float& draw : root_priors_) {
                draw = math::exp(draw - largest);
                total += draw;
            }
        }
        for (std::size_t i = 0; i < root_priors_.size(); ++i)
            root_priors_[i] = (1 - noise_) * root.edges[i].prior + noise_ * root_priors_[i] / total;
        tie_breaker_ = random.next();
    }

    std::size_t pick_at_root(const MctsNode& root) override {
        return highest_bound(root, [&](std::size_t move) { return root_priors_[move]; });
    }

    std::size_t pick(const MctsNode& node) override {
        return highest_bound(node, [&](std::size_t move) { return node.edges[move].prior; });
    }

    std::size_t best(const MctsNode& root) override {
        const auto rank = [&](const MctsEdge& edge) {
            const std::size_t move = &edge - root.edges.data();
            return std::tuple(edge.proof, edge.visits, root_priors_[move], mix64(tie_breaker_ + move));
        };
        return std::ranges::max_element(root.edges, {}, rank) - root.edges.begin();
    }

    void weigh(const MctsNode& root, std::span<float> weights) override {
        const bool searched = std::ranges::any_of(root.edges, [](const MctsEdge& edge) { return edge.visits > 0; });
        for (std::size_t i = 0; i < weights.size(); ++i)
            weights[i] = searched ? static_cast<float>(root.edges[i].visits) : root_priors_[i];
    }

private:
    /// The move with the highest upper confidence bound. One that is proven to lose is not tried again.
    [[nodiscard]] std::size_t highest_bound(const MctsNode& node, auto prior_of) const {
        float prior_tried = 0;
        for (const MctsEdge& edge : node.edges) prior_tried += edge.visits + edge.waiting > 0 ? edge.prior : 0;
        const float first_play_value = node.mean_value - first_play_reduction_ * std::sqrt(prior_tried);
        const float exploration = exploration_ * std::sqrt(static_cast<float>(node.visits));
        std::size_t best = 0;
        float highest = -HUGE_VALF;
        for (std::size_t move = 0; move < node.edges.size(); ++move) {
            const MctsEdge& edge = node.edges[move];
            const float bound = (edge.visits > 0 ? edge.value : first_play_value) +
                                exploration * prior_of(move) / static_cast<float>(1 + edge.visits + edge.waiting);
            if (edge.proof < 0 || bound <= highest) continue;
            best = move;
            highest = bound;
        }
        return best;
    }

    float exploration_;
    float first_play_reduction_;
    float noise_;
    float concentration_;
    std::vector<float> root_priors_;
    std::uint64_t tie_breaker_ = 0;
};

}  // namespace

std::unique_ptr<SelectionRule> puct_rule(const MctsOptions& options) { return std::make_unique<PuctRule>(options); }

}  // namespace chessrl
