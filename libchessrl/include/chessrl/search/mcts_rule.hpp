#pragma once

#include <chessrl/core/detail/random.hpp>
#include <chessrl/core/settings.hpp>
#include <chessrl/models/detail/model.hpp>

#include <functional>
#include <memory>
#include <span>

// The rule by which a Monte Carlo tree search picks moves. docs/mcts.md has the formulas.

namespace chessrl {

/// What the search knows of one move. Values are from -1 to 1, for the side that makes it.
struct MctsEdge {
    float prior = 0;
    /// The mean of the values that were found below it. It is exact if there is a proof, and 0 without a visit.
    float value = 0;
    std::uint32_t visits = 0;
    /// The node that it leads to, or 0 if that has not been expanded.
    std::uint32_t child = 0;
    /// Simulations through it that still wait for the network.
    std::uint16_t waiting = 0;
    /// The search's score if the move is proven to win or to lose, and else 0.
    std::int16_t proof = 0;
};

/// A position of the tree, as a rule sees it. Values are for its mover.
struct MctsNode {
    /// In the order of the legal moves. Their priors add up to 1.
    std::span<const MctsEdge> edges;
    float network_value;
    float mean_value;
    /// With the one that expanded it, and those that wait.
    std::uint32_t visits;
};

/// Derive from this for a rule of your own, and set `MctsOptions::make_rule`. One object serves one search at a time.
class SelectionRule {
public:
    virtual ~SelectionRule() = default;

    /// Called once for each search, when the root's priors are known. The root may have visits from an earlier search.
    /// `simulations` is how many are planned, or 0 if that is not known.
    virtual void start(const MctsNode& root, std::uint64_t simulations, Random& random) = 0;
    /// These two give the index of the move that a simulation takes.
    virtual std::size_t pick_at_root(const MctsNode& root) = 0;
    virtual std::size_t pick(const MctsNode& node) = 0;
    /// The move to play when the search is over, at a temperature of zero.
    virtual std::size_t best(const MctsNode& root) = 0;
    /// Fills in a weight for each move, from which the search makes the improved policy.
    virtual void weigh(const MctsNode& root, std::span<float> weights) = 0;
};

/// `describe` gives each field's meaning and range.
struct MctsOptions {
    double exploration = 1;
    double first_play_reduction = 0.2;
    int batch = 16;
    std::string rule = "puct";
    double noise = 0;
    double noise_concentration = 10;
    double temperature = 0;
    int considered = 16;
    double visit_offset = 50;
    double value_scale = 0.1;
    bool rescale_values = true;
    /// If set, it stands in for `rule`.
    std::function<std::unique_ptr<SelectionRule>(const MctsOptions&)> make_rule{};

    SettingList describe();
    /// The options that a model was stored with, or else the defaults.
    static MctsOptions of(const Model& model);
    /// Makes the model play by this search.
    void store(Model& model) const;
    /// Throws if a value is out of range.
    [[nodiscard]] std::unique_ptr<SelectionRule> new_rule() const;
};

/// PUCT (Rosin; Silver et al.), with Dirichlet noise at the root. Its improved policy is the visits.
std::unique_ptr<SelectionRule> puct_rule(const MctsOptions& options);

/// Sequential halving with Gumbel noise at the root, and completed Q-values (Danihelka et al., 2022).
std::unique_ptr<SelectionRule> gumbel_rule(const MctsOptions& options);

}  // namespace chessrl
