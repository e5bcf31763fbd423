#include <chessrl/search/mcts_rule.hpp>

namespace chessrl {

SettingList MctsOptions::describe() {
    return {
        {"rule", rule, {"puct", "gumbel"}, "How the search picks the moves to try"},
        {"noise", noise, 0, 1, "Noise at the root: puct's share of Dirichlet noise, or the scale of gumbel's"},
        {"temperature", temperature, 0, 100,
         "The move is drawn from the improved policy at this temperature; 0 plays the best"},
        {"batch", batch, 1, 4096, "The most positions of one search in a pass of the network"},
        {"exploration", exploration, 0, 100, "puct: how much the policy counts against the values found"},
        {"first_play_reduction", first_play_reduction, 0, 2,
         "puct: an untried move is valued up to this much below its position"},
        {"noise_concentration", noise_concentration, 0.01, 1000,
         "puct: the Dirichlet noise's alpha, times the number of moves"},
        {"considered", considered, 1, 4096, "gumbel: the moves that sequential halving starts with"},
        {"visit_offset", visit_offset, 0, 1e6, "gumbel: values weigh as if the best move had this many more visits"},
        {"value_scale", value_scale, 0, 100, "gumbel: how much the values count against the policy"},
        {"rescale_values", rescale_values, "gumbel: stretch a position's values to run from 0 to 1"},
    };
}

MctsOptions MctsOptions::of(const Model& model) {
    MctsOptions options;
    if (model.file.metadata.contains("mcts"))
        in_context("the model's search",
                   [&] { assign(options.describe(), parse_setting_values(model.file.text("mcts"))); });
    return options;
}

void MctsOptions::store(Model& model) const {
    model.file.metadata["mcts"] = to_json(MctsOptions(*this).describe());
    model.plays = "mcts";
}

std::unique_ptr<SelectionRule> MctsOptions::new_rule() const {
    validated(*this);
    if (make_rule) return make_rule(*this);
    return rule == "gumbel" ? gumbel_rule(*this) : puct_rule(*this);
}

}  // namespace chessrl
