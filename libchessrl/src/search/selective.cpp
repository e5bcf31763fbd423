#include <chessrl/search/detail/selective.hpp>

namespace chessrl {
namespace {

constexpr const char* search_key = "selective";

}  // namespace

SettingList SelectiveOptions::describe() {
    return {
        {"top_n", top_n, 1, 512, "Moves to expand: one number, or one for each ply"},
        {"depth", depth, 1, max_depth, "Plies of the search"},
        Setting("heuristic_weight", heuristic_weight, 0, 1,
                "The heuristic's share of a value at the start; 0 for only the network, 1 for no network")
            .live(),
        {"quiescence", quiescence, 0, max_depth,
         "Plies of captures before the network judges a position; above 0, only quiet positions are learned"},
    };
}

bool SelectiveOptions::plays_in_integers(std::string_view architecture) const {
    // Without quiescence the children are one batch in floats, as the models that were trained so have always played.
    return quiescence > 0 && architecture == NnueWeights::architecture;
}

void SelectiveOptions::check() const {
    validated(*this);
    if (top_n.size() > 1 && std::ssize(top_n) != depth)
        fail("top_n lists {} numbers, but depth is {}; give one number, or one for each ply", top_n.size(), depth);
}

SelectiveOptions SelectiveOptions::of(const Model& model) {
    SelectiveOptions options;
    if (model.file.metadata.contains(search_key)) {
        in_context("the model's search",
                   [&] { assign(options.describe(), parse_setting_values(model.file.text(search_key))); });
    } else if (model.architecture == NnueWeights::architecture) {
        options.quiescence = usual_quiescence;
    }
    return options;
}

void SelectiveOptions::store(Model& model) const {
    SelectiveOptions copy = *this;
    model.file.metadata[search_key] = to_json(copy.describe());
    model.plays = "blended";
}

#define CHESSRL_DEFINE(G)        \
    template class Selective<G>; \
    template AgentFactory<G> selective_agents<G>(const Model*, const SelectiveOptions&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
