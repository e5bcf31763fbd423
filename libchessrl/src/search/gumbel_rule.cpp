#include <chessrl/core/detail/math.hpp>
#include <chessrl/search/mcts_rule.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace chessrl {
namespace {

/// Keeps a prior's logarithm finite.
constexpr float least_prior = 1e-30F;

class GumbelRule final : public SelectionRule {
public:
    explicit GumbelRule(const MctsOptions& options)
        : noise_(static_cast<float>(options.noise)),
          most_considered_(options.considered),
          visit_offset_(static_cast<float>(options.visit_offset)),
          value_scale_(static_cast<float>(options.value_scale)),
          rescales_(options.rescale_values) {}

    void start(const MctsNode& root, std::uint64_t simulations, Random& random) override {
        logits_.clear();
        for (const MctsEdge& edge : root.edges) {
            const float uniform = std::clamp(random.uniform(), 0x1p-24F, 1 - 0x1p-20F);
            const float gumbel = -math::log(-math::log(uniform));
            logits_.push_back(math::log(std::max(edge.prior, least_prior)) + noise_ * gumbel);
        }
        constexpr std::uint64_t first_open_budget = 64;
        open_ended_ = simulations == 0;
        last_winner_.reset();
        start_halving(open_ended_ ? first_open_budget : simulations);
    }

    /// Each phase gives its share of the simulations evenly to the moves that are still considered, and then the better
    /// half of them goes on. Those are the moves that have had exactly `level_` simulations.
    std::size_t pick_at_root(const MctsNode& root) override {
        if (open_ended_ && done_ == budget_) {
            last_winner_ = best_at_level(root, std::ranges::max(picks_));
            start_halving(2 * budget_);
        }
        const std::size_t move = best_at_level(root, level_);
        ++picks_[move];
        ++done_;
        if (++picked_at_level_ == considered_) {
            picked_at_level_ = 0;
            ++level_;
            if (--levels_left_ == 0)
                start_phase(std::min<std::size_t>(considered_, std::max<std::size_t>(2, considered_ / 2)));
        }
        return move;
    }

    /// Keeps the visits in proportion to the improved policy.
    std::size_t pick(const MctsNode& node) override {
        policy_.resize(node.edges.size());
        weigh(node, policy_);
        float total_weight = 0;
        float total_visits = 1;
        for (std::size_t move = 0; move < policy_.size(); ++move) {
            total_weight += policy_[move];
            total_visits += static_cast<float>(node.edges[move].visits + node.edges[move].waiting);
        }
        std::size_t best = 0;
        float largest = -HUGE_VALF;
        for (std::size_t move = 0; move < policy_.size(); ++move) {
            const MctsEdge& edge = node.edges[move];
            const float shortfall =
                policy_[move] / total_weight - static_cast<float>(edge.visits + edge.waiting) / total_visits;
            if (edge.proof < 0 || shortfall <= largest) continue;
            best = move;
            largest = shortfall;
        }
        return best;
    }

    std::size_t best(const MctsNode& root) override {
        // A round of halving that was cut off knows less than the whole one before it.
        if (last_winner_ && done_ < budget_) return *last_winner_;
        return best_at_level(root, std::ranges::max(picks_));
    }

    /// softmax(logits + sigma(completed Q-values)), without its normalisation.
    void weigh(const MctsNode& node, std::span<float> weights) override {
        const Completion completion = complete(node);
        // Each bonus is less the largest, so no exponential overflows. All untried moves share one.
        const float untried = math::exp(completion.bonus(completion.mixed_value));
        for (std::size_t move = 0; move < weights.size(); ++move) {
            const MctsEdge& edge = node.edges[move];
            weights[move] = std::max(edge.prior, least_prior) *
                            (edge.visits > 0 ? math::exp(completion.bonus(edge.value)) : untried);
        }
    }

private:
    /// Turns a node's Q-values into what they add to its logits.
    struct Completion {
        /// The Q-value of a move that has not been tried.
        float mixed_value;
        float highest;
        float scale;

        [[nodiscard]] float bonus(float value) const { return scale * (value - highest); }
    };

    [[nodiscard]] Completion complete(const MctsNode& node) const {
        float visits = 0;
        float most_visits = 0;
        float prior_tried = 0;
        float weighted_values = 0;
        float lowest = HUGE_VALF;
        float highest = -HUGE_VALF;
        std::size_t tried = 0;
        for (const MctsEdge& edge : node.edges) {
            if (edge.visits == 0) continue;
            ++tried;
            visits += static_cast<float>(edge.visits);
            most_visits = std::max(most_visits, static_cast<float>(edge.visits));
            prior_tried += std::max(edge.prior, least_prior);
            weighted_values += std::max(edge.prior, least_prior) * edge.value;
            lowest = std::min(lowest, edge.value);
            highest = std::max(highest, edge.value);
        }
        const float mixed =
            (node.network_value + (tried > 0 ? visits * weighted_values / prior_tried : 0)) / (1 + visits);
        if (tried < node.edges.size()) {
            lowest = std::min(lowest, mixed);
            highest = std::max(highest, mixed);
        }
        // Without rescaling, values from -1 to 1 are taken as from 0 to 1, as the paper has them for board games.
        const float range = rescales_ ? std::max(highest - lowest, 1e-8F) : 2;
        return {mixed, highest, (visit_offset_ + most_visits) * value_scale_ / range};
    }

    [[nodiscard]] std::size_t best_at_level(const MctsNode& root, std::uint32_t level) const {
        const Completion completion = complete(root);
        std::size_t best = 0;
        float highest = -HUGE_VALF;
        for (std::size_t move = 0; move < picks_.size(); ++move) {
            const MctsEdge& edge = root.edges[move];
            const float score = logits_[move] + completion.bonus(edge.visits > 0 ? edge.value : completion.mixed_value);
            if (picks_[move] != level || score <= highest) continue;
            best = move;
            highest = score;
        }
        return best;
    }

    void start_halving(std::uint64_t budget) {
        const std::size_t considered = std::min(most_considered_, logits_.size());
        budget_ = budget;
        done_ = 0;
        picks_.assign(logits_.size(), 0);
        phases_ = std::max<std::size_t>(1, std::bit_width(considered - 1));
        level_ = 0;
        picked_at_level_ = 0;
        start_phase(considered);
    }

    void start_phase(std::size_t considered) {
        considered_ = considered;
        levels_left_ = std::max<std::uint64_t>(1, budget_ / (phases_ * considered));
    }

    float noise_;
    std::size_t most_considered_;
    float visit_offset_;
    float value_scale_;
    bool rescales_;

    /// For each move of the root: its logit with its noise, and its simulations in this round of halving.
    std::vector<float> logits_;
    std::vector<std::uint32_t> picks_;
    /// A search with no known budget does one round after another, each twice as long.
    bool open_ended_ = false;
    std::optional<std::size_t> last_winner_;
    std::uint64_t budget_ = 0;
    std::uint64_t done_ = 0;
    std::size_t phases_ = 1;
    std::size_t considered_ = 1;
    std::uint32_t level_ = 0;
    std::size_t picked_at_level_ = 0;
    std::uint64_t levels_left_ = 0;
    std::vector<float> policy_;
};

}  // namespace

std::unique_ptr<SelectionRule> gumbel_rule(const MctsOptions& options) { return std::make_unique<GumbelRule>(options); }

}  // namespace chessrl
